#include "tools/model/notes.h"

#include <algorithm>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "runtime/abi/state.h"
#include "tools/base/text.h"
#include "tools/model/count_words.h"
#include "tools/model/estimates.h"
#include "tools/model/function_index.h"
#include "tools/model/summary.h"

namespace pathprof {
namespace {

using Notes = std::vector<Note>;

// With fewer samples, a share of a tenth is known to no better than 60% of itself.
constexpr uint64_t kEnoughSamples = 100;

constexpr double kNotableInterruptions = 0.1;

void noteSlowClock(const Recording& recording, const Summary& summary, Notes& notes) {
  const uint32_t cost_ns = clockCostNs(recording);
  if (!summary.has_probe_costs || summary.is_all_light || cost_ns <= rt::kDearClockNs) return;
  notes.push_back({Note::Topic::kTimes,
                   absl::StrFormat("The clock was slow (%d ns a reading), so fewer calls were "
                                   "clocked, and more of the times are estimates. Counts are not "
                                   "affected.",
                                   cost_ns)});
}

void noteEstimates(const Profile& profile, const Summary& summary, Notes& notes) {
  if (!summary.has_estimates) return;
  const Sampling sampling = samplingOf(*profile.recording);
  const std::string units = summary.is_all_light
                                ? "Mode light"
                                : absl::StrCat("Mode light, in ", sampling.units, " of ",
                                               counted(profile.units.size(), "unit"), ",");
  std::string text = " counted nothing: PATHPROF_RATE was 0, or that code did not run.";
  if (sampling.bursts > 0) {
    const uint64_t rare = roundToError(3 * sampling.weight, HUGE_VAL);
    text = absl::StrCat(
        " estimates counts from ", counted(sampling.bursts, "burst"),
        sampling.doubt() == 0
            ? ", which missed nothing."
            : absl::StrCat(". Code that is not seen may have run, but probably in under ",
                           counted(rare, "call"), "."));
  }
  notes.push_back({Note::Topic::kEverything,
                   units + text + " Its times are sampled, and its stacks have no counts."});
}

// With no sample, a thread has no frame for its time.
void noteUnsampledThreads(const Profile& profile, const Summary& summary, Notes& notes) {
  uint64_t ns = 0;
  for (const ThreadProfile& thread : profile.threads) {
    if (thread.samples == 0 && thread.tree.nodes.size() == 1) addTo(ns, thread.wall_ns);
  }
  if (!summary.has_estimates || fraction(ns, summary.wall_ns) < 0.01) return;
  notes.push_back({Note::Topic::kTimes,
                   absl::StrCat(formatPercent(fraction(ns, summary.wall_ns)),
                                " of the time is in threads that drew no sample. It is shown as "
                                "outside profiled code, and may not have been.")});
}

void noteSamples(const Profile& profile, const Summary& summary, Notes& notes) {
  if (summary.is_all_light) {
    if (summary.samples >= kEnoughSamples || summary.sampled_ns == 0) return;
    notes.push_back(
        {Note::Topic::kTimes,
         absl::StrCat("Too few samples (", summary.samples,
                      ") to divide the time well. Profile a longer run, or more runs.")});
    return;
  }
  if (summary.has_probe_costs && summary.tick_ns == 0) {
    notes.push_back(
        {Note::Topic::kTimes,
         "There were no samples, since the kernel's tick could not be seen. So the time of short "
         "calls was not measured: it is estimated from the first few of them, and a long call "
         "among them is missed. Counts are not affected."});
    return;
  }
  const double share = fraction(summary.sampled_ns, summary.wall_ns);
  if (share < 0.01 || summary.samples >= kEnoughSamples) return;
  notes.push_back(
      {Note::Topic::kTimes,
       absl::StrFormat("Too few samples (%d) to time short calls well: their %.0f%% of "
                       "the time is divided by rough estimates. %s",
                       summary.samples, 100 * share,
                       profile.span
                           ? "Choose a longer span."
                           : "Profile a longer run, or more runs. Counts are not affected.")});
}

// Waiting in a profiled function's own code needs explaining, since that code makes no system call.
// It means that the kernel took the thread off the CPU.
void noteInterruptions(const Profile& profile, const Summary& summary, Notes& notes) {
  uint64_t waiting_ns = 0;
  for (const Function& function : profile.functions) {
    if (function.kind == Function::Kind::kProfiled) addTo(waiting_ns, function.self.waitingNs());
  }
  const double share = fraction(waiting_ns, summary.wall_ns);
  if (share < kNotableInterruptions) return;
  notes.push_back({Note::Topic::kTimes,
                   absl::StrFormat("%.0f%% of the time was spent off the CPU in the program's own "
                                   "code, as happens on a busy machine or when pages are read from "
                                   "disk. The function that waited may not be the cause.",
                                   100 * share),
                   "--sort=cpu leaves waiting out."});
}

void noteFullTree(const Profile& profile, const Summary& summary, Notes& notes) {
  const auto overflow =
      std::ranges::find(profile.functions, Function::Kind::kPlaceholder, &Function::kind);
  if (overflow == profile.functions.end()) return;
  notes.push_back(
      {Note::Topic::kTimes,
       absl::StrFormat("The call tree reached its size limit%s. %.1f%% of the time is under %s, "
                       "where callers are missing, so their totals are too low. Self times and "
                       "counts are not affected. A greater PATHPROF_TREE_KB raises the limit.",
                       summary.has_estimates ? ", or some stacks could not be followed" : "",
                       100 * fraction(overflow->total.wall_ns, summary.wall_ns),
                       overflow->symbol)});
}

void noteFunctions(const Profile& profile, const Summary& summary, Notes& notes) {
  uint64_t unfinished = 0;
  uint64_t inexact = 0;
  uint64_t skipped = 0;
  for (const Function& function : profile.functions) {
    unfinished += function.unfinishedPaths() > 0 ? 1 : 0;
    const bool exact = std::ranges::all_of(function.variants, [](const Variant& variant) {
      return variant.counts.certainty == Certainty::kExact;
    });
    inexact += function.unfinishedPaths() > 0 && !exact ? 1 : 0;
    skipped += function.skipped.empty() ? 0 : 1;
  }
  if (unfinished > 0) {
    notes.push_back(
        {Note::Topic::kCodeCounts,
         absl::StrFormat(
             "%s in %s began and never ended (exit, longjmp, an exception, or still running). %s",
             counted(summary.unfinished_paths, "path"), counted(unfinished, "function"),
             inexact == 0 ? "Each is counted up to the call where it stopped."
                          : absl::StrCat("In ", counted(inexact, "function"),
                                         " some block and edge counts are not exact, and are "
                                         "marked. Call counts are not affected."))});
  }
  if (skipped > 0) {
    notes.push_back({Note::Topic::kEverything,
                     absl::StrCat("Not instrumented: ", counted(skipped, "function"), "."),
                     "pathprof-show --flat says which, and why."});
  }
}

void noteUnits(const Profile& profile, const Summary& summary, Notes& notes) {
  uint64_t without_lines = 0;
  uint64_t without_timers = 0;
  for (const Unit& unit : profile.units) {
    if (unit.functions.empty()) continue;
    without_lines += unit.description->has_lines() ? 0 : 1;
    without_timers += unitHasTimers(*unit.description) || unit.description->has_estimates() ? 0 : 1;
  }
  const std::string of_units = " of " + counted(profile.units.size(), "unit");
  if (without_lines > 0) {
    notes.push_back({Note::Topic::kEverything,
                     absl::StrCat("No source lines in ", without_lines, of_units,
                                  ". To get them, compile with -g, or with -Rpass=pathprof, which "
                                  "adds no debug sections.")});
  }
  if (without_timers > 0 && summary.has_times) {
    notes.push_back({Note::Topic::kTimes,
                     absl::StrCat("No timers in ", without_timers, of_units,
                                  ". Their functions are timed like a library's: only where a unit "
                                  "with timers calls them.")});
  }
}

}  // namespace

std::vector<Note> notesOn(const Profile& profile, const Summary& summary) {
  Notes notes;
  noteEstimates(profile, summary, notes);
  noteUnsampledThreads(profile, summary, notes);
  noteSamples(profile, summary, notes);
  noteSlowClock(*profile.recording, summary, notes);
  noteInterruptions(profile, summary, notes);
  noteFullTree(profile, summary, notes);
  noteFunctions(profile, summary, notes);
  noteUnits(profile, summary, notes);
  if (profile.is_partial && summary.has_graphs) {
    notes.push_back({Note::Topic::kCodeCounts,
                     "Times and calls are of the chosen threads and stacks. Path, edge and line "
                     "counts are of the whole profile."});
  }
  return notes;
}

}  // namespace pathprof
