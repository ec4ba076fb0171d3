// Lines and tables of styled text. Whatever is printed passes through `printable`, so no name or
// source line can send a terminal a control sequence.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include "tools/base/terminal.h"

namespace pathprof {

enum class Style : uint8_t { kPlain, kBold, kFaint, kName, kHot, kWarm, kWaiting, kBranch, kCode };

struct Span {
  Span(std::string_view bytes, Style style = Style::kPlain);
  Span(const std::string& bytes) : Span(std::string_view(bytes)) {}
  Span(const char* bytes) : Span(std::string_view(bytes)) {}

  std::string text;
  Style style;
};

using Text = std::vector<Span>;

class Printer {
 public:
  Printer(std::ostream& out, const Terminal& terminal) : out_(out), terminal_(terminal) {}

  // On a terminal, a line that does not fit loses its name's outer scopes, then the middle of its
  // code, and then its end.
  void line(Text text);

  // Breaks the text between words to fit.
  void paragraph(std::string_view text, Style style = Style::kPlain, size_t indent = 0);

  // Leaves one blank line before whatever comes next.
  void gap() { gap_wanted_ = started_; }

  void heading(std::string_view title, std::string_view remark = "");

 private:
  std::ostream& out_;
  Terminal terminal_;
  bool started_ = false;
  bool gap_wanted_ = false;
};

// Aligned columns of figures, and then free text. A column with no figures is left out.
class Table {
 public:
  // A heading that starts with '<' is aligned to the left. The last heading is the free text's.
  explicit Table(std::vector<std::string> headings, size_t indent = 0);

  void add(std::vector<Span> cells, Text text);
  void print(Printer& printer) const;

 private:
  struct Row {
    std::vector<Span> cells;
    Text text;
  };

  Text layOut(const Row& row, const std::vector<size_t>& widths) const;

  size_t indent_;
  std::vector<bool> to_left_;
  Row headings_;
  std::vector<Row> rows_;
};

}  // namespace pathprof
