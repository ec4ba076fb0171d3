#include "tools/cli/shape_flags.h"

#include <algorithm>

#include <CLI/CLI.hpp>
#include <absl/strings/str_cat.h>
#include <re2/re2.h>

#include "tools/shape/patterns.h"

namespace pathprof {
namespace {

using StepKind = ShapeStep::Kind;

std::string regexProblem(const std::string& pattern) {
  const RE2 regex(pattern, RE2::Quiet);
  return regex.ok() ? "" : "not a regular expression: " + regex.error();
}

std::string describeUnmatched(const Unmatched& unmatched) {
  const bool of_threads =
      unmatched.kind == StepKind::kThread || unmatched.kind == StepKind::kSkipThread;
  return absl::StrCat(of_threads ? "no thread" : "no frame", " matches ", flagOf(unmatched.kind),
                      "=", unmatched.pattern, "; pathprof-show ",
                      of_threads ? "--threads" : "--tree --top=0", " lists them");
}

}  // namespace

Shape ShapeRequest::with(bool fold_system) const {
  Shape result = shape;
  result.fold_system = fold_system;
  return result;
}

std::string ShapeRequest::flagOfStacks() const {
  for (const auto& [kind, patterns] : {std::pair(StepKind::kThread, &shape.threads),
                                       {StepKind::kSkipThread, &shape.skipped_threads},
                                       {StepKind::kFocus, &shape.focus},
                                       {StepKind::kIgnore, &shape.ignore},
                                       {StepKind::kHide, &shape.hide}}) {
    if (!patterns->empty()) return flagOf(kind);
  }
  return "";
}

void addShapeFlags(CLI::App& app, ShapeRequest& request, const std::string& default_system) {
  const std::string group = "Shaping (each pattern can be repeated)";
  Shape& shape = request.shape;
  const auto add_patterns = [&](StepKind kind, std::vector<std::string>& patterns,
                                const std::string& help, auto problem) {
    app.add_option(flagOf(kind), patterns, help)
        ->type_name("REGEX")
        ->allow_extra_args(false)
        ->check(problem)
        ->group(group);
  };
  app.add_option_function<std::string>(
         "--system", [&request](const std::string& how) { request.fold = how == "fold"; },
         "fold makes a call into system headers one frame; show keeps them all.\n" + default_system)
      ->type_name("HOW")
      ->check(CLI::IsMember({"fold", "show"}))
      ->group(group);
  add_patterns(StepKind::kFocus, shape.focus, "Only stacks through a matching function",
               patternProblem);
  add_patterns(StepKind::kIgnore, shape.ignore, "Drop stacks through a matching function",
               patternProblem);
  add_patterns(StepKind::kHide, shape.hide,
               "Remove matching frames, and charge their time to their callers", patternProblem);
  app.add_option_function<std::string>(
         "--group-by",
         [&shape](const std::string& name) {
           shape.group_by = static_cast<Grouping>(std::ranges::find(groupingNames(), name) -
                                                  groupingNames().begin());
         },
         "Sum the functions of each file, folder, class, namespace or library")
      ->type_name("WHAT")
      ->check(CLI::IsMember(groupingNames()))
      ->group(group);
  add_patterns(StepKind::kThread, shape.threads,
               "Only threads whose name has a match, or that have this id", regexProblem);
  add_patterns(StepKind::kSkipThread, shape.skipped_threads, "All threads but those", regexProblem);
}

absl::Status shapeProfiles(std::span<Profile* const> profiles, const Shape& shape,
                           std::vector<std::string>& warnings) {
  const std::string flag = ShapeRequest{shape, std::nullopt}.flagOfStacks();
  std::vector<Unmatched> in_none;
  bool has_any_left = flag.empty();
  for (Profile* profile : profiles) {
    if (!flag.empty() && !profile->summary.has_times) {
      return absl::FailedPreconditionError(
          absl::StrCat("cannot use ", flag,
                       ": the profile has no timers. Compile with PATHPROF_MODE=all or time"));
    }
    const std::vector<Unmatched> unmatched = applyShape(*profile, shape);
    if (profile == profiles.front()) in_none = unmatched;
    std::erase_if(in_none,
                  [&](const Unmatched& each) { return !std::ranges::count(unmatched, each); });
    has_any_left |= !profile->threads.empty();
  }
  if (!has_any_left) {
    const auto cause = std::ranges::find_if(in_none, [](const Unmatched& each) {
      return each.kind == StepKind::kThread || each.kind == StepKind::kFocus;
    });
    return absl::NotFoundError(cause != in_none.end()
                                   ? describeUnmatched(*cause)
                                   : "no time is left: the flags leave out every thread and stack");
  }
  for (const Unmatched& each : in_none) warnings.push_back(describeUnmatched(each));
  return absl::OkStatus();
}

}  // namespace pathprof
