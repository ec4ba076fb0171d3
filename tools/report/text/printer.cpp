#include "tools/report/text/printer.h"

#include <algorithm>
#include <ostream>
#include <utility>

#include <absl/strings/str_split.h>

#include "tools/base/text.h"
#include "tools/report/text/shorten.h"

namespace pathprof {
namespace {

// Past this, a name is shortened even in a pipe.
constexpr size_t kLongestName = 100;

// What a table's text needs: a class, a method and a place.
constexpr size_t kRoomForText = 48;

size_t lineWidth(const Text& text) {
  size_t width = 0;
  for (const Span& span : text) width += widthOf(span.text);
  return width;
}

// Has `shorten` make room in the spans of that style, the widest first, down to `least` each.
template <typename Shorten>
void squeeze(Text& text, size_t columns, Style style, size_t least, Shorten shorten) {
  std::vector<Span*> spans;
  for (Span& span : text) {
    if (span.style == style) spans.push_back(&span);
  }
  std::ranges::sort(spans, std::greater(),
                    [](Span* span) { return std::pair(widthOf(span->text), span); });
  for (Span* span : spans) {
    const size_t surplus = lineWidth(text) - std::min(lineWidth(text), columns);
    const size_t width = widthOf(span->text);
    if (surplus == 0 || width <= least) return;
    span->text = shorten(span->text, std::max(least, width - std::min(width, surplus)));
  }
}

// A condition's outcome follows it, and a name's place follows that. Neither must be what is cut.
void fit(Text& text, size_t columns) {
  constexpr size_t kClassAndMethod = 32;
  constexpr size_t kLeastCode = 25;
  constexpr size_t kLeastName = 16;
  squeeze(text, columns, Style::kName, kClassAndMethod, dropScopes);
  squeeze(text, columns, Style::kCode, kLeastCode,
          [](std::string_view code, size_t width) { return cutMiddle(code, width, 1.0 / 3); });
  squeeze(text, columns, Style::kTag, 0, [](std::string_view, size_t) { return ""; });
  squeeze(text, columns, Style::kName, 0, dropScopes);
  squeeze(text, columns, Style::kName, kLeastName,
          [](std::string_view name, size_t width) { return cutMiddle(name, width, 0.25); });
}

std::string_view escapeFor(Style style) {
  constexpr std::string_view kEscapes[] = {"",           "\033[1m",  "\033[2m",  "\033[36m",
                                           "\033[1;31m", "\033[33m", "\033[34m", "\033[32m",
                                           "",           "\033[2m"};
  return kEscapes[static_cast<size_t>(style)];
}

}  // namespace

Span::Span(std::string_view bytes, Style style) : text(printable(bytes)), style(style) {}

Text operator+(Text text, const Text& more) {
  text.insert(text.end(), more.begin(), more.end());
  return text;
}

void Printer::line(Text text) {
  while (!text.empty() && text.back().text.find_first_not_of(' ') == std::string::npos) {
    text.pop_back();
  }
  for (Span& span : text) {
    if (span.style != Style::kName || whole_names_ || span.text.size() <= kLongestName) continue;
    span.text = cutMiddle(dropScopes(span.text, kLongestName), kLongestName, 0.25);
  }
  if (terminal_.columns > 0) fit(text, terminal_.columns);
  const size_t width = lineWidth(text);
  const bool cut = terminal_.columns > 0 && width > terminal_.columns;
  size_t room = cut ? terminal_.columns - 1 : width;

  std::string result = std::exchange(gap_wanted_, false) ? "\n" : "";
  const size_t begin = result.size();
  for (const Span& span : text) {
    const std::string_view shown = cut ? firstCharacters(span.text, room) : span.text;
    if (cut) room -= widthOf(shown);
    const bool is_linked = terminal_.hyperlinks && !span.link.empty() && !shown.empty();
    if (is_linked) result.append("\033]8;;").append(span.link).append("\033\\");
    if (terminal_.colour && !escapeFor(span.style).empty() && !shown.empty()) {
      result.append(escapeFor(span.style)).append(shown).append("\033[0m");
    } else {
      result += shown;
    }
    if (is_linked) result += "\033]8;;\033\\";
  }
  if (cut) result += "…";
  while (result.size() > begin && result.back() == ' ') result.pop_back();
  out_ << result << '\n';
  started_ = true;
}

void Printer::paragraph(std::string_view text, Style style, size_t indent) {
  constexpr size_t kWidest = 100;
  const size_t width = terminal_.columns > 0 ? std::min(terminal_.columns, kWidest) : SIZE_MAX;
  std::string pending(indent, ' ');
  for (const std::string& word : std::vector<std::string>(absl::StrSplit(std::string(text), ' '))) {
    if (pending.size() > indent && widthOf(pending) + widthOf(word) > width) {
      pending.pop_back();
      line({{std::exchange(pending, std::string(indent + 2, ' ')), style}});
    }
    pending += word + ' ';
  }
  pending.pop_back();
  line({{pending, style}});
}

void Printer::heading(std::string_view title, std::string_view remark) {
  gap();
  line({{title, Style::kBold}, "  ", {remark, Style::kFaint}});
}

Table::Table(std::vector<std::string> headings, size_t indent) : indent_(indent) {
  headings_.text.emplace_back(headings.back(), Style::kFaint);
  headings.pop_back();
  for (const std::string& heading : headings) {
    to_left_.push_back(heading.starts_with('<'));
    headings_.cells.emplace_back(heading.substr(to_left_.back() ? 1 : 0), Style::kFaint);
  }
}

void Table::add(std::vector<Span> cells, Text text) {
  cells.resize(to_left_.size(), "");
  rows_.push_back({std::move(cells), std::move(text)});
}

Text Table::layOut(const Row& row, const std::vector<size_t>& widths) const {
  Text text{std::string(indent_, ' ')};
  for (size_t i = 0; i < widths.size(); ++i) {
    if (widths[i] == 0) continue;
    const size_t padding = widths[i] - widthOf(row.cells[i].text);
    text.back().text.append(to_left_[i] ? 0 : padding, ' ');
    text.push_back(row.cells[i]);
    text.emplace_back(std::string(2 + (to_left_[i] ? padding : 0), ' '));
  }
  text.insert(text.end(), row.text.begin(), row.text.end());
  return text;
}

void Table::print(Printer& printer) const {
  std::vector<size_t> widths(to_left_.size());
  for (const Row& row : rows_) {
    for (size_t i = 0; i < widths.size(); ++i)
      widths[i] = std::max(widths[i], widthOf(row.cells[i].text));
  }
  bool has_headings = !headings_.text[0].text.empty();
  for (size_t i = 0; i < widths.size(); ++i) {
    if (widths[i] > 0) widths[i] = std::max(widths[i], widthOf(headings_.cells[i].text));
    has_headings |= !headings_.cells[i].text.empty();
  }
  size_t room = 0;
  for (const Row& row : rows_) room = std::clamp(lineWidth(row.text), room, kRoomForText);
  for (const size_t column : optional_) {
    size_t needed = indent_ + room;
    for (const size_t width : widths) needed += width > 0 ? width + 2 : 0;
    if (printer.columns() > 0 && needed > printer.columns()) widths[column] = 0;
  }
  if (has_headings && !rows_.empty()) printer.line(layOut(headings_, widths));
  for (const Row& row : rows_) printer.line(layOut(row, widths));
}

}  // namespace pathprof
