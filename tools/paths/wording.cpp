#include "tools/paths/wording.h"

#include <algorithm>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/strip.h>
#include <re2/re2.h>

#include "proto/module.pb.h"
#include "tools/base/text.h"
#include "tools/model/names.h"

namespace pathprof {
namespace {

constexpr size_t kMostLabels = 4;

// "case A, B, default, case C and 2 more".
std::string someOf(std::vector<std::string> items) {
  for (size_t i = items.size(); i-- > 1;) {
    if (items[i - 1].starts_with("case "))
      items[i] = std::string(absl::StripPrefix(items[i], "case "));
  }
  const size_t more = excess(items.size(), kMostLabels);
  items.resize(items.size() - more);
  return absl::StrJoin(items, ", ") + (more > 0 ? absl::StrCat(" and ", more, " more") : "");
}

// Whether a `!` before it would apply to all of it.
bool isOneTerm(const std::string& code) {
  static const RE2 term(R"(!*[*&]*(?:[\w.:]|->|\(\)|\[\])+)");
  std::string outline;  // With nothing inside its brackets.
  int depth = 0;
  for (const char each : code) {
    depth -= each == ')' || each == ']' ? 1 : 0;
    if (depth == 0) outline += each;
    depth += each == '(' || each == '[' ? 1 : 0;
  }
  return RE2::FullMatch(outline, term);
}

std::string negated(const std::string& code) {
  if (!isOneTerm(code)) return "!(" + code + ")";
  return code.starts_with('!') ? code.substr(1) : "!" + code;
}

}  // namespace

std::string Wording::quote(const Decision& decision) {
  const auto [entry, is_new] = quotes_.try_emplace(&decision);
  const bool has_span =
      decision.described != nullptr &&
      (decision.kind != Decision::Kind::kLoop || decision.described->text().end_column() != 0);
  if (is_new && has_span) {
    entry->second = source_.quote(*decision.unit, decision.described->text());
  } else if (is_new && decision.kind != Decision::Kind::kCall) {
    entry->second = source_.excerpt(decision.at);
  }
  return entry->second;
}

bool Wording::isQuoted(const Decision& decision) {
  if (decision.kind != Decision::Kind::kMerged)
    return decision.described != nullptr && !quote(decision).empty();
  return std::ranges::all_of(decision.operands,
                             [&](OutcomeId id) { return isQuoted(decisions_.decisionOf(id)); });
}

std::string Wording::question(DecisionId id) {
  const Decision& decision = decisions_.decision(id);
  if (decision.kind == Decision::Kind::kCall) return "a call";
  if (decision.kind == Decision::Kind::kMerged) {
    return absl::StrJoin(
        decision.operands, decision.is_any ? " || " : " && ",
        [&](std::string* out, OutcomeId each) { *out += operand(each, decision); });
  }
  std::string text = quote(decision);
  if (!decision.at.known()) {
    return absl::StrCat(decision.kind == Decision::Kind::kLoop ? "loop " : "decision ",
                        std::max(decision.part, 1U), " of ",
                        shortName(profile_.functions[decision.function].symbol));
  }
  if (decision.kind == Decision::Kind::kLoop && decision.part == 0 && !text.ends_with(')')) {
    static const RE2 name(R"(\w+)");
    if (text == "do") return "do … while";
    if (RE2::FullMatch(text, name)) return "the loop of " + text;
  }
  const bool is_only_switch = decision.kind == Decision::Kind::kSwitch && decision.parts == 1;
  if (decision.part == 0 || is_only_switch) return text;
  const char* noun = decision.kind == Decision::Kind::kLoop     ? "loop"
                     : decision.kind == Decision::Kind::kSwitch ? "switch"
                                                                : "test";
  if (!text.empty()) text += ", ";
  return decision.parts == 1 ? absl::StrCat(text, text.empty() ? "the macro's " : "its ", noun)
                             : absl::StrCat(text, noun, " ", decision.part, " of ", decision.parts);
}

std::string Wording::operand(OutcomeId id, const Decision& merged) {
  const Outcome& outcome = decisions_.outcome(id);
  const Decision& decision = decisions_.decisionOf(id);
  const bool is_negated = (outcome.key == "no") != merged.is_any;
  std::string text = subject(outcome.decision, merged.at.file);
  if (decision.kind == Decision::Kind::kMerged) {
    if (is_negated) return "!(" + text + ")";
    return decision.is_any == merged.is_any ? text : "(" + text + ")";
  }
  if (decision.kind != Decision::Kind::kCondition) {
    text += ": " + answer(outcome.key == "no" ? decision.outcomes[0] : id);
  }
  if (text != quote(decision)) return (is_negated ? "![" : "[") + text + "]";
  return is_negated ? negated(text) : text;
}

std::vector<std::string> Wording::labels(const Unit& unit, const proto::Arm& arm,
                                         const Decision& decision) {
  std::vector<std::string> labels;
  for (const proto::Span& span : arm.labels()) labels.push_back(source_.quote(unit, span));
  std::erase(labels, "");
  // Only in a switch that the compiler could read is a missing `default` known to be missing.
  const bool was_read = decision.part == 0 && decision.described->text().end_column() != 0;
  const bool has_default = arm.labels_size() > arm.cases_size() || !was_read;
  if (!labels.empty() && (has_default || !arm.is_default())) return labels;
  for (int i = labels.size(); i < arm.cases_size(); ++i)
    labels.push_back(absl::StrCat("case ", arm.cases(i)));
  if (arm.is_default()) labels.emplace_back(has_default ? "default" : "no case");
  return labels;
}

std::string Wording::start(const Unit& unit, const proto::Arm& arm, const Decision& decision) {
  constexpr size_t kLongest = 40;
  const SourceLine at = lineOf(unit, arm.labels().empty() ? arm.code() : arm.labels(0));
  if (!at.known()) return "";
  const std::string text = cutTo(source_.excerpt(at), kLongest);
  return "to " + source_.place(at, decision.at.file) + (text.empty() ? "" : ", " + text);
}

// A line that does not tell it from its branch's other targets gets its column.
std::string Wording::target(const Outcome& outcome) {
  const Decision& decision = decisions_.decision(outcome.decision);
  int same_line = 0;
  int same_column = 0;
  for (const OutcomeId id : decision.outcomes) {
    const Outcome& other = decisions_.outcome(id);
    same_line += other.at == outcome.at ? 1 : 0;
    same_column += other.at == outcome.at && other.column == outcome.column ? 1 : 0;
  }
  if (!outcome.at.known()) return "way " + outcome.key;
  const std::string where = "to " + source_.place(outcome.at, decision.at.file);
  if (same_column > 1) return absl::StrCat(where, " (way ", outcome.key, ")");
  const bool needs_column = (same_line > 1 || outcome.at == decision.at) && outcome.column > 0;
  return needs_column ? absl::StrCat(where, ":", outcome.column) : where;
}

std::string Wording::answer(OutcomeId id) {
  const Outcome& outcome = decisions_.outcome(id);
  const Decision& decision = decisions_.decisionOf(id);
  if (decision.kind == Decision::Kind::kRange) return outcome.key == "yes" ? "next" : "done";
  if (outcome.is_jump) return target(outcome);
  if (outcome.arms.empty()) return outcome.key;
  std::vector<std::string> all;
  for (const proto::Arm* arm : outcome.arms) {
    std::ranges::move(labels(*outcome.unit, *arm, decision), std::back_inserter(all));
  }
  if (!all.empty()) return someOf(std::move(all));
  const std::string place = start(*outcome.unit, *outcome.arms.front(), decision);
  return !place.empty() ? place : "target " + outcome.key.substr(outcome.key.rfind('#') + 1);
}

std::string Wording::place(DecisionId id, FileId home) {
  const Decision& decision = decisions_.decision(id);
  const std::string line = source_.place(decision.at, home);
  const bool needs_column = decision.column > 0 && decision.kind != Decision::Kind::kMerged &&
                            (decision.kind == Decision::Kind::kBranch || quote(decision).empty());
  return decision.at.known() && needs_column ? absl::StrCat(line, ":", decision.column) : line;
}

std::string Wording::subject(DecisionId id, FileId home) {
  const Decision& decision = decisions_.decision(id);
  if (!decision.at.known() || decision.kind == Decision::Kind::kMerged) return question(id);
  if (decision.kind == Decision::Kind::kBranch) return place(id, home);
  const std::string text = question(id);
  return quote(decision).empty() ? place(id, home) + (text.empty() ? "" : ", " + text) : text;
}

std::string Wording::sentence(OutcomeId id, FileId home) {
  return subject(decisions_.outcome(id).decision, home) + ": " + answer(id);
}

std::string Wording::origin(DecisionId id, FunctionId host) const {
  const Decision& decision = decisions_.decision(id);
  const Function& function = profile_.functions[decision.function];
  if (!decision.at.known() || function.definition == profile_.functions[host].definition) return "";
  return "in " + shortName(function.symbol);
}

std::string Wording::loop(DecisionId id, FileId home) {
  const Decision& decision = decisions_.decision(id);
  if (!decision.at.known()) return question(id);
  return absl::StrCat(decision.parts > 1 ? absl::StrCat("loop ", decision.part) : "the loop",
                      " at ", source_.place(decision.at, home));
}

}  // namespace pathprof
