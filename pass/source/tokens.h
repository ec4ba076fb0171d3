// A source file as tokens with matched brackets. Macros are not expanded, and comments and
// preprocessor directives are left out.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pathprof {

// As in debug information: both count from 1, and a column counts bytes.
struct Position {
  uint32_t line = 0;
  uint32_t column = 0;

  auto operator<=>(const Position&) const = default;
};

// Any index may be asked about. One that is out of range has no text and no partner.
class Tokens {
 public:
  explicit Tokens(std::string source);

  size_t size() const { return tokens_.size(); }

  // The token that begins exactly there.
  std::optional<size_t> at(Position position) const;

  std::string_view text(size_t index) const;
  bool isAny(size_t index, std::initializer_list<std::string_view> texts) const;
  bool isWord(size_t index) const;  // A name or a keyword.

  Position begin(size_t index) const { return tokens_[index].begin; }
  Position end(size_t index) const { return tokens_[index].end; }  // Just past it.

  // The other bracket of a pair. The angles round a template's arguments are a pair too.
  std::optional<size_t> partner(size_t index) const;

 private:
  static constexpr uint32_t kUnpaired = UINT32_MAX;

  struct Token {
    Position begin;
    Position end;
    uint32_t offset = 0;
    uint32_t length = 0;
    uint32_t partner = kUnpaired;
  };

  void pair(size_t open, size_t close);
  void pairBracket(std::vector<uint32_t>& open);
  void pairAngles();
  std::optional<size_t> closingAngle(size_t open) const;

  std::string source_;
  std::vector<Token> tokens_;
};

}  // namespace pathprof
