#include "tools/model/name_outline.h"

#include <algorithm>

#include <absl/strings/str_split.h>

namespace pathprof {
namespace {

// Deeper brackets are plain text, so that no name can overflow the stack.
constexpr int kDeepestBracket = 64;

// The length of the token at the start of `text`. One that is an operator's name can hold brackets
// that are not a pair.
size_t tokenLength(std::string_view text) {
  constexpr std::string_view kKeyword = "operator";
  if (text.starts_with("->")) return 2;
  if (!text.starts_with(kKeyword)) return 1;
  for (const std::string_view name :
       {"<=>", "<<=", ">>=", "->*", "()", "<<", ">>", "<=", ">=", "->", "<", ">", ","}) {
    if (text.substr(kKeyword.size()).starts_with(name)) return kKeyword.size() + name.size();
  }
  return 1;
}

char closerOf(char bracket) { return bracket == '<' ? '>' : ')'; }

}  // namespace

NameOutline::NameOutline(std::string_view name) : root_(parse(name, 0, 0)) {}

// Reads up to the comma or the closer that ends the term.
NameOutline::Term NameOutline::parse(std::string_view& rest, char closer, int depth) {
  const std::string_view start = rest;
  Term term;
  const auto ends_at = [&](size_t at) {
    return at == rest.size() || (closer != 0 && (rest[at] == ',' || rest[at] == closer));
  };
  while (!ends_at(0)) {
    size_t length = 0;
    const auto opens = [&] {
      return depth < kDeepestBracket && (rest[length] == '<' || rest[length] == '(');
    };
    while (!ends_at(length) && !opens()) length += tokenLength(rest.substr(length));
    Piece& piece = term.pieces.emplace_back(Piece{rest.substr(0, length)});
    if (!ends_at(length)) piece.bracket = rest[length++];
    rest.remove_prefix(length);
    if (piece.bracket == 0) break;
    while (!rest.empty() && rest.front() != closerOf(piece.bracket)) {
      piece.arguments.push_back(parse(rest, closerOf(piece.bracket), depth + 1));
      if (rest.starts_with(',')) rest.remove_prefix(rest.starts_with(", ") ? 2 : 1);
    }
    if (!rest.empty()) rest.remove_prefix(1);
  }
  term.whole = start.substr(0, start.size() - rest.size());
  return term;
}

void NameOutline::render(const Term& term, bool is_outermost, std::string& out) {
  for (const Piece& piece : term.pieces) {
    out += piece.text;
    // Within an argument, parentheses are those of a function's type, which says little without
    // them.
    const bool shows_all = piece.bracket == '(' && !is_outermost;
    if (piece.bracket == 0 || (piece.bracket == '(' && !piece.is_open && !shows_all)) continue;
    out += piece.bracket;
    bool is_eliding = false;
    for (const Term& argument : piece.arguments) {
      const bool is_shown = argument.is_shown || shows_all;
      if (is_eliding && !is_shown) continue;
      if (&argument != piece.arguments.data()) out += ", ";
      is_eliding = !is_shown;
      if (is_shown) {
        render(argument, /*is_outermost=*/false, out);
      } else {
        out += "…";
      }
    }
    out += closerOf(piece.bracket);
  }
}

std::string NameOutline::shown() const {
  std::string out;
  render(root_, /*is_outermost=*/true, out);
  return out;
}

std::string NameOutline::bare() const {
  std::string out;
  for (const Piece& piece : root_.pieces) out += piece.text;
  return out;
}

std::vector<NameOutline::Scope> NameOutline::scopes() const {
  std::vector<Scope> scopes(1);
  for (const Piece& piece : root_.pieces) {
    // What follows "operator " is the type that it converts to.
    const size_t conversion = piece.text.find("operator ");
    bool is_first = true;
    for (const std::string& name : std::vector<std::string>(
             absl::StrSplit(std::string(piece.text.substr(0, conversion)), "::"))) {
      if (!std::exchange(is_first, false)) scopes.emplace_back();
      scopes.back().name += name;
    }
    scopes.back().is_template = piece.bracket == '<';
    if (piece.bracket == '(' || conversion != std::string_view::npos) break;
  }
  scopes.pop_back();
  return scopes;
}

bool NameOutline::revealArgument(const std::vector<Piece*>& pieces, size_t index) {
  std::vector<Term*> arguments;
  for (Piece* piece : pieces) {
    if (index < piece->arguments.size()) arguments.push_back(&piece->arguments[index]);
  }
  const auto is_like_first = [&](const Term* term) { return term->whole == arguments[0]->whole; };
  if (arguments.size() == pieces.size() && std::ranges::all_of(arguments, is_like_first)) {
    return false;
  }
  bool changed = false;
  for (Piece* piece : pieces) changed |= !std::exchange(piece->is_open, true);
  for (Term* argument : arguments) changed |= !std::exchange(argument->is_shown, true);
  return changed || reveal(arguments);
}

bool NameOutline::reveal(const std::vector<Term*>& terms) {
  for (size_t i = 0;; ++i) {
    std::vector<Piece*> pieces;
    size_t most_arguments = 0;
    for (Term* term : terms) {
      if (i == term->pieces.size()) return false;
      pieces.push_back(&term->pieces[i]);
      most_arguments = std::max(most_arguments, pieces.back()->arguments.size());
    }
    for (size_t index = 0; index < most_arguments; ++index) {
      if (revealArgument(pieces, index)) return true;
    }
  }
}

bool NameOutline::revealDifference(std::span<NameOutline* const> outlines) {
  std::vector<Term*> roots;
  for (NameOutline* outline : outlines) roots.push_back(&outline->root_);
  return roots.size() > 1 && reveal(roots);
}

}  // namespace pathprof
