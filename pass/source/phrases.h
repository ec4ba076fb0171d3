// Finds the piece of source that a branch stands for, from the one token that its location names.
#pragma once

#include <cstddef>
#include <optional>

#include "pass/source/tokens.h"

namespace pathprof {

// From one token to another, both included.
struct Phrase {
  size_t first = 0;
  size_t last = 0;

  auto operator<=>(const Phrase&) const = default;
};

// An operand of &&, || or ?:, or the whole condition of an `if` or a loop that has none.
struct Condition {
  Phrase phrase;

  // Within `!( ... )`, or arguments that a macro might negate: whether the code that follows it in
  // the source runs when it holds.
  std::optional<bool> holds_for_next;
  bool is_negated = false;  // It lies within an odd number of those.
};

// The condition that has the token, other than inside brackets. With `in_arm`, the middle operand
// of ?: counts too.
std::optional<Condition> conditionAround(const Tokens& tokens, size_t token, bool in_arm = false);

// The same for a condition that is a whole `a ? b : c`, from a token of its `a`.
std::optional<Condition> choiceAround(const Tokens& tokens, size_t token);

// The name of the innermost call, of a function or a macro, whose arguments have the token.
std::optional<size_t> callAround(const Tokens& tokens, size_t token);

// If the token could be a macro: it, with its arguments.
std::optional<Phrase> macroAt(const Tokens& tokens, size_t token);

// "switch (op)", "while (more)", "goto *next" or "do" for that keyword, and "for (auto x : all)"
// for the keyword or the colon.
std::optional<Phrase> statementHeadAt(const Tokens& tokens, size_t token);

}  // namespace pathprof
