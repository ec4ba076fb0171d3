// A live process can move its counts from its live file to the profile while the two are being
// read, and they could then be missed or counted twice. So live files are read before their profile
// and used after it. If the process wrote in between, the profile has its run, and the live state
// is dropped.
#include "tools/load/source_reader.h"

#include <algorithm>
#include <map>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "tools/base/status.h"
#include "tools/base/text.h"
#include "tools/format/schema.h"
#include "tools/format/whole_run.h"
#include "tools/load/live_state.h"

namespace pathprof {
namespace {

// A file with at least this many runs, and this many bytes, gets the advice to merge it.
constexpr uint64_t kRunsWorthMerging = 20;
constexpr uint64_t kBytesWorthMerging = uint64_t{32} << 20;

absl::Status newerFormat(const proto::Header& header) {
  return absl::FailedPreconditionError(absl::StrFormat(
      "it was written by %s, and this is %s. Reading it needs format %d: use pathprof %s or later",
      describeWriter(header), describeReader(), header.major_version(),
      printable(header.writer_version())));
}

absl::Status checkReadable(const Origin& origin) {
  const proto::Header& header = *origin.header;
  if (header.major_version() > kMajorVersion) return newerFormat(header);
  for (const uint32_t type : header.required_packets()) {
    const auto* packet = proto::Packet::descriptor();
    if (packet->FindFieldByNumber(static_cast<int>(type)) != nullptr) continue;
    const std::string name =
        CarriedSchema(origin.schema).fieldName(packet->full_name(), static_cast<int>(type));
    return absl::FailedPreconditionError(absl::StrFormat(
        "its figures would be wrong without packet type %d%s, which %s does not know. It was "
        "written by %s: use that release or a later one",
        type, name.empty() ? "" : " (" + name + ")", describeReader(), describeWriter(header)));
  }
  return absl::OkStatus();
}

std::string describeOwner(const proto::Header& header) {
  if (header.program().empty()) return "";
  return absl::StrFormat(" (of %s, pid %d)", printable(header.program()), header.pid());
}

class SourceReader {
 public:
  SourceReader(const SourceVisitor& visitor, uint64_t& runs_numbered, Findings& findings)
      : visitor_(visitor), runs_numbered_(runs_numbered), findings_(findings) {}

  absl::Status read(const Source& source) {
    if (source.is_live) {
      const absl::StatusOr<std::string> run = readLiveState(source.input->path);
      if (!run.ok()) return within(source.name, run.status());
      if (absl::Status status = scanLive(source.name, *run); !status.ok()) return status;
      return within(source.name, checkSomeRunWasRead());
    }

    const std::vector<LiveRun> live = readLiveFiles(source);
    absl::Status status = scanProfile(source);
    if (absl::IsNotFound(status) && !live.empty()) status = absl::OkStatus();
    if (status.ok()) adviseOnSize(source);
    for (const LiveRun& run : live) {
      if (status.ok()) status = scanLive(run.name, run.bytes);
    }
    return status.ok() ? within(source.name, checkSomeRunWasRead()) : status;
  }

 private:
  struct LiveRun {
    std::string name;
    std::string bytes;
  };

  struct Process {
    uint64_t number = 0;
    uint32_t last_sequence = 0;
    uint32_t continuations = 0;  // Its runs that only went on with a large dump.
  };

  struct TornRun {
    uint64_t offset = 0;
    uint64_t wall_ns = 0;
  };

  std::vector<LiveRun> readLiveFiles(const Source& source) {
    std::vector<LiveRun> runs;
    for (const std::string& path : source.live) {
      absl::StatusOr<std::string> run = readLiveState(path);
      if (run.ok()) {
        runs.push_back({printable(path), *std::move(run)});
      } else if (!absl::IsNotFound(run.status())) {
        addDamage(printable(path), absl::StrCat("this live state was left out: ",
                                                printable(std::string(run.status().message()))));
      }
    }
    return runs;
  }

  absl::Status scanProfile(const Source& source) {
    const Input& input = *source.input;
    const absl::StatusOr<std::unique_ptr<ByteStream>> stream =
        input.bytes ? std::make_unique<ByteStream>(*input.bytes) : ByteStream::open(input.path);
    return within(source.name, stream.ok() ? scan(source.name, **stream) : stream.status());
  }

