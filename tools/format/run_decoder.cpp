// Takes a run's modules first, and then each other packet, which is checked against them.
#include "tools/format/run_decoder.h"

#include <absl/strings/str_cat.h>

#include "tools/base/status.h"
#include "tools/format/limits.h"
#include "tools/format/timing_check.h"

namespace pathprof {
namespace {

using proto::Packet;

absl::Status malformedMessage() { return absl::DataLossError("a message is malformed"); }

class RunDecoder {
 public:
  RunDecoder(const WholeRun& run, ModuleCache& cache, ModuleSets& earlier,
             google::protobuf::Arena& arena, Findings& findings)
      : run_(run), cache_(cache), earlier_(earlier), arena_(arena), findings_(findings) {}

  absl::Status decodeModules() {
    absl::Status status = takeAll(/*modules=*/true);
    if (!status.ok() || run_.parts != 0 || has_earlier_modules_) return status;
    uint64_t sum_of_ids = 0;
    for (const auto& [id, module] : modules_) sum_of_ids += id;
    if (ModuleSet& kept = earlier_[sum_of_ids]; kept != modules_) kept = modules_;
    return absl::OkStatus();
  }

  absl::StatusOr<DecodedRun> decode() {
    if (absl::Status status = decodeModules(); !status.ok()) return status;
    if (run_.parts == 0) {
      auto* summary = google::protobuf::Arena::CreateMessage<proto::Part>(&arena_);
      *summary = summarizeHeader(run_.header());
      DecodedPart& part = decoded_.parts.emplace_back();
      part.summary = summary;
      part.modules = std::exchange(modules_, {});
    }
    if (absl::Status status = takeAll(/*modules=*/false); !status.ok()) return status;
    return std::move(decoded_);
  }

 private:
  static bool givesModules(const RawPacket& packet) {
    return !packet.beside_packets && (packet.type() == Packet::kModuleFieldNumber ||
                                      packet.type() == Packet::kEarlierModulesFieldNumber);
  }

  // Takes the packets that give modules, or else the others.
  absl::Status takeAll(bool modules) {
    for (const RawPacket& packet : run_.packets) {
      if (givesModules(packet) != modules) continue;
      unknowns_ = {};
      if (absl::Status status = take(packet); !status.ok()) {
        return within(absl::StrCat("in the packet at offset ", packet.offset), status);
      }
      findings_.addUnknownItems(run_.origin, packet.offset, unknowns_);
    }
    return absl::OkStatus();
  }

  absl::Status take(const RawPacket& packet) {
    if (!packet.known()) {
      extras().unknown_packets.push_back(&packet);
      return absl::OkStatus();
    }
    switch (packet.type()) {
      case Packet::kHeaderFieldNumber:
        return parse<proto::Header>(packet, nullptr);
      case Packet::kModuleFieldNumber:
        return takeModule(packet);
      case Packet::kEarlierModulesFieldNumber:
        return parse(packet, &RunDecoder::takeEarlierModules);
      case Packet::kEndingFieldNumber:
        return parse(packet, &RunDecoder::takeEnding);
      case Packet::kTrailerFieldNumber:
        return parse<proto::Trailer>(packet, nullptr);
      case Packet::kNoteFieldNumber:
        return parse(packet, &RunDecoder::takeNote);
      case Packet::kPartFieldNumber:
        return parse(packet, &RunDecoder::takePart);
      case Packet::kMagicFieldNumber:
      case Packet::kSchemaFieldNumber:
        return absl::OkStatus();
      default:
        return takeFigures(packet);
    }
  }

  absl::Status takeFigures(const RawPacket& packet) {
    if (decoded_.parts.empty()) return absl::DataLossError("figures come before any part");
    switch (packet.type()) {
      case Packet::kCountsFieldNumber:
        return parse(packet, &RunDecoder::takeCounts);
      case Packet::kThreadFieldNumber:
        return takeThread(packet);
      case Packet::kSharedObjectFieldNumber:
        return parse(packet, &RunDecoder::takeSharedObject);
      case Packet::kClockGlobFieldNumber:
        return parse(packet, &RunDecoder::takeClockGlob);
      case Packet::kLatencyFieldNumber:
        return takeTiming(packet, part().timings.latencies);
      case Packet::kTraceFieldNumber:
        return takeTiming(packet, part().timings.traces);
      case Packet::kLockWaitsFieldNumber:
        return takeTiming(packet, part().timings.lock_waits);
      default:
        return absl::OkStatus();
    }
  }

