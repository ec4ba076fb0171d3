// Reads the profiles and hands them to the view that was asked for, once or again and again.
#include "tools/cmd/show/show_command.h"

#include <algorithm>
#include <chrono>
#include <iostream>
#include <sstream>
#include <thread>
#include <tuple>
#include <utility>

#include <absl/strings/str_cat.h>
#include <re2/re2.h>

#include "tools/cli/diagnostics.h"
#include "tools/cli/output_file.h"
#include "tools/cli/pager.h"
#include "tools/cli/progress.h"
#include "tools/cmd/show/choose_code.h"
#include "tools/cmd/show/show_request.h"
#include "tools/latency/latencies.h"
#include "tools/report/html/report.h"
#include "tools/report/json/profile_json.h"
#include "tools/report/listing/listings.h"
#include "tools/report/text/views.h"
#include "tools/timeline/locks.h"
#include "tools/timeline/span_profile.h"

namespace pathprof {
namespace {

using Warnings = std::vector<std::string>;

void addNotices(const std::vector<Notice>& notices, Warnings& warnings) {
  for (const Notice& notice : notices) warnings.push_back(notice.text);
}

absl::Status showListing(const ShowRequest& request, std::ostream& out, Warnings& warnings) {
  const ListingFormat format = request.json ? ListingFormat::kJson : ListingFormat::kText;
  const auto list = request.runs ? listRuns : request.dumps ? listDumps : listPackets;
  const auto notices = list(request.inputs, request.read, format, out);
  if (notices.ok()) addNotices(*notices, warnings);
  return notices.status();
}

// After --annotate, people name the source that they want to see.
absl::Status withAdvice(const ShowRequest& request, const absl::Status& failure) {
  const auto source = std::ranges::find_if(request.inputs, [](const Input& input) {
    return RE2::PartialMatch(input.path,
                             R"((?i)\.(c|h|cc|hh|[ch]pp|[ch]xx|[ch]\+\+|inc|inl|[it]cc|ipp)$)");
  });
  if (source == request.inputs.end()) return failure;
  return {failure.code(), absl::StrCat(source->path,
                                       " is no profile. To see its source with the figures, "
                                       "use: pathprof-show --annotate --file=",
                                       source->path, " [PROFILE]")};
}

absl::StatusOr<Profile> loadProfile(const ShowRequest& request, Progress& progress,
                                    Warnings& warnings) {
  ReadOptions options = request.read;
  options.progress = progress.ofReading();
  absl::StatusOr<Recording> recording = loadRecording(request.inputs, options);
  if (!recording.ok()) return withAdvice(request, recording.status());
  addNotices(recording->notices, warnings);
  progress.say("working out the figures");
  Profile profile = buildProfile(*std::move(recording), {.raw_times = request.raw_times});
  if (absl::Status status = limitToSpan(profile, request.span); !status.ok()) return status;
  const Shape shape = request.json ? request.shaping.forPrograms() : request.shaping.forPeople();
  if (absl::Status status = shapeProfiles({{&profile}}, shape, warnings); !status.ok())
    return status;
  return profile;
}

// A view that the profile has nothing for is refused, with how to get what it needs.
absl::Status checkViews(const ShowRequest& request, const Profile& profile) {
  const ViewOptions& view = request.view;
  const Summary& summary = profile.summary;
  const bool lacks_latencies = (view.latency || view.slowest) && latenciesOf(profile).empty();
  const char* const times = "timers. Compile with PATHPROF_MODE=all or time";
  const char* const edges = "edge counts. Compile with PATHPROF_MODE=all, paths or edges";
  const char* const lines = "source lines. Compile with -g, or with -Rpass=pathprof";
  const std::tuple<bool, const char*, std::string> needs[] = {
      {view.tree && !summary.has_times, "--tree", times},
      {view.bottom_up && !summary.has_times, "--bottom-up", times},
      {view.bottom_up && view.sort == SortKey::kCalls && summary.is_all_light,
       "--bottom-up --sort=calls",
       "counts of calls by stack. Compile with PATHPROF_MODE=all or time"},
      {view.callgraph && !summary.has_times, "--callgraph", times},
      {view.paths && !summary.has_paths, "--paths",
       "paths. Compile with PATHPROF_MODE=all or paths"},
      {view.loops && !summary.has_graphs, "--loops", edges},
      {view.branches && !summary.has_graphs, "--branches", edges},
      {view.edges && !summary.has_graphs, "--edges", edges},
      {view.lines && !summary.has_lines, "--lines", lines},
      {view.annotate && !summary.has_lines, "--annotate", lines},
      {view.locks && summary.is_all_light, "--locks",
       "record of waits for locks. Compile with PATHPROF_MODE=all or time"},
      {lacks_latencies && summary.is_all_light, view.latency ? "--latency" : "--slowest",
       "latencies. Compile with PATHPROF_MODE=all or time"},
      {view.locks && !watchedLocks(profile), "--locks",
       "record of waits for locks. Run the program with PATHPROF_TRACE=1"},
      {lacks_latencies, view.latency ? "--latency" : "--slowest", explainNoLatencies(profile)}};
  for (const auto& [unmet, flag, what] : needs) {
    if (unmet)
      return absl::FailedPreconditionError(
          absl::StrCat("cannot use ", flag, ": the profile has no ", what));
  }
  return absl::OkStatus();
}

absl::Status show(const ShowRequest& request, std::ostream& out, Warnings& warnings) {
  if (request.runs || request.dumps || request.packets) return showListing(request, out, warnings);
  Progress progress(kShowCommand, /*is_wanted=*/!request.watch);
  const absl::StatusOr<Profile> profile = loadProfile(request, progress, warnings);
  if (!profile.ok()) return profile.status();
  if (absl::Status status = checkViews(request, *profile); !status.ok()) return status;

  progress.say("writing the report");
  if (request.html) {
    return writeOutput(*request.html, [&](std::ostream& page) {
      page << htmlReport(*profile,
                         {request.view.source_map, !request.no_source, request.view.show_system});
      return absl::OkStatus();
    });
  }

  ViewOptions view = request.view;
  if (absl::Status status = chooseCode(*profile, request, view, warnings); !status.ok())
    return status;
  if (request.json) {
    printJson(*profile, view, out);
    return absl::OkStatus();
  }
  Report report(*profile, view, out);
  printReport(report);
  warnings.insert(warnings.end(), report.warnings.begin(), report.warnings.end());
  return absl::OkStatus();
}

// Draws over the last screen line by line, which does not flicker as clearing it would.
void redraw(const std::string& screen, size_t rows) {
  std::istringstream lines(screen);
  std::cout << "\033[H";
  std::string line;
  for (size_t row = 1; row != rows && std::getline(lines, line); ++row)
    std::cout << "\033[K" << line << '\n';
  std::cout << "\033[J";
}

Terminal terminalFor(const ShowRequest& request) {
  Terminal terminal = standardOutputTerminal();
  if (request.view.full_names) terminal.columns = 0;
  return terminal;
}

absl::Status showOnce(const ShowRequest& request) {
  Warnings warnings;
  absl::Status status = writePaged(!request.no_pager && !request.watch,
                                   [&](std::ostream& out) { return show(request, out, warnings); });
  std::cout.flush();
  for (const std::string& warning : warnings) warn(kShowCommand, warning);
  return status;
}

absl::Status refreshScreen(const ShowRequest& request) {
  std::ostringstream body;
  Warnings warnings;
  absl::Status status = show(request, body, warnings);
  if (!status.ok()) warnings.emplace_back(status.message());
  std::ostringstream screen;
  Printer printer(screen, request.view.terminal);
  for (const std::string& warning : warnings) printer.paragraph(warning, Style::kWarm);
  redraw(screen.str() + body.str(), request.view.terminal.rows);
  return status;
}

// The program may not have started yet, so an error does not end the watch. The result is the last
// refresh's.
absl::Status watch(ShowRequest& request) {
  for (uint64_t done = 1;; ++done) {
    request.view.terminal = terminalFor(request);
    const bool interactive = request.view.terminal.interactive;
    absl::Status status = interactive ? refreshScreen(request) : showOnce(request);
    if (done == request.refreshes || !std::cout.flush()) return status;
    if (!interactive && !status.ok()) warn(kShowCommand, std::string(status.message()));
    if (!interactive && status.ok() && !request.json) std::cout << '\n';
    std::this_thread::sleep_for(std::chrono::duration<double>(request.interval_seconds));
  }
}

}  // namespace

int runShow(int argc, char** argv) {
  ShowRequest request;
  if (const std::optional<int> status = parseShowArguments(argc, argv, request)) return *status;
  request.view.terminal = terminalFor(request);
  return finish(kShowCommand, request.watch ? watch(request) : showOnce(request));
}

}  // namespace pathprof
