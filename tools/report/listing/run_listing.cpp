// pathprof-show --runs: a line for each process, and for each Part of a merged run. --dumps has one
// for each time that a process wrote.
#include <algorithm>
#include <map>
#include <ostream>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/time/time.h>
#include <nlohmann/json.hpp>

#include "tools/base/saturating.h"
#include "tools/base/text.h"
#include "tools/format/ending.h"
#include "tools/load/source_adder.h"
#include "tools/report/listing/listings.h"
#include "tools/sum/builds.h"
#include "tools/sum/summary_sum.h"

namespace pathprof {
namespace {

struct ListedDump {
  uint64_t wall_ns = 0;
  proto::Ending ending;
};

struct ListedRun {
  std::string file;
  uint64_t offset = 0;
  uint32_t pid = 0;
  uint64_t writes = 0;  // 0 if it was merged.
  std::map<uint64_t, ListedDump> dumps;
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

std::string describeSeconds(uint64_t ns) {
  return absl::StrFormat("%.3f", static_cast<double>(ns) / 1e9);
}

using Row = std::vector<std::string>;

// The last column is free text, and has no entry in `right_aligned`.
void writeColumns(const std::vector<Row>& rows, const std::vector<bool>& right_aligned,
                  std::ostream& out) {
  constexpr size_t kWidestColumn = 64;
  std::vector<int> widths(right_aligned.size());
  for (const Row& row : rows) {
    for (size_t i = 0; i < widths.size(); ++i) {
      widths[i] = std::max<int>(widths[i], std::min(row[i].size(), kWidestColumn));
    }
  }
  for (const Row& row : rows) {
    for (size_t i = 0; i < widths.size(); ++i) {
      out << absl::StrFormat("%*s  ", right_aligned[i] ? widths[i] : -widths[i], row[i]);
    }
    out << row.back() << '\n';
  }
}

void writeText(const ListedRuns& runs, std::ostream& out) {
  std::vector<Row> rows = {
      {"run", "build", "started (UTC)", "seconds", "host", "pid", "ending", "command"}};
  for (const auto& [number, run] : runs) {
    const RunSummary summary = recordSummary(run.summary);
    const absl::Time start =
        absl::UnixEpoch() + absl::Seconds(summary.last_start_unix_ns / 1'000'000'000);
    rows.push_back({absl::StrCat(number),
                    absl::StrCat(run.build, run.newest ? " newest" : " older"),
                    absl::FormatTime("%Y-%m-%d %H:%M:%S", start, absl::UTCTimeZone()),
                    describeSeconds(summary.wall_ns), describeHosts(summary),
                    run.writes > 0 ? absl::StrCat(run.pid) : absl::StrCat(summary.runs, " merged"),
                    describeEndings(summary), describeCommand(summary)});
  }

  writeColumns(rows, {true, false, false, true, false, true, false}, out);
}

void writeDumpsText(const ListedRuns& runs, std::ostream& out) {
  std::vector<Row> rows = {{"run", "dump", "seconds", "ending", "command"}};
  for (const auto& [number, run] : runs) {
    const RunSummary summary = recordSummary(run.summary);
    if (run.dumps.empty()) {
      rows.push_back({absl::StrCat(number), "-", describeSeconds(summary.wall_ns),
                      "merged: its dumps are summed", describeCommand(summary)});
    }
    for (const auto& [index, dump] : run.dumps) {
      rows.push_back({absl::StrCat(number), absl::StrCat(index), describeSeconds(dump.wall_ns),
                      describeEnding(dump.ending.kind(), dump.ending.code()),
                      describeCommand(summary)});
    }
  }
  writeColumns(rows, {true, true, true, false}, out);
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
    Json dumps = Json::array();
    for (const auto& [index, dump] : run.dumps) {
      dumps.push_back({{"dump", index},
                       {"wall_ns", dump.wall_ns},
                       {"ending", describeEnding(dump.ending.kind(), dump.ending.code())}});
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
                    {"endings", std::move(endings)},
                    {"dumps", run.writes > 0 ? std::move(dumps) : Json()}});
  }
  out << Json{{"runs", std::move(list)}}.dump(2) << '\n';
}

absl::StatusOr<ListedRuns> readRuns(const std::vector<Input>& inputs, bool strict,
                                    Findings& findings) {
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
    addSummary(run.summary, *part.summary);
    run.ending = decoded.ending;
    run.part = &sum;
    if (whole.parts > 0) return;
    ++run.writes;
    ListedDump& dump = run.dumps[whole.dump];
    addTo(dump.wall_ns, whole.header().wall_ns());
    dump.ending = decoded.ending;
  };

  Totals totals;
  if (absl::Status status = adder.addAll(inputs, strict, totals, findings); !status.ok()) {
    return status;
  }
  assignBuilds(totals, runs);
  return runs;
}

}  // namespace

absl::StatusOr<std::vector<Notice>> listRuns(const std::vector<Input>& inputs,
                                             const ReadOptions& options, ListingFormat format,
                                             std::ostream& out) {
  Findings findings;
  const absl::StatusOr<ListedRuns> runs = readRuns(inputs, options.strict, findings);
  if (!runs.ok()) return runs.status();
  (format == ListingFormat::kJson ? writeJson : writeText)(*runs, out);
  const auto dumped =
      std::ranges::count_if(*runs, [](const auto& entry) { return entry.second.dumps.size() > 1; });
  if (dumped > 0 && format == ListingFormat::kText) {
    findings.add(Notice::Kind::kAdvice,
                 absl::StrCat(counted(dumped, "run"),
                              " wrote several dumps. --dumps lists them, and --dump chooses."));
  }
  return findings.notices();
}

absl::StatusOr<std::vector<Notice>> listDumps(const std::vector<Input>& inputs,
                                              const ReadOptions& options, ListingFormat format,
                                              std::ostream& out) {
  Findings findings;
  const absl::StatusOr<ListedRuns> runs = readRuns(inputs, options.strict, findings);
  if (!runs.ok()) return runs.status();
  (format == ListingFormat::kJson ? writeJson : writeDumpsText)(*runs, out);
  return findings.notices();
}

}  // namespace pathprof
