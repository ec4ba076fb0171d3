#include "pass/source/labels.h"

#include <algorithm>

namespace pathprof {
namespace {

constexpr size_t kMostSteps = 200;

bool endsStatement(const Tokens& tokens, size_t index) {
  return tokens.isAny(index, {";", "{", "}", ":"});
}

// A name, or a macro with its arguments, that begins a statement and ends at `last`.
std::optional<Phrase> nameEndingAt(const Tokens& tokens, size_t last) {
  const size_t name = tokens.text(last) == ")" ? tokens.partner(last).value_or(0) - 1 : last;
  if (!tokens.isWord(name) || tokens.isAny(name, {"if", "while", "for", "switch"})) {
    return std::nullopt;
  }
  const bool begins = endsStatement(tokens, name - 1) || tokens.text(name - 1) == ")";
  return begins ? std::optional(Phrase{name, last}) : std::nullopt;
}

// The label whose last token, colon included, is `last`. A macro can bring its own colon.
std::optional<Phrase> labelEndingAt(const Tokens& tokens, size_t last) {
  if (tokens.text(last) == ")") {
    const bool statement_follows = tokens.text(last + 1) == "{" || tokens.isWord(last + 1);
    return statement_follows ? nameEndingAt(tokens, last) : std::nullopt;
  }
  if (tokens.text(last) != ":") return std::nullopt;
  for (size_t index = last - 1; index < last && !endsStatement(tokens, index); index--) {
    if (tokens.text(index) == "case") return Phrase{index, last - 1};
    index = std::min(index, tokens.partner(index).value_or(index));
  }
  return nameEndingAt(tokens, last - 1);
}

}  // namespace

std::vector<Phrase> labelsBefore(const Tokens& tokens, size_t token) {
  const auto is_case = [&](Phrase label) { return tokens.isAny(label.first, {"case", "default"}); };
  std::vector<Phrase> labels;
  for (size_t steps = 0; steps < kMostSteps && token-- > 0; steps++) {
    if (const std::optional<Phrase> label = labelEndingAt(tokens, token)) {
      // Without a colon, a macro before another label is likelier to be the end of an arm.
      if (!labels.empty() && tokens.text(token) != ":" &&
          tokens.text(label->first) != tokens.text(labels.back().first)) {
        break;
      }
      labels.push_back(*label);
      token = label->first;
    } else if (!labels.empty() || tokens.text(token) == "}" ||
               (tokens.text(token) == ";" && tokens.isAny(token - 1, {"break", "continue"}))) {
      break;
    } else {
      token = std::min(token, tokens.partner(token).value_or(token));
    }
  }
  if (std::ranges::any_of(labels, is_case)) {
    std::erase_if(labels,
                  [&](Phrase label) { return !is_case(label) && label.first == label.last; });
  }
  std::ranges::reverse(labels);
  return labels;
}

std::vector<Phrase> labelsOfEmptyArms(const Tokens& tokens, Phrase head) {
  std::vector<Phrase> labels;
  const size_t end = tokens.partner(head.last + 1).value_or(0);
  for (size_t index = head.last + 2; index < end; index++) {
    index = std::max(index, tokens.partner(index).value_or(index));
    if (tokens.text(index) != ":" || tokens.text(index + 1) != "break") continue;
    const std::vector<Phrase> own = labelsBefore(tokens, index + 1);
    if (own.size() == 1 && tokens.text(own[0].first) != "default") labels.push_back(own[0]);
  }
  return labels;
}

}  // namespace pathprof
