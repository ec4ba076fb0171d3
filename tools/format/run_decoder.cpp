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
  ThreadCheck(const ModuleSet& modules, UnknownItems& unknowns)
      : modules_(modules), unknowns_(unknowns) {}

  absl::Status run(proto::Thread& thread) {
    if (!unknowns_.checkValue(thread.folding(), proto::Thread::Folding_IsValid)) {
      thread.set_folding(proto::Thread::BY_NAME);
    }
    checked_.reserve(thread.contexts_size());
    for (Context& context : *thread.mutable_contexts()) {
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

  const char* check(Context& context) {
    unknowns_.checkFields(context);
    if (checked_.empty()) {
      checked_.emplace_back();
      return context.kind() == Context::ROOT ? nullptr : "is missing its root";
    }
    if (context.kind() == Context::ROOT) return "is a second root";
    if (context.parent() >= checked_.size()) return "has a parent that is not earlier";
    const Checked parent = checked_[context.parent()];

    // A signal handler's context has the site of the last call before the signal, which can be in
    // another function. Such a site means nothing here, and is dropped.
    if (context.site() >= parent.slots) context.clear_site();
    if (context.kind() == Context::FRAME) return checkFrame(context, parent);

    if (!unknowns_.checkValue(context.kind(), Context::Kind_IsValid)) {
      context.set_target(absl::StrCat("[unknown kind of frame ", context.kind(), "]"));
      context.set_kind(Context::LIBRARY_TARGET);
    }
    context.clear_module();
    context.clear_body();
    context.clear_slot();
    checked_.push_back({parent.depth + 1, 0});
    return nullptr;
  }

  const char* checkFrame(const Context& context, Checked parent) {
    if (module_ == nullptr || module_->id != context.module()) {
      const auto found = modules_.find(context.module());
      if (found == modules_.end()) return "is in a module that is not in the run";
      module_ = found->second;
    }
    const auto& bodies = module_->description->bodies();
    if (context.body() >= static_cast<uint32_t>(bodies.size())) return "has a body out of range";
    const auto slots = static_cast<uint32_t>(bodies[static_cast<int>(context.body())].slots_size());
    if (context.slot() >= slots) return "has a slot out of range";
    const auto kind =
        bodies[static_cast<int>(context.body())].slots(static_cast<int>(context.slot())).kind();
    if (kind == proto::Slot::CALL || kind == proto::Slot::INDIRECT) return "is of no frame";
    checked_.push_back({parent.depth + 1, slots});
    return nullptr;
  }

  const ModuleSet& modules_;
  UnknownItems& unknowns_;
  const KnownModule* module_ = nullptr;  // The latest that was looked up.
  std::vector<Checked> checked_;
};

// An empty context is two bytes in the file and a hundred in memory, so parsing a run could exhaust
// memory. Its contexts are therefore counted before it is parsed.
absl::Status checkContextCount(const WholeRun& run) {
  if (run.size <= 2 * kMaxContextsPerRun) return absl::OkStatus();
  uint64_t contexts = 0;
  for (const RawPacket& packet : run.packets) {
    if (packet.type() != Packet::kThreadFieldNumber) continue;
    for (std::string_view rest = packet.field.payload; const auto field = takeField(rest);) {
      if (field->number == proto::Thread::kContextsFieldNumber && ++contexts > kMaxContextsPerRun) {
        return pastLimit(kMaxContextsPerRun, "calling contexts in a run");
      }
    }
  }
  return absl::OkStatus();
}

class RunDecoder {
 public:
  RunDecoder(const WholeRun& run, ModuleCache& cache, google::protobuf::Arena& arena)
      : run_(run), cache_(cache), arena_(arena) {}

  absl::StatusOr<DecodedRun> decode(Findings& findings) {
    if (absl::Status status = checkContextCount(run_); !status.ok()) return status;
    if (run_.parts == 0) {
      auto* summary = google::protobuf::Arena::CreateMessage<proto::Part>(&arena_);
      *summary = summarizeHeader(run_.header());
      decoded_.parts.emplace_back().summary = summary;
    }
    for (const RawPacket& packet : run_.packets) {
      unknowns_ = {};
      if (absl::Status status = take(packet); !status.ok()) {
        return within(absl::StrCat("in the packet at offset ", packet.offset), status);
      }
      findings.addUnknownItems(run_.origin, packet.offset, unknowns_);
    }
    return std::move(decoded_);
  }

 private:
  absl::Status take(const RawPacket& packet) {
    if (!packet.known()) {
      extras().unknown_packets.push_back(&packet);
      return absl::OkStatus();
    }
    switch (packet.type()) {
      case Packet::kHeaderFieldNumber:
        return parse<proto::Header>(packet, nullptr);
      case Packet::kModuleFieldNumber:
        return parse(packet, &RunDecoder::takeModule);
      case Packet::kCountsFieldNumber:
        return parse(packet, &RunDecoder::takeCounts);
      case Packet::kThreadFieldNumber:
        return parse(packet, &RunDecoder::takeThread);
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

  DecodedExtras& extras() {
    return decoded_.parts.empty() ? decoded_.extras : decoded_.parts.back().extras;
  }

  absl::Status takeModule(proto::Module& module) {
    const absl::StatusOr<const KnownModule*> known = cache_.intern(module, unknowns_);
    if (!known.ok()) return known.status();
    (run_.parts == 0 ? decoded_.parts.back().modules : merged_modules_)[module.id()] = *known;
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

  absl::Status takeThread(proto::Thread& thread) {
    if (decoded_.parts.empty()) return absl::DataLossError("a thread comes before any part");
    if (run_.parts == 0) thread.set_process_id(run_.header().process_id());
    decoded_.parts.back().threads.push_back(&thread);
    return ThreadCheck(decoded_.parts.back().modules, unknowns_).run(thread);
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
      const auto module = merged_modules_.find(id);
      if (module == merged_modules_.end()) return unknownModule(id);
      part.modules.insert(*module);
    }
    return absl::OkStatus();
  }

  const WholeRun& run_;
  ModuleCache& cache_;
  google::protobuf::Arena& arena_;
  ModuleSet merged_modules_;
  UnknownItems unknowns_;  // Of the current packet.
  DecodedRun decoded_;
};

}  // namespace

absl::StatusOr<DecodedRun> decodeRun(const WholeRun& run, ModuleCache& modules,
                                     google::protobuf::Arena& arena, Findings& findings) {
  return RunDecoder(run, modules, arena).decode(findings);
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
