// Equal totals must give equal bytes, however they were merged. So everything is written in sorted
// order, and nothing is written about the merge itself.
#include "tools/sum/merged_run.h"

#include <algorithm>

#include "tools/base/status.h"
#include "tools/format/limits.h"
#include "tools/format/run_writer.h"

namespace pathprof {
namespace {

using proto::Packet;

void writeExtras(const Extras& extras, RunWriter& writer) {
  for (const auto& [text, count] : extras.notes) {
    proto::Note note;
    note.set_text(text);
    note.set_repeats(count - 1);
    writer.add(Packet::kNoteFieldNumber, note);
  }
  for (const auto& [packet, count] : extras.unknown_packets) {
    for (uint64_t i = 0; i < count; ++i) writer.addEncoded(packet);
  }
}

void writeModules(const Totals& totals, RunWriter& writer) {
  ModuleSet modules;
  for (const auto& [ids, part] : totals.parts) {
    modules.insert(part.modules.begin(), part.modules.end());
  }
  for (const auto& [id, known] : modules) {
    proto::Module module;
    module.set_id(id);
    module.set_description(known->packed);
    writer.add(Packet::kModuleFieldNumber, module);
  }
}

bool hasEstimates(const Totals& totals) {
  return std::ranges::any_of(totals.parts, [](const auto& part) {
    return std::ranges::any_of(part.second.modules, [](const auto& module) {
      return module.second->description->has_estimates();
    });
  });
}

// Returns how many contexts it wrote.
uint64_t writePart(const PartSum& part, RunWriter& writer) {
  proto::Part summary = part.summary;
  for (const auto& [id, known] : part.modules) summary.add_modules(id);
  writer.add(Packet::kPartFieldNumber, summary);

  for (const auto& [id, sum] : part.counts) {
    if (sum.empty()) continue;
    proto::Counts counts;
    counts.set_module(id);
    sum.writeTo(counts);
    writer.add(Packet::kCountsFieldNumber, counts);
  }
  uint64_t written = 0;
  part.threads.forEach([&](proto::Thread thread, const ContextSum& contexts) {
    contexts.writeTo(*thread.mutable_contexts());
    written += thread.contexts_size();
    writer.add(Packet::kThreadFieldNumber, thread);
  });
  part.objects.writeTo(writer);
  written += part.timings.writeTo(writer);
  writeExtras(part.allExtras(), writer);
  return written;
}

}  // namespace

absl::StatusOr<std::string> writeMergedRun(const Totals& totals) {
  // Unknown packets are explained by their own writer's version and schema.
  const WriterSchema writer_schema =
      totals.writer_schema.value_or(WriterSchema{kMinorVersion, "", ownSchema()});
  proto::Header header;
  header.set_minor_version(writer_schema.minor_version);
  header.set_writer_version(writer_schema.writer_version);
  header.add_required_packets(Packet::kPartFieldNumber);
  if (hasEstimates(totals)) header.add_required_packets(Packet::kEstimatedFieldNumber);

  RunWriter writer(header);
  writer.add(Packet::kSchemaFieldNumber, writer_schema.schema);
  writeModules(totals, writer);
  writeExtras(totals.extras, writer);
  uint64_t contexts = 0;
  for (const auto& [ids, part] : totals.parts) contexts += writePart(part, writer);

  const uint64_t packets = writer.packets();
  std::string bytes = std::move(writer).finish();
  const char* context = "the merged profile could not be read back. Merge fewer programs at once";
  if (contexts > kMaxContextsPerRun) {
    return within(context, pastLimit(kMaxContextsPerRun, "calling contexts in a run"));
  }
  if (packets >= kMaxPacketsPerRun) {
    return within(context, pastLimit(kMaxPacketsPerRun, "packets in a run"));
  }
  if (bytes.size() > kMaxRunBytes)
    return within(context, pastLimit(kMaxRunBytes, "bytes in a run"));
  return bytes;
}

}  // namespace pathprof
