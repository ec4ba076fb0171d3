// The overview's answers, from the calculations that the text overview prints.
#include <algorithm>
#include <iterator>
#include <vector>

#include "tools/base/first.h"
#include "tools/report/html/json_figures.h"
#include "tools/report/html/report_parts.h"
#include "tools/report/selection/hot_spots.h"
#include "tools/report/selection/like_threads.h"

namespace pathprof {
namespace {

constexpr size_t kMostRows = 10;
constexpr size_t kMostThreadRows = 32;

// Less than this share of the CPU time, or of the busy threads' wall time, is no answer.
constexpr double kLeastNotableShare = 0.01;

Json callerJson(Caller caller) {
  return {{"function", idOrNull(caller.function)},
          {"file", idOrNull(caller.site.file)},
          {"line", caller.site.line}};
}

Json workJson(const Profile& profile) {
  const std::vector<Work> work = workByFunction(profile, profile.tree);
  Json rows = Json::array();
  for (const Work& row : firstOf(work, kMostRows)) {
    Time both = row.self;
    both += row.in_libraries;
    rows.push_back({{"function", row.function},
                    {"cpu", both.cpu_ns},
                    {"error", errorOf(both)},
                    {"libraries", row.in_libraries.cpu_ns},
                    {"librariesError", errorOf(row.in_libraries)},
                    {"muchCorrected", profile.functions[row.function].overhead_ns > both.wall_ns}});
  }
  return rows;
}

Json librariesJson(const Profile& profile) {
  const std::vector<LibraryWork> work = workInLibraries(profile, profile.tree);
  Json rows = Json::array();
  for (const LibraryWork& row : firstOf(work, kMostRows)) {
    if (row.self.cpu_ns < kLeastNotableShare * profile.summary.cpu_ns) break;
    rows.push_back({{"function", row.function},
                    {"cpu", row.self.cpu_ns},
                    {"error", errorOf(row.self)},
                    {"caller", callerJson(row.top_caller)},
                    {"share", row.top_share}});
  }
  return rows;
}

Json waitJson(const Wait& wait) {
  return {{"in", wait.in},
          {"function", idOrNull(wait.callee)},
          {"caller", callerJson(wait.caller)},
          {"ns", wait.ns},
          {"calls", wait.in == Wait::In::kCall ? valueOf(wait.calls) : Json()},
          {"certainty", wait.calls.certainty}};
}

struct ThreadSum {
  std::vector<const ThreadProfile*> members;
  uint64_t count = 0;
  Time total;

  void add(const LikeThreads& threads) {
    std::ranges::copy(threads.members, std::back_inserter(members));
    addTo(count, threads.count);
    total += threads.total;
  }
};

Json threadsJson(const LikeThreads& threads) {
  Json names = Json::array();
  for (const ThreadProfile* thread : threads.members) names.push_back(thread->name);
  return {{"label", threads.label()},
          {"names", names},
          {"tid", threads.members.size() == 1 ? threads.members[0]->tid : 0},
          {"entry", idOrNull(threads.entry)},
          {"wall", threads.total.wall_ns},
          {"cpu", threads.total.cpu_ns}};
}

}  // namespace

Json overviewOf(const Profile& profile) {
  if (!profile.summary.has_times) return nullptr;
  ThreadSum busy;
  ThreadSum idle;
  Json rows = Json::array();
  size_t rows_left_out = 0;
  for (const LikeThreads& threads : likeThreads(profile, Clock::kCpu)) {
    (threads.idle ? idle : busy).add(threads);
    if (threads.idle) continue;
    if (rows.size() < kMostThreadRows) {
      rows.push_back(threadsJson(threads));
    } else {
      ++rows_left_out;
    }
  }
  Json waits = Json::array();
  for (const Wait& wait : keepOnlyFirst(waitsOf(profile, busy.members), kMostRows)) {
    if (wait.ns >= kLeastNotableShare * busy.total.wall_ns) waits.push_back(waitJson(wait));
  }
  Json overview = {
      {"work", workJson(profile)},       {"libraries", librariesJson(profile)}, {"threads", rows},
      {"threadsLeftOut", rows_left_out}, {"busyNs", busy.total.wall_ns},        {"waits", waits}};
  if (!idle.members.empty()) {
    overview["idle"] = {{"count", idle.count},
                        {"wall", idle.total.wall_ns},
                        {"cpu", idle.total.cpu_ns},
                        {"longest", waitJson(waitsOf(profile, idle.members).at(0))}};
  }
  return overview;
}

}  // namespace pathprof
