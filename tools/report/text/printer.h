// Lines and tables of styled text. Whatever is printed passes through `printable`, so no name or
// source line can send a terminal a control sequence.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tools/base/terminal.h"

namespace pathprof {

enum class Style : uint8_t {
  kPlain,
  kBold,
  kFaint,
  kName,
  kHot,
  kWarm,
  kWaiting,
  kBranch,
  kCode,
  kTag,  // Faint, and the first thing to go from a line that is too long.
};

struct Span {
  Span(std::string_view bytes, Style style = Style::kPlain);
  Span(const std::string& bytes) : Span(std::string_view(bytes)) {}
  Span(const char* bytes) : Span(std::string_view(bytes)) {}

  std::string text;
  Style style;
  std::string link;  // A URL, for a terminal that has hyperlinks. It must be printable ASCII.
};

using Text = std::vector<Span>;

Text operator+(Text text, const Text& more);

class Printer {
 public:
  Printer(std::ostream& out, const Terminal& terminal, bool whole_names = false)
      : out_(out), terminal_(terminal), whole_names_(whole_names) {}

  size_t columns() const { return terminal_.columns; }

  // A very long name is shortened anywhere. On a terminal, a line that does not fit loses the
  // middle of its names and of its code, and only then its end.
  void line(Text text);

  // Breaks the text between words to fit.
  void paragraph(std::string_view text, Style style = Style::kPlain, size_t indent = 0);

  // Leaves one blank line before whatever comes next.
  void gap() { gap_wanted_ = started_; }

  void heading(std::string_view title, std::string_view remark = "");

 private:
  std::ostream& out_;
  Terminal terminal_;
  bool whole_names_;
  bool started_ = false;
  bool gap_wanted_ = false;
};

// Aligned columns of figures, and then free text. A column with no figures is left out.
class Table {
 public:
  // A heading that starts with '<' is aligned to the left. The last heading is the free text's.
  explicit Table(std::vector<std::string> headings, size_t indent = 0);

  // These columns go, in this order, until the terminal has room for the text.
  void dropIfNarrow(std::vector<size_t> columns) { optional_ = std::move(columns); }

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
  std::vector<size_t> optional_;
  Row headings_;
  std::vector<Row> rows_;
};

}  // namespace pathprof