  template <typename Message>
  absl::Status parse(const RawPacket& packet, absl::Status (RunDecoder::*use)(Message&)) {
    auto* message = google::protobuf::Arena::CreateMessage<Message>(&arena_);
    if (absl::Status status = parsePacket(packet, *message); !status.ok()) return status;
    unknowns_.checkFields(*message);
    return use != nullptr ? (this->*use)(*message) : absl::OkStatus();
  }

  // Parses all but one large field, whose payloads go to `visit`. Null if that is malformed.
  template <typename Message, typename Visit>
  Message* parseWithout(const RawPacket& packet, uint32_t number, Visit visit) {
    if (packet.field.type != WireType::kBytes) return nullptr;
    const std::optional<std::string> rest = withoutField(packet.field.payload, number, visit);
    auto* message = google::protobuf::Arena::CreateMessage<Message>(&arena_);
    if (!rest || !message->ParseFromString(*rest)) return nullptr;
    unknowns_.checkFields(*message);
    return message;
  }

  DecodedPart& part() { return decoded_.parts.back(); }
  DecodedExtras& extras() { return decoded_.parts.empty() ? decoded_.extras : part().extras; }

  absl::Status takeModule(const RawPacket& packet) {
    std::string_view packed;
    const auto* module =
        parseWithout<proto::Module>(packet, proto::Module::kDescriptionFieldNumber,
                                    [&](std::string_view bytes) { packed = bytes; });
    if (module == nullptr) return malformedMessage();
    const absl::StatusOr<const KnownModule*> known = cache_.intern(module->id(), packed, unknowns_);
    if (!known.ok()) return known.status();
    modules_[module->id()] = *known;
    return absl::OkStatus();
  }

  absl::Status takeEarlierModules(proto::EarlierModules& wanted) {
    if (std::exchange(has_earlier_modules_, true)) {
      return absl::DataLossError("it names earlier modules twice");
    }
    const auto found = earlier_.find(wanted.sum_of_ids());
    if (found == earlier_.end()) {
      return absl::DataLossError(
          "the runs that describe its code are missing from the file, or damaged");
    }
    modules_.insert(found->second.begin(), found->second.end());
    return absl::OkStatus();
  }

  absl::Status takeCounts(proto::Counts& counts) {
    const auto module = part().modules.find(counts.module());
    if (module == part().modules.end()) return unknownModule(counts.module());
    part().counts.push_back(&counts);
    return checkCounts(counts, *module->second, unknowns_);
  }

  // Parses a message without its field `number`, whose contexts it checks and puts in `contexts`.
  template <typename Message>
  absl::StatusOr<Message*> parseWithContexts(const RawPacket& packet, uint32_t number,
                                             std::vector<ParsedContext>& contexts) {
    // An empty context is two bytes in the file and over a hundred in memory. So they are counted
    // before they are parsed.
    std::vector<std::string_view> encoded;
    auto* message = parseWithout<Message>(packet, number, [&](std::string_view context) {
      if (++contexts_ <= kMaxContextsPerRun) encoded.push_back(context);
    });
    if (contexts_ > kMaxContextsPerRun) {
      return pastLimit(kMaxContextsPerRun, "calling contexts in a run");
    }
    if (message == nullptr) return malformedMessage();
    contexts.reserve(encoded.size());
    for (const std::string_view context : encoded) {
      if (!parseContext(context, contexts.emplace_back(), arena_, unknowns_)) {
        return malformedMessage();
      }
    }
    absl::Status status = checkContexts(contexts, part().modules, arena_, unknowns_);
    if (!status.ok()) return status;
    return message;
  }

  absl::Status takeThread(const RawPacket& packet) {
    DecodedThread& thread = part().threads.emplace_back();
    const absl::StatusOr<proto::Thread*> parsed = parseWithContexts<proto::Thread>(
        packet, proto::Thread::kContextsFieldNumber, thread.contexts);
    if (!parsed.ok()) return parsed.status();
    proto::Thread& head = **parsed;
    thread.head = &head;
    if (run_.parts == 0) head.set_process_id(run_.header().process_id());
    if (!unknowns_.checkValue(head.folding(), proto::Thread::Folding_IsValid)) {
      head.set_folding(proto::Thread::BY_NAME);
    }
    return absl::OkStatus();
  }

