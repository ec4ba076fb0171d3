#include "tools/paths/source_words.h"

#include <algorithm>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <re2/re2.h>

#include "proto/module.pb.h"
#include "tools/base/text.h"

namespace pathprof {
namespace {

constexpr size_t kLongestQuote = 160;

// The path's last component, then its last two, and so on.
std::vector<std::string_view> endingsOf(std::string_view path) {
  std::vector<std::string_view> endings;
  for (size_t i = path.size(); i-- > 1;) {
    if (path[i] == '/') endings.push_back(path.substr(i + 1));
  }
  if (path.starts_with('/')) endings.push_back(path.substr(1));
  endings.push_back(path);
  return endings;
}

std::vector<std::string> shortestDistinctNames(const std::vector<SourceFile>& files) {
  absl::flat_hash_map<std::string_view, int> uses;
  for (const SourceFile& file : files) {
    for (const std::string_view ending : endingsOf(file.path)) ++uses[ending];
  }
  std::vector<std::string> names;
  for (const SourceFile& file : files) {
    const std::vector<std::string_view> endings = endingsOf(file.path);
    names.emplace_back(*std::find_if(endings.begin(), endings.end() - 1,
                                     [&](std::string_view ending) { return uses[ending] == 1; }));
  }
  return names;
}

// Makes each run of comments and space one space. Literals stay as they are.
std::string onOneLine(const std::string& code) {
  static const RE2 piece(R"re((?s)((?:\\\n|\s|//[^\n]*|/\*.*?\*/)+)|)re"
                         R"re(("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\w[\w']*|.))re");
  std::string line;
  std::string space;
  std::string token;
  for (re2::StringPiece rest(code); RE2::Consume(&rest, piece, &space, &token);) {
    line += space.empty() ? token : " ";
  }
  return line;
}

}  // namespace

SourceLine lineOf(const Unit& unit, const proto::Span& span) {
  return span.line() == 0 ? SourceLine() : SourceLine{unit.files[span.file()], span.line()};
}

SourceWords::SourceWords(const Profile& profile, SourceOptions options)
    : profile_(profile),
      options_(std::move(options)),
      file_names_(shortestDistinctNames(profile.files)) {
  for (FileId file = 0; options_.full_paths && file < file_names_.size(); ++file) {
    file_names_[file] = toUtf8(presentPath(profile.files[file], options_.map));
  }
}

std::string SourceWords::place(SourceLine at) const {
  return at.known() ? absl::StrCat(file_names_[at.file], ":", at.line) : "";
}

std::string SourceWords::place(SourceLine at, FileId home) const {
  const bool is_home = at.known() && at.file == home && !options_.full_paths;
  return is_home ? absl::StrCat("line ", at.line) : place(at);
}

std::string SourceWords::lines(std::vector<SourceLine> lines, FileId home) const {
  std::ranges::sort(lines, {}, [&](SourceLine at) { return std::pair(at.file != home, at); });
  lines.erase(std::ranges::unique(lines).begin(), lines.end());
  std::vector<std::string> ranges;
  for (size_t first = 0, last = 0; first < lines.size(); first = ++last) {
    const SourceLine at = lines[first];
    while (last + 1 < lines.size() && lines[last + 1] == SourceLine{at.file, lines[last].line + 1})
      ++last;
    const FileId file_before = first == 0 ? home : lines[first - 1].file;
    ranges.push_back(at.file == file_before ? absl::StrCat(at.line) : place(at));
    if (last > first) absl::StrAppend(&ranges.back(), "-", lines[last].line);
  }
  if (lines.empty()) return "";
  return (lines.size() == 1 ? "line " : "lines ") + absl::StrJoin(ranges, ", ");
}

const absl::StatusOr<SourceText>& SourceWords::source(FileId file) {
  auto found = sources_.find(file);
  if (found == sources_.end()) {
    found = sources_.emplace(file, loadSource(profile_.files[file], options_.map)).first;
  }
  return found->second;
}

const SourceText* SourceWords::unchanged(FileId file) {
  if (!options_.quoted) return nullptr;
  const absl::StatusOr<SourceText>& text = source(file);
  missed_any_ |= !text.ok() || text->changed;
  return text.ok() && !text->changed ? &*text : nullptr;
}

std::string SourceWords::excerpt(SourceLine at) {
  const SourceText* text = at.known() ? unchanged(at.file) : nullptr;
  if (text == nullptr || at.line > text->lines.size()) return "";
  return cutTo(
      absl::StrReplaceAll(absl::StripAsciiWhitespace(text->lines[at.line - 1]), {{"\t", " "}}),
      kLongestQuote);
}

std::string SourceWords::quote(const Unit& unit, const proto::Span& span) {
  constexpr size_t kMostBytes = 16 * kLongestQuote;
  const bool has_text = span.line() != 0 && span.column() != 0 && span.end_column() != 0;
  const SourceText* text = has_text ? unchanged(unit.files[span.file()]) : nullptr;
  const uint64_t last = uint64_t{span.line()} + span.more_lines();
  if (text == nullptr || last > text->lines.size()) return "";
  std::string code;
  for (uint64_t number = span.line(); number <= last && code.size() < kMostBytes; ++number) {
    std::string_view line = text->bytesOf(number);
    if (number == last) line = line.substr(0, span.end_column() - 1);
    if (number == span.line()) line.remove_prefix(std::min<size_t>(span.column() - 1, line.size()));
    code += toUtf8(line.substr(0, kMostBytes)) + (number < last ? "\n" : "");
  }
  return cutTo(onOneLine(code), kLongestQuote);
}

}  // namespace pathprof
