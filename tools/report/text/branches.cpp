// --branches: the decisions that were made most, those that go together, and pairs of trips.
#include <algorithm>

#include <absl/strings/str_format.h>

#include "tools/base/text.h"
#include "tools/paths/correlations.h"
#include "tools/paths/trip_pairs.h"
#include "tools/report/text/views.h"

namespace pathprof {
namespace {

constexpr size_t kDefaultBranches = 30;
constexpr size_t kDefaultArms = 20;
constexpr size_t kDefaultCorrelations = 8;
constexpr size_t kDefaultPairs = 20;

void addDecision(Report& report, Table& table, const DecisionCounts& counts, size_t most_arms) {
  PathModel& model = report.paths();
  const Decision& decision = model.decisions.decision(counts.decision);
  const std::string question = model.wording.question(counts.decision);
  const bool lists_arms = decision.kind == Decision::Kind::kSwitch || counts.arms.size() > 2;
  Text text{{question, Style::kCode}};
  if (!lists_arms) {
    text.insert(text.end(), {question.empty() ? "" : ": ",
                             {model.wording.answer(counts.arms[0].outcome), Style::kBranch},
                             report.marked(", " + counts.describeShareOf(counts.arms[0]))});
  }
  if (decision.at.known()) {
    text.insert(text.end(), {{"  in ", Style::kFaint}, report.name(decision.function)});
  }
  table.add({report.count(counts.count), model.wording.place(counts.decision, kNone)}, text);
  if (!lists_arms) return;

  const size_t taken = counts.taken().size();
  for (const DecisionCounts::Arm arm : counts.taken().first(std::min(taken, most_arms))) {
    table.add({{report.count(counts.countOf(arm)).text, Style::kFaint}},
              {report.marked(absl::StrFormat("  %6s  ", counts.describeShareOf(arm))),
               {model.wording.answer(arm.outcome), Style::kBranch}});
  }
  if (taken <= most_arms) return;
  table.add({}, {{"  and " + counted(taken - most_arms, "more arm") + " (--top=0 shows all)",
                  Style::kFaint}});
}

void printCorrelations(Report& report, const FunctionFilter& keep) {
  const std::vector<Correlation> pairs = strongestCorrelations(
      report.paths(), report.options().top.value_or(kDefaultCorrelations), keep);
  report.heading("Branches that go together",
                 "by the wrong guesses at the second that the first would save");
  if (pairs.empty())
    report.line({"  No two decisions on one path go together by more than chance."});
  for (const Correlation& pair : pairs) {
    Text heading = report.nameAndPlace(pair.function);
    heading.insert(heading.begin(), "  ");
    if (&pair == pairs.data() || (&pair)[-1].function != pair.function) report.line(heading);
    const FileId home = report.profile().functions[pair.function].definition.file;
    report.paragraph(describe(report.paths(), pair, home), Style::kPlain, 4);
  }
}

void printPairs(Report& report, const FunctionFilter& keep) {
  PathModel& model = report.paths();
  const std::vector<TripPair> pairs = tripPairs(model, keep);
  const size_t shown = std::min(pairs.size(), report.options().top.value_or(kDefaultPairs));
  report.heading("Pairs of trips", "which followed which round a loop");
  if (pairs.empty()) report.line({"  No loop had two kinds of trip."});
  std::vector<DecisionId> loops;
  for (const TripPair& pair : std::span(pairs).first(shown)) {
    if (std::ranges::find(loops, pair.loop) == loops.end()) loops.push_back(pair.loop);
  }
  for (const DecisionId loop : loops) {
    report.line({"  ",
                 {model.wording.question(loop), Style::kBold},
                 "  ",
                 model.wording.place(loop, kNone),
                 {"  in ", Style::kFaint},
                 report.name(model.decisions.decision(loop).function)});
    Table table({"", "", ""}, 4);
    for (const TripPair& pair : std::span(pairs).first(shown)) {
      if (pair.loop != loop) continue;
      table.add({withCommas(pair.count), formatPercent(fraction(pair.count, pair.of_loop))},
                {pair.first.label, {"  then  ", Style::kFaint}, pair.second.label});
    }
    table.print(report);
  }
  report.more(pairs.size() - shown, "pair");
}

}  // namespace

void printBranches(Report& report) {
  const ViewOptions& options = report.options();
  const std::vector<DecisionCounts> all = rankDecisions(report.paths(), options);
  const size_t shown = std::min(all.size(), options.top.value_or(kDefaultBranches));
  report.heading("Branches", "by how often they were decided");
  if (all.empty()) report.none("decision", "was made");
  Table table({"count", "<where", all.empty() ? "" : "decision, and its commonest outcome"}, 2);
  for (const DecisionCounts& counts : std::span(all).first(shown)) {
    addDecision(report, table, counts, std::max(options.top.value_or(0), kDefaultArms));
  }
  table.print(report);
  report.more(all.size() - shown, "decision");

  const FunctionFilter keep = [&](FunctionId id) { return options.selects(id); };
  if (report.profile().summary.has_paths) printCorrelations(report, keep);
  if (countsPairs(report.profile())) printPairs(report, keep);
}

}  // namespace pathprof
