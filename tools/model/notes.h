// What a reader must know before trusting a profile's figures.
#pragma once

#include <vector>

#include "tools/model/profile.h"

namespace pathprof {

// `summary` is whole but for its notes.
std::vector<Note> notesOn(const Profile& profile, const Summary& summary);

}  // namespace pathprof
