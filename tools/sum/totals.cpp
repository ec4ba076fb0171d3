// Adds decoded runs, and other totals, to totals.
#include "tools/sum/totals.h"

#include <algorithm>
#include <utility>

#include "tools/base/saturating.h"
#include "tools/sum/summary_sum.h"

namespace pathprof {
namespace {

PartSum& sumFor(Totals& totals, const DecodedPart& part) {
  std::vector<uint64_t> ids;
  for (const auto& [id, module] : part.modules) ids.push_back(id);
  const auto [entry, is_new] = totals.parts.try_emplace(std::move(ids));
  if (is_new) entry->second.modules = part.modules;
  return entry->second;
}

}  // namespace

void addUnknownPacket(Extras& extras, const RawPacket& packet) {
  std::string encoded;
  if (packet.beside_packets) {
    encoded = packet.field.bytes;
  } else {
    appendBytesField(encoded, proto::Profile::kPacketFieldNumber, packet.field.bytes);
  }
  ++extras.unknown_packets[encoded];
}

void addExtras(Extras& extras, const DecodedExtras& decoded) {
  for (const proto::Note* note : decoded.notes) {
    addTo(extras.notes[note->text()], saturatingAdd(note->repeats(), 1));
  }
  for (const RawPacket* packet : decoded.unknown_packets) addUnknownPacket(extras, *packet);
}

PartSum& addPart(Totals& totals, const DecodedPart& part, uint64_t weight) {
  PartSum& sum = sumFor(totals, part);
  addSummary(sum.summary, *part.summary, weight);
  for (const proto::Counts* counts : part.counts) {
    const proto::Description& unit = *part.modules.at(counts->module())->description;
    sum.counts[counts->module()].add(*counts, weight,
                                     unit.has_estimates() ? &unit.estimates() : nullptr);
  }
  for (const DecodedThread& thread : part.threads) sum.threads.add(thread, weight);
  for (const proto::SharedObject* object : part.objects) sum.objects.add(*object);
  sum.timings.add(part.timings, weight);
  addExtras(sum.extras, part.extras);
  return sum;
}

void addIdentity(Totals& totals, const DecodedPart& part) {
  addSummary(sumFor(totals, part).summary, *part.summary, /*weight=*/0);
}

void addWriterSchema(Totals& totals, const Origin& origin) {
  totals.writer_schema = std::max<std::optional<WriterSchema>>(
      totals.writer_schema,
      WriterSchema{origin.header->minor_version(), origin.header->writer_version(),
                   std::string(origin.schema)});
}

void Extras::add(const Extras& other) {
  for (const auto& [text, count] : other.notes) addTo(notes[text], count);
  for (const auto& [packet, count] : other.unknown_packets) unknown_packets[packet] += count;
}

void PartSum::add(PartSum other) {
  addSummary(summary, other.summary);
  modules.merge(other.modules);
  for (auto& [id, sum] : other.counts) counts[id].add(std::move(sum));
  threads.add(std::move(other.threads));
  objects.add(other.objects);
  timings.add(std::move(other.timings));
  has_merged_runs |= other.has_merged_runs;
  extras.add(other.extras);
}

Extras PartSum::allExtras() const {
  Extras all = extras;
  if (timings.tracesLeftOut() > 0) addTo(all.notes[kTraceLeftOut], timings.tracesLeftOut());
  return all;
}

void Totals::add(Totals other) {
  for (auto& [ids, part] : other.parts) parts[ids].add(std::move(part));
  extras.add(other.extras);
  writer_schema = std::max(writer_schema, other.writer_schema);
}

}  // namespace pathprof