  absl::Status scanLive(const std::string& name, const std::string& bytes) {
    live_ = true;
    live_is_stale_ = false;
    ByteStream stream(bytes);
    return within(name, scan(name, stream));
  }

  absl::Status scan(const std::string& name, ByteStream& stream) {
    RunScanner scanner(stream);
    while (true) {
      const absl::StatusOr<std::optional<Segment>> next = scanner.next();
      if (!next.ok() || !next->has_value()) return next.status();
      const Segment& segment = **next;
      bytes_ += segment.size;
      if (segment.kind == Segment::Kind::kDamage) {
        takeDamage(name, segment);
      } else if (segment.kind == Segment::Kind::kPacketBetweenRuns) {
        takePacketBetweenRuns({name, &header_, schema_}, segment);
      } else if (absl::Status status = takeRun(name, segment); absl::IsDataLoss(status)) {
        addLoss(
            name, segment,
            absl::StrCat("an inconsistent run", describeOwner(header_), ": ", status.message()));
      } else if (!status.ok()) {
        return within(absl::StrCat("the run at offset ", segment.offset), status);
      }
    }
  }

  void takePacketBetweenRuns(const Origin& origin, const Segment& segment) {
    if (visitor_.segment) visitor_.segment(origin, segment);
    findings_.addUnknownPacket(origin, segment.packets.front());
  }

  void takeDamage(const std::string& name, const Segment& segment) {
    proto::Header header;
    if (!header.ParseFromString(segment.header)) header.Clear();
    if (visitor_.segment) visitor_.segment({name, nullptr, ""}, segment);

    // A newer major version may end its runs differently, and so look damaged.
    if (header.major_version() > kMajorVersion) newer_format_ = newerFormat(header);
    if (segment.size == 0) {
      looks_like_profile_ = true;
      addDamage(name, absl::StrFormat("%s, so whatever came after offset %d is lost",
                                      segment.problem, segment.offset));
      return;
    }
    looks_like_profile_ |= segment.was_run;
    torn_runs_[{header.process_id(), header.sequence()}] = {segment.offset, header.wall_ns()};
    addLoss(name, segment, segment.problem + describeOwner(header));
  }

  void addLoss(const std::string& name, const Segment& segment, const std::string& what) {
    addDamage(name, absl::StrFormat("left out %s at offset %d: %s", counted(segment.size, "byte"),
                                    segment.offset, what));
  }

  void addDamage(const std::string& name, const std::string& text) {
    if (first_damage_.empty()) first_damage_ = text;
    findings_.add(Notice::Kind::kDamage, absl::StrCat(name, ": ", text, "."));
  }

  absl::Status takeRun(const std::string& name, const Segment& segment) {
    looks_like_profile_ = true;
    WholeRun run{
        .origin = {}, .offset = segment.offset, .size = segment.size, .packets = segment.packets};
    header_.Clear();
    std::string_view schema;
    bool has_earlier_schema = false;
    for (const RawPacket& packet : run.packets) {
      if (packet.beside_packets) continue;
      if (packet.type() == proto::Packet::kSchemaFieldNumber) schema = packet.field.payload;
      if (packet.type() == proto::Packet::kPartFieldNumber) ++run.parts;
      has_earlier_schema |= packet.type() == proto::Packet::kEarlierModulesFieldNumber;
    }
    absl::Status parsed = parseHeader(run.packets[1]);
    std::string& writers_schema = schemas_[header_.writer_version()];
    if (!has_earlier_schema) writers_schema = schema;
    schema_ = writers_schema;
    run.origin = {name, &header_, schema_};
    if (visitor_.segment) visitor_.segment(run.origin, segment);

    if (!parsed.ok()) return parsed;
    if (absl::Status status = checkReadable(run.origin); !status.ok()) return status;
    if (!assignNumber(run)) return absl::OkStatus();

    for (const RawPacket& packet : run.packets) {
      if (!packet.known()) findings_.addUnknownPacket(run.origin, packet);
    }
    absl::Status status = visitor_.run ? visitor_.run(run) : absl::OkStatus();
    if (!status.ok()) return status;
    ++usable_runs_;
    adviseIfWrittenAgain(name);
    return absl::OkStatus();
  }

