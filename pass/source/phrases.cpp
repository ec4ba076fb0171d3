// clang gives the value of a condition the location of its outermost operator, or of its name:
//
//     while (*link != nullptr && ((*link)->hash != hash || !same(key)))
//                  ^                            ^           ^
//
// The condition is then all that lies round that token, up to the nearest operator that binds less
// tightly than && or a bracket that is not closed within it. It is one only if &&, || or ? follows,
// or the end of a statement's test.
#include "pass/source/phrases.h"

#include <algorithm>

namespace pathprof {
namespace {

bool isAnd(const Tokens& tokens, size_t index) { return tokens.isAny(index, {"&&", "and"}); }
bool isOr(const Tokens& tokens, size_t index) { return tokens.isAny(index, {"||", "or"}); }
bool isNot(const Tokens& tokens, size_t index) { return tokens.isAny(index, {"!", "not"}); }

bool beginsStatement(const Tokens& tokens, size_t index) {
  return tokens.isAny(index,
                      {"return", "else", "do", "case", "goto", "throw", "co_return", "co_yield"});
}

bool opensTest(const Tokens& tokens, size_t open) {
  return tokens.text(open) == "(" && tokens.isAny(open - 1, {"if", "while", "for", "switch"});
}

bool separatesOperands(const Tokens& tokens, size_t index) {
  return index >= tokens.size() || isAnd(tokens, index) || isOr(tokens, index) ||
         tokens.isAny(index, {"?", ":", ";", ","});
}

// Whether the parenthesis only groups: it is not a call's or a statement's.
bool opensGroup(const Tokens& tokens, size_t open) {
  const size_t before = open - 1;
  if (tokens.text(open) != "(") return false;
  if (tokens.isWord(before)) {
    return beginsStatement(tokens, before) || separatesOperands(tokens, before) ||
           isNot(tokens, before);
  }
  const std::optional<size_t> other = tokens.partner(before);
  return !other || *other > before || tokens.text(before) == "}" || opensTest(tokens, *other);
}

size_t firstOfOperand(const Tokens& tokens, size_t first) {
  while (first > 0) {
    const size_t before = first - 1;
    if (separatesOperands(tokens, before) || beginsStatement(tokens, before) ||
        tokens.isAny(before, {"=", "(", "[", "{"})) {
      break;
    }
    const size_t start = tokens.partner(before).value_or(before);
    const bool ends_block = tokens.text(before) == "}" && !tokens.isAny(first, {".", "==", "!="});
    if (start > before || ends_block || opensTest(tokens, start)) break;
    first = start;
  }
  return first;
}

size_t lastOfOperand(const Tokens& tokens, size_t last) {
  while (true) {
    last = std::max(last, tokens.partner(last).value_or(last));
    const size_t next = last + 1;
    if (separatesOperands(tokens, next) || tokens.isAny(next, {")", "]", "}"}) ||
        tokens.partner(next).value_or(next) < next) {
      return last;
    }
    last = next;
  }
}

// The opening bracket of the innermost pair that the token lies in, if that is not far.
std::optional<size_t> enclosingBracket(const Tokens& tokens, size_t index) {
  constexpr size_t kMostSteps = 1000;
  for (size_t steps = 0; steps < kMostSteps && index-- > 0; steps++) {
    if (tokens.isAny(index, {"(", "[", "{"})) return index;
    index = std::min(index, tokens.partner(index).value_or(index));
  }
  return std::nullopt;
}

bool endsTestOfFor(const Tokens& tokens, size_t semicolon) {
  const std::optional<size_t> open = enclosingBracket(tokens, semicolon);
  if (tokens.text(semicolon) != ";" || !open || tokens.text(*open - 1) != "for") return false;
  size_t earlier = 0;
  for (size_t index = *open; index < semicolon; index++) earlier += tokens.text(index) == ";";
  return earlier == 1;
}

// Takes in the parentheses round it where a `!` stands before them, and that.
Phrase withNegations(const Tokens& tokens, Phrase phrase) {
  for (Phrase outer = phrase;
       opensGroup(tokens, outer.first - 1) && tokens.partner(outer.first - 1) == outer.last + 1;) {
    outer = {outer.first - 1, outer.last + 1};
    while (isNot(tokens, outer.first - 1)) phrase = outer = {outer.first - 1, outer.last};
  }
  return phrase;
}

bool isNegated(const Tokens& tokens, size_t open) {
  bool negated = false;
  while (isNot(tokens, --open)) negated = !negated;
  return negated;
}

bool mayBeNegated(const Tokens& tokens, size_t index) {
  for (std::optional<size_t> open = enclosingBracket(tokens, index);
       open && opensGroup(tokens, *open); open = enclosingBracket(tokens, *open)) {
    if (isNot(tokens, *open - 1)) return true;
  }
  return callAround(tokens, index).has_value();
}

std::optional<Condition> asCondition(const Tokens& tokens, Phrase operand, bool in_arm) {
  const Phrase phrase = withNegations(tokens, operand);
  size_t follower = phrase.last + 1;
  bool negated = false;
  for (; tokens.text(follower) == ")"; follower++) {
    const std::optional<size_t> open = tokens.partner(follower);
    if (!open || !opensGroup(tokens, *open)) break;
    negated ^= isNegated(tokens, *open);
  }
  if (in_arm && tokens.text(follower) == ":") {
    for (std::optional<size_t> open = enclosingBracket(tokens, follower);
         open && opensGroup(tokens, *open); open = enclosingBracket(tokens, *open)) {
      negated ^= isNegated(tokens, *open);
    }
    return Condition{phrase, std::nullopt, negated};
  }

  const std::optional<size_t> open = tokens.partner(follower);
  const bool ends_test =
      open && opensTest(tokens, *open) && tokens.isAny(*open - 1, {"if", "while"});
  if (!ends_test && !isAnd(tokens, follower) && !isOr(tokens, follower) &&
      tokens.text(follower) != "?" && !endsTestOfFor(tokens, follower)) {
    return std::nullopt;
  }
  if (!mayBeNegated(tokens, phrase.first)) return Condition{phrase, std::nullopt};
  return Condition{phrase, isOr(tokens, follower) == negated};
}

}  // namespace

std::optional<Condition> conditionAround(const Tokens& tokens, size_t token, bool in_arm) {
  // The location of a call through an object can be its closing bracket.
  token = std::min(token, tokens.partner(token).value_or(token));
  Phrase operand{firstOfOperand(tokens, token), lastOfOperand(tokens, token)};
  if (tokens.text(operand.first - 1) == "=" && tokens.text(operand.last + 1) == ")") {
    operand.first = firstOfOperand(tokens, operand.first - 1);
  }
  return asCondition(tokens, operand, in_arm);
}

std::optional<Condition> choiceAround(const Tokens& tokens, size_t token) {
  const std::optional<size_t> open = enclosingBracket(tokens, token);
  if (!open || !tokens.partner(*open) || tokens.text(*open - 1) == "for") return std::nullopt;
  return asCondition(tokens, {*open + 1, *tokens.partner(*open) - 1}, /*in_arm=*/false);
}

std::optional<size_t> callAround(const Tokens& tokens, size_t token) {
  std::optional<size_t> open = enclosingBracket(tokens, token);
  while (open && (opensGroup(tokens, *open) || tokens.text(*open) == "["))
    open = enclosingBracket(tokens, *open);
  const bool is_call =
      open && tokens.text(*open) == "(" && tokens.isWord(*open - 1) && !opensTest(tokens, *open);
  return is_call ? std::optional(*open - 1) : std::nullopt;
}

std::optional<Phrase> macroAt(const Tokens& tokens, size_t token) {
  const std::string_view name = tokens.text(token);
  const bool is_built_in =
      name.starts_with("__builtin_") || name.starts_with("__atomic_") || name.ends_with("_cast") ||
      name.starts_with("co_") || beginsStatement(tokens, token) ||
      tokens.isAny(token, {"new", "delete", "typeid", "va_arg", "if", "for", "while", "switch",
                           "try", "catch", "break", "continue", "this", "operator"});
  if (!tokens.isWord(token) || is_built_in || tokens.isAny(token - 1, {".", "->", "::", "~"})) {
    return std::nullopt;
  }
  if (tokens.text(token + 1) == "(") {
    return Phrase{token, tokens.partner(token + 1).value_or(token)};
  }
  const bool is_statement = tokens.isAny(token + 1, {";", "{"}) &&
                            tokens.isAny(token - 1, {";", "{", "}", ":", ")", "else"});
  const bool is_in_capitals =
      std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
  return is_statement || is_in_capitals ? std::optional(Phrase{token, token}) : std::nullopt;
}

std::optional<Phrase> statementHeadAt(const Tokens& tokens, size_t token) {
  if (tokens.text(token) == "do") return Phrase{token, token};
  if (tokens.text(token) == "goto") return Phrase{token, lastOfOperand(tokens, token)};
  const std::optional<size_t> open =
      tokens.text(token) == ":" ? enclosingBracket(tokens, token) : token + 1;
  if (!open || !opensTest(tokens, *open) || !tokens.partner(*open)) return std::nullopt;
  return Phrase{*open - 1, *tokens.partner(*open)};
}

}  // namespace pathprof
