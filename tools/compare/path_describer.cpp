#include "tools/compare/path_describer.h"

#include <algorithm>
#include <filesystem>

#include <absl/strings/str_cat.h>

#include "proto/module.pb.h"

namespace pathprof {
namespace {

PathOptions sharedOptions(const Profile& before, const Profile& after, PathOptions options) {
  const auto is_first_format = [](const Unit& unit) {
    return unit.description->mode() != proto::Description::TIME &&
           !unit.description->has_decisions();
  };
  options.decisions.as_branches = std::ranges::any_of(before.units, is_first_format) ||
                                  std::ranges::any_of(after.units, is_first_format);
  return options;
}

}  // namespace

PathModels::PathModels(const Profile& before, const Profile& after, PathOptions options)
    : before(before, sharedOptions(before, after, options)),
      after(after, sharedOptions(before, after, std::move(options))) {}

std::string fileName(const Profile& profile, FileId file) {
  return std::filesystem::path(profile.files[file].path).filename();
}

std::string PathDescriber::decisionsOf(const PathChange& path) {
  const auto [is_old, variant, number] = path.example;
  PathModel& model = is_old ? models_.before : models_.after;
  const Function& function = model.profile.functions[is_old ? function_.before : function_.after];
  const SourceGraph& graph = graphs_
                                 .try_emplace({is_old, variant}, model.profile, model.decisions,
                                              function.variants[variant])
                                 .first->second;
  std::vector<PathStep> steps;
  std::vector<Told> told;
  graph.decoder.decode(number, steps);
  graph.tell(steps, told);

  const FileId home = function.definition.file;
  std::string text =
      model.course(graph.startAt(steps.front().block), graph.endAfter(steps.back()), home);
  // The older source has usually been edited since, and can no longer be quoted.
  for (const Told& each : told) {
    const auto newer = function_.newer_outcomes.find(each.outcome);
    const Decision& decision = model.decisions.decisionOf(each.outcome);
    const bool is_quoted_anew =
        is_old && newer != function_.newer_outcomes.end() && !model.wording.isQuoted(decision) &&
        models_.after.wording.isQuoted(models_.after.decisions.decisionOf(newer->second));
    absl::StrAppend(&text, "; ",
                    is_quoted_anew ? models_.after.wording.sentence(newer->second, kNone)
                                   : model.wording.sentence(each.outcome, home));
  }
  return text + (is_old ? " (old lines)" : "");
}

}  // namespace pathprof
