#include "pass/source/tokens.h"

#include <algorithm>
#include <utility>

namespace pathprof {
namespace {

bool isDigit(char c) { return c >= '0' && c <= '9'; }

bool isLetter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}

bool isLineEnd(char c) { return c == '\n' || c == '\r'; }

bool isRawPrefix(std::string_view word) {
  return word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R";
}

// Steps through the text, and knows its line and column.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {
    if (text.starts_with("\xEF\xBB\xBF")) offset_ = 3;
  }

  bool done() const { return offset_ >= text_.size(); }
  size_t offset() const { return offset_; }
  Position position() const { return {line_, static_cast<uint32_t>(offset_ - line_start_ + 1)}; }

  // Returns whether it passed the end of a line that no backslash continues.
  bool skipSpace() {
    bool new_line = false;
    while (!done()) {
      if (peek() == '\\' && isLineEnd(peek(1))) {
        advance(2);
      } else if (peek() == '/' && peek(1) == '/') {
        while (!done() && !isLineEnd(peek())) advance(peek() == '\\' ? 2 : 1);
      } else if (peek() == '/' && peek(1) == '*') {
        advance(2);
        skipPast("*/");
      } else if (static_cast<unsigned char>(peek()) <= ' ') {
        new_line |= isLineEnd(peek());
        advance(1);
      } else {
        break;
      }
    }
    return new_line;
  }

  void skipToken() {
    if (peek() == '"' || peek() == '\'') return skipQuoted();
    if (isLetter(peek()) || isDigit(peek())) return skipWord();
    // ">>" is two tokens, since it can close two templates.
    for (const std::string_view mark :
         {"<=>", "...", "&&", "||", "::", "->", "==", "!=", "<=", ">=", "<<", "++", "--"}) {
      if (peek() == mark[0] && text_.substr(offset_).starts_with(mark)) return advance(mark.size());
    }
    advance(1);
  }

 private:
  char peek(size_t ahead = 0) const {
    return offset_ + ahead < text_.size() ? text_[offset_ + ahead] : '\0';
  }

  // CR LF counts as one.
  void advance(size_t characters) {
    for (; characters > 0 && !done(); characters--) {
      const char passed = text_[offset_++];
      if (!isLineEnd(passed)) continue;
      if (passed == '\r' && peek() == '\n') offset_++;
      line_++;
      line_start_ = offset_;
    }
  }

  void skipPast(std::string_view end) {
    const size_t found = text_.find(end, offset_);
    while (!done() && (found == std::string_view::npos || offset_ < found + end.size())) advance(1);
  }

  // Text that is never compiled can have a lone apostrophe, so a literal ends with its line.
  void skipQuoted() {
    const char quote = text_[offset_++];
    while (!done() && peek() != quote && !isLineEnd(peek())) advance(peek() == '\\' ? 2 : 1);
    if (peek() == quote) offset_++;
  }

  void skipWord() {
    const size_t first = offset_;
    const bool is_number = isDigit(peek());
    while (isLetter(peek()) || isDigit(peek()) || (is_number && peek() == '\'')) offset_++;
    const std::string_view word = text_.substr(first, offset_ - first);
    if (peek() != '"' || !isRawPrefix(word)) return;
    constexpr size_t kLongestDelimiter = 16;
    const std::string_view after = text_.substr(offset_ + 1, kLongestDelimiter + 1);
    if (const size_t open = after.find('('); open != std::string_view::npos) {
      skipPast(")" + std::string(after.substr(0, open)) + '"');
    }
  }

  std::string_view text_;
  size_t offset_ = 0;
  size_t line_start_ = 0;
  uint32_t line_ = 1;
};

// The arms of an #if may each open the same bracket, so each begins with those that the first had.
void followDirective(std::string_view name, std::vector<uint32_t>& open,
                     std::vector<std::vector<uint32_t>>& open_at_if) {
  if (name.starts_with("if")) return open_at_if.push_back(open);
  if (open_at_if.empty()) return;
  if (name.starts_with("el")) open = open_at_if.back();
  if (name == "endif") open_at_if.pop_back();
}

}  // namespace