  absl::Status parseHeader(const RawPacket& second) {
    if (second.beside_packets || second.type() != proto::Packet::kHeaderFieldNumber) {
      return absl::DataLossError("it has no header");
    }
    return parsePacket(second, header_);
  }

  // A second attempt covers more time than the first, unlike a second copy.
  void adviseIfWrittenAgain(const std::string& name) {
    const auto torn = torn_runs_.extract({header_.process_id(), header_.sequence()});
    if (!torn || header_.process_id() == 0 || header_.wall_ns() <= torn.mapped().wall_ns) return;
    findings_.add(Notice::Kind::kAdvice,
                  absl::StrFormat("%s: the run at offset %d was written again, so its counts are "
                                  "not lost.",
                                  name, torn.mapped().offset));
  }

  // Returns false for live state that its process has since written.
  bool assignNumber(WholeRun& run) {
    run.dump = run.parts > 0 ? 0 : header_.sequence() + uint64_t{1};
    if (run.parts > 0 || header_.process_id() == 0) {
      run.number = runs_numbered_ + 1;
      runs_numbered_ += std::max<uint64_t>(run.parts, 1);
      return true;
    }
    const auto [entry, is_new] = processes_.try_emplace(header_.process_id());
    Process& process = entry->second;
    const bool seen_before = !is_new && header_.sequence() <= process.last_sequence;
    live_is_stale_ |= seen_before && live_;
    if (live_is_stale_) return false;

    // A file that was concatenated with itself has every process twice. A write that was seen
    // before therefore starts a new run.
    if (is_new || seen_before) {
      process = {.number = ++runs_numbered_};
    } else if (header_.wall_ns() == 0) {
      ++process.continuations;
    }
    // Earlier ones can be in another file.
    process.continuations =
        std::min(std::max(process.continuations, header_.continuations()), header_.sequence());
    run.dump -= process.continuations;
    process.last_sequence = header_.sequence();
    run.number = process.number;
    return true;
  }

  void adviseOnSize(const Source& source) {
    if (usable_runs_ < kRunsWorthMerging || bytes_ < kBytesWorthMerging) return;
    findings_.add(Notice::Kind::kAdvice,
                  absl::StrFormat("%s has grown to %d MiB. `pathprof-merge -o FILE FILE` makes it "
                                  "smaller and quicker to read.",
                                  source.name, bytes_ >> 20));
  }

  absl::Status checkSomeRunWasRead() const {
    if (usable_runs_ > 0) return absl::OkStatus();
    if (!newer_format_.ok()) return newer_format_;
    if (first_damage_.empty()) {
      return absl::DataLossError(
          "the file is empty. A program writes its profile when it ends or calls pathprof_dump(); "
          "run it with PATHPROF_LIVE=1 if it is killed before then");
    }
    if (bytes_ > 0 && !looks_like_profile_) {
      return absl::DataLossError(
          "this is not a pathprof profile: no run begins anywhere in it. Name the default.profpb "
          "that a program built with -fpass-plugin=libpathprof.so writes");
    }
    return absl::DataLossError(absl::StrCat("no whole run can be read: ", first_damage_,
                                            ". Copy the file afresh, or run the program again"));
  }

  const SourceVisitor& visitor_;
  uint64_t& runs_numbered_;
  Findings& findings_;

  proto::Header header_;  // Of the latest run, as is the schema.
  std::string_view schema_;
  std::map<std::string, std::string> schemas_;  // The latest of each writer.
  absl::flat_hash_map<uint64_t, Process> processes_;
  std::map<std::pair<uint64_t, uint32_t>, TornRun> torn_runs_;  // By process and sequence.
  bool live_ = false;
  bool live_is_stale_ = false;

  uint64_t bytes_ = 0;
  uint64_t usable_runs_ = 0;
  bool looks_like_profile_ = false;
  std::string first_damage_;
  absl::Status newer_format_;
};

}  // namespace

absl::Status readSource(const Source& source, const SourceVisitor& visitor, uint64_t& runs_numbered,
                        Findings& findings) {
  const google::protobuf::LogSilencer silencer;
  return SourceReader(visitor, runs_numbered, findings).read(source);
}

}  // namespace pathprof
