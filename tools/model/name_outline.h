// A C++ name as a tree of its brackets, of which only some are opened:
//
//     std::map<Edge*, std::vector<int>>::insert(Edge*, int)    whole
//     std::map<…>::insert                                      at first
//     std::map<…, std::vector<…>>::insert                      once that argument was revealed
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pathprof {

class NameOutline {
 public:
  // `name` must outlive it.
  explicit NameOutline(std::string_view name);

  std::string shown() const;
  std::string bare() const;  // With no brackets at all: "std::map::insert".

  struct Scope {
    std::string name;
    bool is_template = false;
  };

  // Those round the function or, if it is local to another, round that one.
  std::vector<Scope> scopes() const;

  // Takes outlines that are shown alike, and reveals in each the first argument in which they
  // differ. Returns false if there is none.
  static bool revealDifference(std::span<NameOutline* const> outlines);

 private:
  struct Term;

  // Some text, and the bracket that follows it.
  struct Piece {
    std::string_view text;
    char bracket = 0;
    bool is_open = false;
    std::vector<Term> arguments = {};
  };

  struct Term {
    std::string_view whole;
    std::vector<Piece> pieces = {};
    bool is_shown = false;
  };

  static Term parse(std::string_view& rest, char closer, int depth);
  static void render(const Term& term, bool is_outermost, std::string& out);
  static bool reveal(const std::vector<Term*>& terms);
  static bool revealArgument(const std::vector<Piece*>& pieces, size_t index);

  Term root_;
};

}  // namespace pathprof
