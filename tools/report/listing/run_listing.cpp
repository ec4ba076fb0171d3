// pathprof-show --runs: a line for each process, and for each Part of a merged run.
#include <algorithm>
#include <array>
#include <map>
#include <ostream>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/time/time.h>
#include <nlohmann/json.hpp>

#include "tools/base/text.h"
#include "tools/format/ending.h"
#include "tools/load/source_adder.h"
#include "tools/report/listing/listings.h"
#include "tools/sum/builds.h"
#include "tools/sum/summary_sum.h"

namespace pathprof {
namespace {

struct ListedRun {
  std::string file;
  uint64_t offset = 0;
  uint32_t pid = 0;
  uint64_t writes = 0;  // 0 if it was merged.
  proto::Part summary;
  proto::Ending ending;
  const PartSum* part = nullptr;
  size_t build = 0;  // From 1, in the order that builds were last run.
  bool newest = false;
};

using ListedRuns = std::map<uint64_t, ListedRun>;

void assignBuilds(Totals& totals, ListedRuns& runs) {
  const std::vector<Build> builds = findBuilds(totals);
  std::map<const PartSum*, size_t> build_of;
  for (size_t i = 0; i < builds.size(); ++i) {
    for (const PartSum* part : builds[i].parts) build_of[part] = i;
  }
  for (auto& [number, run] : runs) {
    const size_t build = build_of.at(run.part);
    run.build = builds.size() - build;
    run.newest = builds[build].age == 0;
    if (run.writes > 0) addEnding(run.summary, run.ending, /*began_process=*/true);
  }
}

std::string describeCommand(const RunSummary& summary) {
  return printable(summary.arguments.empty() ? summary.program
                                             : absl::StrJoin(summary.arguments, " "));
}

std::string describeHosts(const RunSummary& summary) {
  if (summary.hosts.size() <= 1) return summary.hosts.empty() ? "-" : printable(summary.hosts[0]);
  return absl::StrCat(summary.hosts.size(), summary.more_hosts ? "+" : "", " hosts");
}

std::string describeEndings(const RunSummary& summary) {
  return absl::StrJoin(summary.endings, ", ", [&](std::string* out, const EndingCount& ending) {
    absl::StrAppend(out, describeEnding(ending.kind, ending.code));
    if (summary.endings.size() > 1) absl::StrAppend(out, " (", ending.count, ")");
  });
}

void writeText(const ListedRuns& runs, std::ostream& out) {
  using Row = std::array<std::string, 8>;
  std::vector<Row> rows = {
      {"run", "build", "started (UTC)", "seconds", "host", "pid", "ending", "command"}};
  for (const auto& [number, run] : runs) {
    const RunSummary summary = recordSummary(run.summary);
    const absl::Time start =
        absl::UnixEpoch() + absl::Seconds(summary.last_start_unix_ns / 1'000'000'000);
    rows.push_back({absl::StrCat(number),
                    absl::StrCat(run.build, run.newest ? " newest" : " older"),
                    absl::FormatTime("%Y-%m-%d %H:%M:%S", start, absl::UTCTimeZone()),
                    absl::StrFormat("%.3f", static_cast<double>(summary.wall_ns) / 1e9),
                    describeHosts(summary),
                    run.writes > 0 ? absl::StrCat(run.pid) : absl::StrCat(summary.runs, " merged"),
                    describeEndings(summary), describeCommand(summary)});
  }

  constexpr size_t kWidestColumn = 64;
  constexpr std::array<bool, 7> kRightAligned = {true, false, false, true, false, true, false};
  std::array<int, kRightAligned.size()> widths = {};
  for (const Row& row : rows) {
    for (size_t i = 0; i < widths.size(); ++i) {
      widths[i] = std::max<int>(widths[i], std::min(row[i].size(), kWidestColumn));
    }
  }
  for (const Row& row : rows) {
    for (size_t i = 0; i < widths.size(); ++i) {
      out << absl::StrFormat("%*s  ", kRightAligned[i] ? widths[i] : -widths[i], row[i]);
    }
    out << row.back() << '\n';
  }
}

std::vector<std::string> allToUtf8(std::vector<std::string> strings) {
  for (std::string& string : strings) string = toUtf8(string);
  return strings;
}

void writeJson(const ListedRuns& runs, std::ostream& out) {
  using Json = nlohmann::ordered_json;
  Json list = Json::array();
  for (const auto& [number, run] : runs) {
    const RunSummary summary = recordSummary(run.summary);
    Json endings = Json::array();
    for (const EndingCount& ending : summary.endings) {
      endings.push_back(
          {{"ending", describeEnding(ending.kind, ending.code)}, {"count", ending.count}});
    }
    list.push_back({{"run", number},
                    {"file", run.file},
                    {"offset", run.offset},
                    {"build", run.build},
                    {"newest", run.newest},
                    {"merged", run.writes == 0},
                    {"runs", summary.runs},
                    {"pid", run.writes > 0 ? Json(run.pid) : Json()},
                    {"writes", run.writes > 0 ? Json(run.writes) : Json()},
                    {"program", toUtf8(summary.program)},
                    {"arguments", allToUtf8(summary.arguments)},
                    {"hosts", allToUtf8(summary.hosts)},
                    {"start_unix_ns", summary.last_start_unix_ns},
                    {"wall_ns", summary.wall_ns},
                    {"endings", std::move(endings)}});
  }
  out << Json{{"runs", std::move(list)}}.dump(2) << '\n';
}

}  // namespace

absl::StatusOr<std::vector<Notice>> listRuns(const std::vector<Input>& inputs,
                                             const ReadOptions& options, ListingFormat format,
                                             std::ostream& out) {
  ListedRuns runs;
  ModuleCache modules;
  SourceAdder adder(modules);
  adder.on_added = [&](uint64_t number, const WholeRun& whole, const DecodedRun& decoded,
                       const DecodedPart& part, const PartSum& sum) {
    const auto [entry, is_new] = runs.try_emplace(number);
    ListedRun& run = entry->second;
    if (is_new) {
      run.file = whole.origin.file;
      run.offset = whole.offset;
      run.pid = whole.header().pid();
    }
    if (whole.parts == 0) ++run.writes;
    addSummary(run.summary, *part.summary);
    run.ending = decoded.ending;
    run.part = &sum;
  };

  Totals totals;
  Findings findings;
  if (absl::Status status = adder.addAll(inputs, options.strict, totals, findings); !status.ok()) {
    return status;
  }
  assignBuilds(totals, runs);
  (format == ListingFormat::kJson ? writeJson : writeText)(runs, out);
  return findings.notices();
}

}  // namespace pathprof
