#include "tools/report/text/printer.h"

#include <algorithm>
#include <ostream>
#include <utility>

#include <absl/strings/str_split.h>

#include "tools/base/text.h"

namespace pathprof {
namespace {

bool startsCharacter(char byte) { return (byte & 0xC0) != 0x80; }

size_t widthOf(const std::string& text) { return std::ranges::count_if(text, startsCharacter); }

size_t widthOf(const Text& text) {
  size_t width = 0;
  for (const Span& span : text) width += widthOf(span.text);
  return width;
}

// Drops outer scopes from the line's name, which say the least, until the line fits. The
// innermost scope matters more than what follows the name.
void dropScopes(Text& text, size_t columns) {
  const auto name = std::ranges::find(text, Style::kName, &Span::style);
  while (name != text.end() && widthOf(text) > columns) {
    const size_t scope_end = name->text.find("::");
    if (scope_end >= name->text.find('(')) return;
    const bool innermost = name->text.find("::", scope_end + 2) == std::string::npos;
    if (innermost && widthOf(Text(text.begin(), name + 1)) < columns) return;
    name->text.replace(0, scope_end + 2, "…");
  }
}

// A condition's outcome follows it, and must not be what is cut.
void shortenCode(Text& text, size_t columns) {
  constexpr size_t kLeastKept = 24;
  const auto code = std::ranges::find(text, Style::kCode, &Span::style);
  if (code == text.end() || widthOf(text) <= columns) return;
  const size_t width = widthOf(code->text);
  const size_t kept = std::max(kLeastKept, width - std::min(width, widthOf(text) - columns + 1));
  if (kept + 1 >= width) return;
  const size_t head = firstCharacters(code->text, kept - kept / 3).size();
  code->text.replace(head, firstCharacters(code->text, width - kept / 3).size() - head, "…");
}

std::string_view escapeFor(Style style) {
  constexpr std::string_view kEscapes[] = {
      "", "\033[1m", "\033[2m", "\033[36m", "\033[1;31m", "\033[33m", "\033[34m", "\033[32m", ""};
  return kEscapes[static_cast<size_t>(style)];
}

}  // namespace

Span::Span(std::string_view bytes, Style style) : text(printable(bytes)), style(style) {}

void Printer::line(Text text) {
  while (!text.empty() && text.back().text.find_first_not_of(' ') == std::string::npos) {
    text.pop_back();
  }
  if (terminal_.columns > 0) {
    dropScopes(text, terminal_.columns);
    shortenCode(text, terminal_.columns);
  }
  const size_t width = widthOf(text);
  const bool cut = terminal_.columns > 0 && width > terminal_.columns;
  size_t room = cut ? terminal_.columns - 1 : width;

  std::string result = std::exchange(gap_wanted_, false) ? "\n" : "";
  const size_t begin = result.size();
  for (const Span& span : text) {
    const std::string_view shown = cut ? firstCharacters(span.text, room) : span.text;
    if (cut) room -= widthOf(std::string(shown));
    if (terminal_.colour && !escapeFor(span.style).empty() && !shown.empty()) {
      result.append(escapeFor(span.style)).append(shown).append("\033[0m");
    } else {
      result += shown;
    }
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
  if (has_headings && !rows_.empty()) printer.line(layOut(headings_, widths));
  for (const Row& row : rows_) printer.line(layOut(row, widths));
}

}  // namespace pathprof