Tokens::Tokens(std::string source) : source_(std::move(source)) {
  std::vector<uint32_t> open;
  std::vector<std::vector<uint32_t>> open_at_if;
  Scanner scanner(source_);
  size_t on_line = 0;  // How many tokens the line has had.
  bool in_directive = false;
  for (scanner.skipSpace(); !scanner.done(); on_line = scanner.skipSpace() ? 0 : on_line + 1) {
    Token token{scanner.position(), {}, static_cast<uint32_t>(scanner.offset())};
    scanner.skipToken();
    token.end = scanner.position();
    token.length = scanner.offset() - token.offset;
    const std::string_view spelling = std::string_view(source_).substr(token.offset, token.length);
    if (on_line == 0) in_directive = spelling == "#";
    if (in_directive && on_line == 1) followDirective(spelling, open, open_at_if);
    if (in_directive) continue;
    tokens_.push_back(token);
    pairBracket(open);
  }
  pairAngles();
}

void Tokens::pair(size_t open, size_t close) {
  tokens_[open].partner = close;
  tokens_[close].partner = open;
}

// Takes the newest token.
void Tokens::pairBracket(std::vector<uint32_t>& open) {
  constexpr std::string_view kOpening = "([{";
  constexpr std::string_view kClosing = ")]}";
  const size_t index = size() - 1;
  const char mark = text(index)[0];
  if (kOpening.find(mark) != std::string_view::npos) return open.push_back(index);
  if (kClosing.find(mark) == std::string_view::npos) return;
  while (mark == '}' && !open.empty() && text(open.back()) != "{") open.pop_back();
  if (open.empty() || text(open.back())[0] != kOpening[kClosing.find(mark)]) return;
  pair(open.back(), index);
  open.pop_back();
}

// From the end, so that inner arguments are paired first.
void Tokens::pairAngles() {
  for (size_t index = size(); index-- > 1;) {
    if (text(index) != "<" || !isWord(index - 1)) continue;
    if (const std::optional<size_t> close = closingAngle(index)) pair(index, *close);
  }
}

// Only names can tell `f<a, b>(c)` from two comparisons. This takes it for a template if the
// arguments have no operator that a type lacks, and what follows cannot begin an operand or is a
// parenthesis.
std::optional<size_t> Tokens::closingAngle(size_t open) const {
  constexpr size_t kMostSteps = 64;
  size_t index = open + 1;
  for (size_t steps = 0; steps < kMostSteps && index < size(); steps++, index++) {
    if (const std::optional<size_t> other = partner(index)) {
      if (*other < index || text(index) == "{") return std::nullopt;
      index = *other;
    } else if (text(index) == ">") {
      const bool fits = isAny(index + 1, {"(", "{", "::", ">", ",", ")", "&&", "||", "?", "..."});
      return fits ? std::optional(index) : std::nullopt;
    } else if (!isWord(index) && !isDigit(text(index)[0]) &&
               !isAny(index, {"::", ",", "*", "&", "..."}) &&
               !(text(index) == "&&" && isAny(index + 1, {">", ",", "..."}))) {
      return std::nullopt;
    }
  }
  return std::nullopt;
}

std::optional<size_t> Tokens::at(Position position) const {
  const auto found = std::ranges::lower_bound(tokens_, position, {}, &Token::begin);
  if (found == tokens_.end() || found->begin != position) return std::nullopt;
  return found - tokens_.begin();
}

std::string_view Tokens::text(size_t index) const {
  if (index >= size()) return {};
  return {source_.data() + tokens_[index].offset, tokens_[index].length};
}

bool Tokens::isAny(size_t index, std::initializer_list<std::string_view> texts) const {
  return std::ranges::find(texts, text(index)) != texts.end();
}

bool Tokens::isWord(size_t index) const { return index < size() && isLetter(text(index)[0]); }

std::optional<size_t> Tokens::partner(size_t index) const {
  if (index >= size() || tokens_[index].partner == kUnpaired) return std::nullopt;
  return tokens_[index].partner;
}

}  // namespace pathprof