  template <typename Message>
  absl::Status takeTiming(const RawPacket& packet, std::vector<WithFrames<Message>>& list) {
    WithFrames<Message>& timing = list.emplace_back();
    const absl::StatusOr<Message*> message =
        parseWithContexts<Message>(packet, Message::kFramesFieldNumber, timing.frames);
    if (!message.ok()) return message.status();
    timing.message = *message;
    if (timing.frames.empty()) timing.frames.emplace_back().kind = proto::Context::ROOT;
    for (ContextFigures& figures : timing.frames) figures = {};
    return checkTiming(**message, {part().modules, run_.header(), timing.frames.size(), unknowns_});
  }

  absl::Status takeClockGlob(proto::ClockGlob& glob) {
    for (const proto::ClockGlob::Miss& miss : glob.misses()) {
      unknowns_.checkFields(miss);
      unknowns_.checkValue(miss.reason(), proto::ClockGlob::Miss::Reason_IsValid);
    }
    part().timings.globs.push_back(&glob);
    return absl::OkStatus();
  }

  absl::Status takeSharedObject(proto::SharedObject& object) {
    for (const uint64_t id : object.modules()) {
      if (!part().modules.contains(id)) return unknownModule(id);
    }
    part().objects.push_back(&object);
    return absl::OkStatus();
  }

  absl::Status takeEnding(proto::Ending& ending) {
    unknowns_.checkValue(ending.kind(), proto::Ending::Kind_IsValid);
    decoded_.ending = ending;
    return absl::OkStatus();
  }

  absl::Status takeNote(proto::Note& note) {
    extras().notes.push_back(&note);
    return absl::OkStatus();
  }

  absl::Status takePart(proto::Part& summary) {
    unknowns_.checkFields(summary.programs());
    unknowns_.checkFields(summary.hosts());
    for (const proto::Part::Endings& endings : summary.endings()) {
      unknowns_.checkFields(endings);
      unknowns_.checkFields(endings.ending());
      unknowns_.checkValue(endings.ending().kind(), proto::Ending::Kind_IsValid);
    }
    DecodedPart& part = decoded_.parts.emplace_back();
    part.summary = &summary;
    for (const uint64_t id : summary.modules()) {
      const auto module = modules_.find(id);
      if (module == modules_.end()) return unknownModule(id);
      part.modules.insert(*module);
    }
    return absl::OkStatus();
  }

  const WholeRun& run_;
  ModuleCache& cache_;
  ModuleSets& earlier_;
  google::protobuf::Arena& arena_;
  Findings& findings_;
  ModuleSet modules_;  // In a merged run, those of all its Parts.
  bool has_earlier_modules_ = false;
  uint64_t contexts_ = 0;
  UnknownItems unknowns_;  // Of the current packet.
  DecodedRun decoded_;
};

}  // namespace

absl::StatusOr<DecodedRun> decodeRun(const WholeRun& run, ModuleCache& modules, ModuleSets& earlier,
                                     google::protobuf::Arena& arena, Findings& findings) {
  return RunDecoder(run, modules, earlier, arena, findings).decode();
}

void keepModules(const WholeRun& run, ModuleCache& modules, ModuleSets& earlier,
                 Findings& findings) {
  google::protobuf::Arena arena;
  RunDecoder(run, modules, earlier, arena, findings).decodeModules().IgnoreError();
}

proto::Part summarizeHeader(const proto::Header& header) {
  proto::Part summary;
  summary.set_program(header.program());
  *summary.mutable_arguments() = header.arguments();
  summary.mutable_programs()->add_names(header.program());
  if (!header.host().empty()) summary.mutable_hosts()->add_names(header.host());
  summary.set_first_start_unix_ns(header.start_unix_ns());
  summary.set_last_start_unix_ns(header.start_unix_ns());
  summary.set_wall_ns(header.wall_ns());
  summary.set_begin_unix_ns(header.end_unix_ns() -
                            std::min(header.wall_ns(), header.end_unix_ns()));
  summary.set_end_unix_ns(header.end_unix_ns());
  summary.set_tick_ns(header.tick_ns());
  summary.set_clock_cost_ns(header.clock_cost_ns());
  return summary;
}

}  // namespace pathprof
