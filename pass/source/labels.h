// Finds the labels of an arm of a switch or a computed goto. The IR has only their values.
#pragma once

#include <cstddef>
#include <vector>

#include "pass/source/phrases.h"

namespace pathprof {

// The labels that stand before the code at the token, in order and without their colons: "case A",
// "default", "again", or a macro such as "CASE(A)". Declarations may come between.
std::vector<Phrase> labelsBefore(const Tokens& tokens, size_t token);

// The labels of the arms that are only `case A: break;`, for which clang makes no code, in the
// switch with that head.
std::vector<Phrase> labelsOfEmptyArms(const Tokens& tokens, Phrase head);

}  // namespace pathprof
