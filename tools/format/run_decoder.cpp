// Checks a run's counts and contexts against its modules.
#include "tools/format/run_decoder.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "tools/base/status.h"
#include "tools/format/limits.h"

namespace pathprof {
namespace {

using proto::Context;
using proto::Packet;

absl::Status unknownModule(uint64_t id) {
  return absl::DataLossError(absl::StrFormat("module %016x is not in the run", id));
}

absl::Status checkCounts(const proto::Counts& counts, const KnownModule& module,
                         UnknownItems& unknowns) {
  if (counts.gaps_size() != counts.values_size()) {
    return absl::DataLossError("counters and values differ in number");
  }
  uint64_t last = 0;
  for (const uint32_t gap : counts.gaps()) last += gap;
  if (!counts.gaps().empty() && last >= module.description->counters()) {
    return absl::DataLossError("a counter is out of range");
  }
  for (const proto::Counts::Keyed& keyed : counts.keyed()) {
    unknowns.checkFields(keyed);
    const auto table = module.paths_of_table.find(keyed.table());
    if (table != module.paths_of_table.end() && (keyed.key() == 0 || keyed.key() > table->second)) {
      return absl::DataLossError("a path number is out of range");
    }
  }
  return absl::OkStatus();
}

class ThreadCheck {
 public:
  ThreadCheck(const ModuleSet& modules, google::protobuf::Arena& arena, UnknownItems& unknowns)
      : modules_(modules), arena_(arena), unknowns_(unknowns) {}

  absl::Status run(std::span<ParsedContext> contexts) {
    checked_.reserve(contexts.size());
    for (ParsedContext& context : contexts) {
      if (const char* fault = check(context)) {
        return absl::DataLossError(absl::StrCat("context ", checked_.size(), " ", fault));
      }
      if (checked_.back().depth > kMaxCallDepth) return pastLimit(kMaxCallDepth, "nested calls");
    }
    return absl::OkStatus();
  }

 private:
  struct Checked {
    uint32_t depth = 0;
    uint32_t slots = 0;  // Of its body.
  };

  const char* check(ParsedContext& context) {
    if (checked_.empty()) {
      checked_.emplace_back();
      return context.kind == Context::ROOT ? nullptr : "is missing its root";
    }
    if (context.kind == Context::ROOT) return "is a second root";
    if (context.parent >= checked_.size()) return "has a parent that is not earlier";
    const Checked parent = checked_[context.parent];

    // A signal handler's context has the site of the last call before the signal, which can be in
    // another function. Such a site means nothing here, and is dropped.
    if (context.site >= parent.slots) context.site = 0;
    if (context.kind == Context::FRAME) return checkFrame(context, parent);

    if (!unknowns_.checkValue(context.kind, Context::Kind_IsValid)) {
      context.target = *google::protobuf::Arena::Create<std::string>(
          &arena_, absl::StrCat("[unknown kind of frame ", context.kind, "]"));
      context.kind = Context::LIBRARY_TARGET;
    }
    context.module = context.body = context.slot = 0;
    checked_.push_back({parent.depth + 1, 0});
    return nullptr;
  }

  const char* checkFrame(const ParsedContext& context, Checked parent) {
    if (module_ == nullptr || module_->id != context.module) {
      const auto found = modules_.find(context.module);
      if (found == modules_.end()) return "is in a module that is not in the run";
      module_ = found->second;
    }
    const std::vector<uint32_t>& first_slots = module_->first_slots;
    if (context.body >= first_slots.size() - 1) return "has a body out of range";
    const uint32_t slots = first_slots[context.body + 1] - first_slots[context.body];
    if (context.slot >= slots) return "has a slot out of range";
    if (!module_->slot_is_frame[first_slots[context.body] + context.slot]) return "is of no frame";
    checked_.push_back({parent.depth + 1, slots});
    return nullptr;
  }

  const ModuleSet& modules_;
  google::protobuf::Arena& arena_;
  UnknownItems& unknowns_;
  const KnownModule* module_ = nullptr;  // The latest that was looked up.
  std::vector<Checked> checked_;
};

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
      case Packet::kCountsFieldNumber:
        return parse(packet, &RunDecoder::takeCounts);
      case Packet::kThreadFieldNumber:
        return takeThread(packet);
      case Packet::kEndingFieldNumber:
        return parse(packet, &RunDecoder::takeEnding);
      case Packet::kTrailerFieldNumber:
        return parse<proto::Trailer>(packet, nullptr);
      case Packet::kNoteFieldNumber:
        return parse(packet, &RunDecoder::takeNote);
      case Packet::kPartFieldNumber:
        return parse(packet, &RunDecoder::takePart);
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

  DecodedExtras& extras() {
    return decoded_.parts.empty() ? decoded_.extras : decoded_.parts.back().extras;
  }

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
    if (decoded_.parts.empty()) return absl::DataLossError("counts come before any part");
    DecodedPart& part = decoded_.parts.back();
    const auto module = part.modules.find(counts.module());
    if (module == part.modules.end()) return unknownModule(counts.module());
    part.counts.push_back(&counts);
    return checkCounts(counts, *module->second, unknowns_);
  }

  absl::Status takeThread(const RawPacket& packet) {
    // An empty context is two bytes in the file and over a hundred in memory. So they are counted
    // before they are parsed.
    std::vector<std::string_view> encoded;
    auto* head = parseWithout<proto::Thread>(packet, proto::Thread::kContextsFieldNumber,
                                             [&](std::string_view context) {
                                               if (++contexts_ <= kMaxContextsPerRun)
                                                 encoded.push_back(context);
                                             });
    if (contexts_ > kMaxContextsPerRun) {
      return pastLimit(kMaxContextsPerRun, "calling contexts in a run");
    }
    if (head == nullptr) return malformedMessage();
    if (decoded_.parts.empty()) return absl::DataLossError("a thread comes before any part");
    if (run_.parts == 0) head->set_process_id(run_.header().process_id());
    if (!unknowns_.checkValue(head->folding(), proto::Thread::Folding_IsValid)) {
      head->set_folding(proto::Thread::BY_NAME);
    }

    DecodedPart& part = decoded_.parts.back();
    DecodedThread& thread = part.threads.emplace_back();
    thread.head = head;
    thread.contexts.reserve(encoded.size());
    for (const std::string_view context : encoded) {
      if (!parseContext(context, thread.contexts.emplace_back(), arena_, unknowns_)) {
        return malformedMessage();
      }
    }
    return ThreadCheck(part.modules, arena_, unknowns_).run(thread.contexts);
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
  summary.set_tick_ns(header.tick_ns());
  summary.set_clock_cost_ns(header.clock_cost_ns());
  return summary;
}

}  // namespace pathprof
