// Each thread sums the inputs that it takes into totals of its own, which are added at the end.
#include "tools/merge/merge.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include <absl/strings/str_cat.h>

#include "tools/base/saturating.h"
#include "tools/base/text.h"
#include "tools/load/source_adder.h"
#include "tools/sum/builds.h"
#include "tools/sum/merged_run.h"

namespace pathprof {
namespace {

// Traces are kept and not summed, up to a limit. So that each job does not hold that much, it hands
// over its totals once they have this many events.
constexpr uint64_t kTraceEventsPerJob = uint64_t{1} << 18;

uint64_t traceEventsIn(const Totals& totals) {
  uint64_t events = 0;
  for (const auto& [ids, part] : totals.parts) events += part.timings.traceEvents();
  return events;
}

struct Outcome {
  absl::Status status;
  Findings findings;
};

// Whether the input failed in a way that leaves nothing of it in the totals.
bool isUnreadable(const absl::Status& status) {
  return absl::IsNotFound(status) || absl::IsInvalidArgument(status) || absl::IsDataLoss(status);
}

class Merger {
 public:
  Merger(const std::vector<Source>& sources, const MergeOptions& options)
      : sources_(sources), options_(options) {}

  absl::StatusOr<Merged> run() {
    {
      std::vector<std::jthread> helpers;
      for (size_t i = 1; i < std::min<size_t>(options_.jobs, sources_.size()); ++i) {
        helpers.emplace_back([this] { work(); });
      }
      work();
    }
    for (auto& [index, outcome] : outcomes_) {
      if (!outcome.status.ok()) return outcome.status;
      findings_.absorb(std::move(outcome.findings));
    }
    if (options_.strict) {
      if (absl::Status status = findings_.strictStatus(); !status.ok()) return status;
    }
    if (totals_.parts.empty()) return absl::NotFoundError("no input holds a run");
    if (options_.newest_only) dropOlderBuilds();
    adviseOnUnknowns();
    adviseOnTraces();

    absl::StatusOr<std::string> bytes = writeMergedRun(totals_);
    if (!bytes.ok()) return bytes.status();
    Merged merged{*std::move(bytes), 0, findings_.notices()};
    for (const auto& [ids, part] : totals_.parts) addTo(merged.runs, part.summary.runs());
    return merged;
  }

 private:
  void work() {
    Totals totals;
    SourceAdder adder(modules_, {.has_traces = !options_.drop_traces});
    for (size_t i = 0; !failed_ && (i = next_++) < sources_.size();) {
      Outcome outcome = read(sources_[i], adder, totals);
      if (!outcome.status.ok()) failed_ = true;
      const bool has_many_events = traceEventsIn(totals) > kTraceEventsPerJob;
      const std::scoped_lock lock(mutex_);
      if (has_many_events) totals_.add(std::exchange(totals, {}));
      if (!outcome.status.ok() || !outcome.findings.empty()) outcomes_[i] = std::move(outcome);
      if (options_.progress) options_.progress(++done_, sources_.size());
    }
    const std::scoped_lock lock(mutex_);
    totals_.add(std::move(totals));
  }

  // A report on the merged file cannot see that an input was damaged. So the loss is written into
  // the file as a note.
  Outcome read(const Source& source, SourceAdder& adder, Totals& totals) const {
    Outcome outcome;
    outcome.status = adder.add(source, totals, outcome.findings);
    if (options_.skip_unreadable && isUnreadable(outcome.status)) {
      outcome.findings = {};
      outcome.findings.add(Notice::Kind::kDamage,
                           absl::StrCat("Skipped ", outcome.status.message(), "."));
      outcome.status = absl::OkStatus();
    }
    if (outcome.findings.any(Notice::Kind::kDamage)) {
      ++totals.extras.notes["A merge left out all or part of an input that it could not read."];
    }
    return outcome;
  }

  void dropOlderBuilds() {
    std::set<const PartSum*> older;
    uint64_t runs = 0;
    for (const Build& build : findBuilds(totals_)) {
      if (build.age == 0) continue;
      older.insert(build.parts.begin(), build.parts.end());
      for (const PartSum* part : build.parts) addTo(runs, part->summary.runs());
    }
    std::erase_if(totals_.parts, [&](const auto& entry) { return older.contains(&entry.second); });
    if (runs == 0) return;
    findings_.add(Notice::Kind::kAdvice,
                  absl::StrCat("Dropped ", counted(runs, "run"), " of older builds."));
  }

  void adviseOnTraces() {
    uint64_t left_out = 0;
    for (const auto& [ids, part] : totals_.parts) left_out += part.timings.tracesLeftOut();
    if (left_out == 0) return;
    findings_.add(Notice::Kind::kAdvice,
                  absl::StrCat("Left out the oldest ", counted(left_out, "trace"),
                               " of threads, since later ones have 16 million events."));
  }

  void adviseOnUnknowns() {
    if (!findings_.any(Notice::Kind::kUnknown)) return;
    findings_.add(Notice::Kind::kAdvice,
                  "Unknown packets are copied as they are, with no sum and no weight.");
    if (!findings_.anyUnknownField()) return;
    findings_.add(Notice::Kind::kAdvice,
                  "Unknown fields are kept only within modules. To keep them all, merge with the "
                  "release that wrote them.");
  }

  const std::vector<Source>& sources_;
  const MergeOptions& options_;
  ModuleCache modules_;
  std::atomic<size_t> next_ = 0;
  std::atomic<bool> failed_ = false;

  std::mutex mutex_;                    // Guards the next three while threads run.
  std::map<size_t, Outcome> outcomes_;  // Of the inputs that left something to say.
  size_t done_ = 0;
  Totals totals_;

  Findings findings_;
};

}  // namespace

absl::StatusOr<Merged> mergeProfiles(const std::vector<Source>& sources,
                                     const MergeOptions& options) {
  return Merger(sources, options).run();
}

}  // namespace pathprof
