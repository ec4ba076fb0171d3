#include "tools/shape/patterns.h"

#include <utility>

#include <absl/strings/str_replace.h>
#include <re2/re2.h>

namespace pathprof {
namespace {

// Nobody means "operator+" to match "operatorrr". And "…" stands for what a report left out.
std::string toRegex(const std::string& pattern) {
  static const RE2 name_of_operator(
      R"((?s)(.*?)(operator ?(?:new|delete)?(?:\(\)|\[\]|\+\+|\|\||[+*^]=?|\|=)))");
  std::string regex;
  std::string before;
  std::string name;
  re2::StringPiece rest(pattern);
  while (RE2::Consume(&rest, name_of_operator, &before, &name))
    regex += before + RE2::QuoteMeta(name);
  return absl::StrReplaceAll(regex.append(rest.data(), rest.size()), {{"…", ".*"}});
}

}  // namespace

std::string patternProblem(const std::string& pattern) {
  static const RE2 whole_name(R"([\w~].*(?:\(.*\)|<.*>).*)");
  const RE2 regex(toRegex(pattern), RE2::Quiet);
  if (regex.ok() || RE2::FullMatch(pattern, whole_name)) return "";
  return "not a regular expression: " + regex.error();
}

NamePattern::NamePattern(std::string pattern, Sees sees)
    : pattern_(std::move(pattern)),
      regex_(std::make_unique<RE2>(toRegex(pattern_), RE2::Quiet)),
      has_brackets_(RE2::PartialMatch(pattern_, R"(<|…|\\[(\[])")),
      sees_signatures_(sees == Sees::kSignatures ||
                       (has_brackets_ && pattern_.find("…") == std::string::npos)) {}

NamePattern::~NamePattern() = default;

bool NamePattern::isFoundIn(const std::string& name) const {
  return regex_->ok() && RE2::PartialMatch(name, *regex_);
}

bool NamePattern::matches(const Profile& profile, ShownNames& names, FunctionId id) const {
  const Function& function = profile.functions[id];
  // A short pattern, meant for the program's functions, could match [pathprof] by chance.
  if (function.isOverhead()) {
    return pattern_.find("pathprof") != std::string::npos && isFoundIn(function.symbol);
  }
  if (function.symbol == pattern_ || isFoundIn(names.bare(id))) return true;
  if (has_brackets_ && isFoundIn(names.of(id))) return true;
  if (sees_signatures_ && isFoundIn(function.name())) return true;
  const bool may_be_copied = pattern_.find_first_of("(<[ ") != std::string::npos;
  return may_be_copied && (names.of(id) == pattern_ || function.name() == pattern_);
}

bool matchesThread(const std::string& pattern, const ThreadProfile& thread) {
  return (thread.tid != 0 && pattern == std::to_string(thread.tid)) ||
         RE2::PartialMatch(thread.name, RE2(pattern, RE2::Quiet));
}

}  // namespace pathprof
