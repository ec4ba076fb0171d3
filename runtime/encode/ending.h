// Why a run is written.
#pragma once

#include "proto/constants.h"

namespace pathprof::rt {

using EndingKind = schema::Ending::Kind;

struct Ending {
  EndingKind kind;
  int code;  // An exit status, or a signal's number.
};

}  // namespace pathprof::rt
