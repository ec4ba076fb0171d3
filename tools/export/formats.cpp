// The table of export formats, and the checks that they share.
#include "tools/export/formats.h"

#include <array>

#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include "tools/export/callgrind.h"
#include "tools/export/dot.h"
#include "tools/export/folded.h"
#include "tools/export/lcov.h"
#include "tools/export/pprof.h"
#include "tools/export/profdata.h"
#include "tools/export/speedscope.h"
#include "tools/export/trace_events.h"
#include "tools/timeline/timeline.h"

namespace pathprof {
namespace {

using enum Format::Needs;

constexpr std::array kFormats = {
    Format{"folded", "A line for each stack, for flame graphs", exportFolded, kTimes},
    Format{"pprof", "For pprof and continuous profilers", exportPprof, kTimes, true},
    Format{"callgrind", "For KCachegrind and callgrind_annotate", exportCallgrind, kTimes},
    Format{"speedscope", "For speedscope", exportSpeedscope, kTimes},
    Format{"trace", "The timeline, for Perfetto and speedscope", exportTraceEvents, kTrace},
    Format{"lcov", "Line, function and branch coverage", exportLcov, kGraphs},
    Format{"dot", "The call graph or a function's graph, for Graphviz", exportDot},
    Format{"profdata", "Counts for clang's -fprofile-use", exportProfdata, kGraphs, true},
    Format{"proftext", "The same as text, for llvm-profdata merge", exportProftext, kGraphs},
};

absl::Status refuse(const Format& format, const Summary& summary, const char* missing,
                    const char* modes) {
  return absl::FailedPreconditionError(absl::StrFormat(
      "The format %s needs %s, and this profile, made in mode %s, has none. Build the program "
      "with PATHPROF_MODE=%s.",
      std::string(format.name), missing, absl::StrJoin(summary.modes, " and "), modes));
}

}  // namespace

std::span<const Format> exportFormats() { return kFormats; }

absl::StatusOr<Exported> exportProfile(const Format& format, const Profile& profile,
                                       const ExportOptions& options) {
  const Summary& summary = profile.summary;
  if (format.needs == kTimes && !summary.has_times) {
    return refuse(format, summary, "times", "all or time");
  }
  if (format.needs == kGraphs && !summary.has_graphs) {
    return refuse(format, summary, "block counts", "all, paths or edges");
  }
  if (format.needs == kTrace) {
    if (absl::Status status = requireTrace(profile, "--format=trace"); !status.ok()) return status;
  }
  absl::StatusOr<Exported> exported = format.write(profile, options);
  if (exported.ok() && format.needs == kTimes && summary.has_estimates) {
    exported->notes.emplace_back(
        "In mode light, times are estimates from samples, and calls are not counted by stack.");
  }
  return exported;
}

}  // namespace pathprof
