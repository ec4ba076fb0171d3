// Sums every run by its set of modules, chooses builds, and turns their sum into a Recording.
#include "tools/load/load.h"

#include <algorithm>
#include <filesystem>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "tools/base/saturating.h"
#include "tools/base/status.h"
#include "tools/base/text.h"
#include "tools/format/limits.h"
#include "tools/format/whole_run.h"
#include "tools/load/source_adder.h"
#include "tools/load/source_reader.h"
#include "tools/sum/builds.h"
#include "tools/sum/summary_sum.h"
#include "tools/sum/totals.h"

namespace pathprof {
namespace {

struct Reading {
  ModuleCache modules;
  Totals totals;
  Findings findings;
};

// 0 if one is a pipe or is compressed.
uint64_t sizeOfAll(const std::vector<Input>& inputs) {
  uint64_t all = 0;
  for (const Input& input : inputs) {
    if (input.bytes || !fileBeginsWith(input.path, kMagicPacket)) return 0;
    std::error_code error;
    all += std::filesystem::file_size(input.path, error);
    if (error) return 0;
  }
  return all;
}

absl::Status readAll(const std::vector<Input>& inputs, const ReadOptions& options,
                     const RunChoice& choice, Reading& reading) {
  SourceAdder adder(reading.modules, choice);
  if (options.progress) {
    adder.on_segment = [&, done = uint64_t{0}, all = sizeOfAll(inputs)](
                           const Origin&, const Segment& segment) mutable {
      done += segment.size;
      options.progress(all > 0 ? std::min(done, all) : done, all);
    };
  }
  return adder.addAll(inputs, options.strict, reading.totals, reading.findings);
}

// Choosing a run or a dump reads the inputs twice, and a pipe can be read only once. So its bytes
// are kept.
absl::Status holdPipesInMemory(std::vector<Input>& inputs) {
  for (Input& input : inputs) {
    std::error_code ignored;
    if (input.bytes || (input.path != "-" && !std::filesystem::is_other(input.path, ignored))) {
      continue;
    }
    const auto stream = ByteStream::open(input.path);
    if (!stream.ok()) return within(printable(input.path), stream.status());
    input.bytes.emplace();
    while ((*stream)->readMore(*input.bytes)) {
      if (input.bytes->size() > kMaxRunBytes) return pastLimit(kMaxRunBytes, "bytes from a pipe");
    }
    if (!(*stream)->status().ok()) return within(printable(input.path), (*stream)->status());
  }
  return absl::OkStatus();
}

struct RunCount {
  uint64_t numbers = 0;
  uint64_t runs = 0;  // A merged Part has one number and many runs.
  absl::flat_hash_map<uint64_t, uint64_t> last_dumps;  // By number.
};

absl::StatusOr<RunCount> countRunsIn(const std::vector<Input>& inputs) {
  RunCount found;
  uint64_t parts = 0;
  SourceVisitor visitor;
  visitor.run = [&](const WholeRun& run) {
    parts += run.parts;
    found.last_dumps[run.number] = run.dump;
    for (const RawPacket& packet : run.packets) {
      proto::Part part;
      if (packet.known() && packet.type() == proto::Packet::kPartFieldNumber &&
          parsePacket(packet, part).ok()) {
        addTo(found.runs, part.runs());
      }
    }
    return absl::OkStatus();
  };
  Findings ignored;
  for (const Source& source : findSources(inputs)) {
    absl::Status status = readSource(source, visitor, found.numbers, ignored);
    if (!status.ok()) return status;
  }
  addTo(found.runs, found.numbers - parts);
  return found;
}

void addNotes(const Extras& extras, Findings& findings) {
  for (const auto& [text, count] : extras.notes) {
    findings.add(
        Notice::Kind::kNote,
        absl::StrCat(printable(text), count > 1 ? absl::StrCat(" (", count, " times)") : ""));
  }
}

// Takes the parts of `builds`, and adds their notes to `findings`.
absl::StatusOr<Recording> record(const std::vector<Build>& builds, Findings& findings) {
  Recording recording;
  const absl::flat_hash_map<uint64_t, Lineage> lineages = findLineages(builds);
  PartSum sum;
  for (const Build& build : builds) {
    proto::Part summary;
    for (PartSum* part : build.parts) {
      addSummary(summary, part->summary);
      part->objects.giveRestToExecutables(part->modules);
      sum.add(std::move(*part));
    }
    recording.builds.push_back(recordSummary(summary));
  }
  recording.runs_used = sum.summary.runs();
  addNotes(sum.allExtras(), findings);

  uint64_t counters = 0;
  for (const auto& [id, known] : sum.modules) counters += known->description->counters();
  if (counters > kMaxCounters) return pastLimit(kMaxCounters, "counters");

  absl::flat_hash_map<uint64_t, uint32_t> index_of;
  for (const auto& [id, known] : sum.modules) {
    index_of[id] = recording.modules.size();
    RecordedModule& module = recording.modules.emplace_back();
    module.id = id;
    module.lineage = lineages.at(id);
    module.description = known->description;
    std::exchange(sum.counts[id], {}).writeTo(module);
  }
  // A thread is counted only in its first dump, which may be in another file.
  sum.threads.forEach([&](const proto::Thread& head, const ContextSum& contexts) {
    recording.threads.push_back({.name = std::string(withoutCutCharacter(head.name())),
                                 .tid = head.tid(),
                                 .threads = std::max<uint64_t>(head.threads(), 1),
                                 .main = head.main(),
                                 .cpu_ns = head.cpu_ns(),
                                 .yardstick_ns = head.yardstick_ns(),
                                 .yardstick_instructions = head.yardstick_instructions(),
                                 .contexts = contexts.record(index_of)});
  });
  recording.objects = sum.objects.record(index_of);
  static_cast<RecordedTimings&>(recording) = sum.timings.record(index_of);
  return recording;
}

uint64_t countRuns(const Totals& totals) {
  uint64_t runs = 0;
  for (const auto& [ids, part] : totals.parts) addTo(runs, part.summary.runs());
  return runs;
}

absl::StatusOr<RunChoice> chooseRuns(const ReadOptions& options, const RunCount& found) {
  RunChoice choice;
  if (options.run) {
    choice.run = static_cast<uint64_t>(*options.run) + (*options.run < 0 ? found.numbers + 1 : 0);
    if (choice.run == 0 || choice.run > found.numbers) {
      return absl::NotFoundError(absl::StrFormat(
          "there is no run %d: they are numbered from 1 to %d, and pathprof-show --runs lists them",
          *options.run, found.numbers));
    }
  }
  if (options.dumps) {
    // A running process may have dumped again since they were counted.
    choice.has_dump = [&found, range = *options.dumps](const WholeRun& run) {
      const auto last = found.last_dumps.find(run.number);
      return last != found.last_dumps.end() && run.dump <= last->second &&
             range.has(run.dump, last->second);
    };
  }
  return choice;
}

absl::Status checkDumps(const std::vector<Build>& builds, const ReadOptions& options) {
  uint64_t runs = 0;
  for (const Build& build : builds) {
    for (const PartSum* part : build.parts) {
      addTo(runs, part->summary.runs());
      if (!part->has_merged_runs) continue;
      return absl::FailedPreconditionError(
          "cannot use --dump: pathprof-merge has summed the dumps of these runs. Use the profile "
          "that the program wrote, or choose a run that was not merged with --run");
    }
  }
  if (runs > 0) return absl::OkStatus();
  return absl::NotFoundError(
      absl::StrCat(options.run ? absl::StrCat("run ", *options.run, " does not have ")
                               : "no run that is used has ",
                   options.dumps->describe(), ": pathprof-show --dumps lists them"));
}

void describeChosenDumps(const DumpRange& range, const Recording& recording, Findings& findings) {
  if (recording.runs_used <= 1) return;
  findings.add(Notice::Kind::kAdvice,
               absl::StrFormat("Summed %s of %s. --run chooses one of them.", range.describe(),
                               counted(recording.runs_used, "run")));
}

// `runs` is how many the inputs have, used or not.
absl::StatusOr<Recording> recordChosen(Reading& reading, uint64_t runs,
                                       const ReadOptions& options) {
  std::vector<Build> builds = findBuilds(reading.totals);
  const size_t older =
      options.all_runs || options.run
          ? 0
          : std::erase_if(builds, [](const Build& build) { return build.age > 0; });
  if (options.dumps) {
    if (absl::Status status = checkDumps(builds, options); !status.ok()) return status;
  }

  if (!options.run) addNotes(reading.totals.extras, reading.findings);
  absl::StatusOr<Recording> recording = record(builds, reading.findings);
  if (!recording.ok()) return recording;
  recording->runs_left_out = runs - std::min(runs, recording->runs_used);
  if (options.dumps) describeChosenDumps(*options.dumps, *recording, reading.findings);
  if (older > 0) {
    reading.findings.add(
        Notice::Kind::kAdvice,
        absl::StrFormat("Used %s of the newest build and left out %s of %s%s. pathprof-show lists "
                        "them with --runs, and sums them all with --all-runs.",
                        counted(recording->runs_used, "run"),
                        counted(recording->runs_left_out, "run"), counted(older, "older build"),
                        options.dumps ? ", or without those dumps" : ""));
  }
  recording->notices = reading.findings.notices();
  return recording;
}

absl::StatusOr<Recording> loadSome(std::vector<Input> inputs, const ReadOptions& options) {
  if (absl::Status status = holdPipesInMemory(inputs); !status.ok()) return status;
  const absl::StatusOr<RunCount> found = countRunsIn(inputs);
  if (!found.ok()) return found.status();
  const absl::StatusOr<RunChoice> choice = chooseRuns(options, *found);
  if (!choice.ok()) return choice.status();

  Reading reading;
  if (absl::Status status = readAll(inputs, options, *choice, reading); !status.ok()) {
    return status;
  }
  if (reading.totals.parts.empty()) {
    return absl::DataLossError(absl::StrFormat("run %d is damaged: pathprof-show --runs says how",
                                               options.run.value_or(1)));
  }
  return recordChosen(reading, found->runs, options);
}

}  // namespace

absl::StatusOr<Recording> loadRecording(const std::vector<Input>& inputs,
                                        const ReadOptions& options) {
  if (options.run || options.dumps) return loadSome(inputs, options);
  Reading reading;
  if (absl::Status status = readAll(inputs, options, {}, reading); !status.ok()) return status;
  return recordChosen(reading, countRuns(reading.totals), options);
}

absl::StatusOr<BuildPair> loadLastTwoBuilds(const Input& input, bool strict) {
  Reading reading;
  if (absl::Status status = readAll({input}, {.strict = strict, .run = std::nullopt}, {}, reading);
      !status.ok()) {
    return status;
  }
  const std::vector<Build> builds = findBuilds(reading.totals);
  if (builds.size() < 2) {
    return absl::FailedPreconditionError(absl::StrCat(
        printable(input.path),
        ": it holds only one build. Rebuild the program and run it again, or name two profiles"));
  }
  const Build* newer = &builds[0];
  const Build* older = &builds[1];
  for (const Build& build : builds) {
    const auto previous = std::ranges::find_if(builds, [&](const Build& other) {
      return other.program == build.program && other.age == build.age + 1;
    });
    if (previous == builds.end()) continue;
    newer = &build;
    older = &*previous;
    break;
  }

  const uint64_t runs = countRuns(reading.totals);
  addNotes(reading.totals.extras, reading.findings);
  Findings older_findings;
  absl::StatusOr<Recording> before = record({*older}, older_findings);
  if (!before.ok()) return before.status();
  absl::StatusOr<Recording> after = record({*newer}, reading.findings);
  if (!after.ok()) return after.status();
  before->runs_left_out = runs - before->runs_used;
  after->runs_left_out = runs - after->runs_used;
  before->notices = older_findings.notices();
  after->notices = reading.findings.notices();
  return BuildPair{*std::move(before), *std::move(after)};
}

}  // namespace pathprof
