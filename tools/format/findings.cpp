// The wording of the reader's notices.
#include "tools/format/findings.h"

#include <algorithm>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/strip.h>

#include "tools/base/text.h"
#include "tools/format/schema.h"

namespace pathprof {
namespace {

constexpr uint64_t kMaxNoticesOfAKind = 20;

// A damaged file can have millions of unknown items, and to name one the schema must be loaded. So
// only the first few are named.
constexpr size_t kMaxNamedItems = 256;

}  // namespace

std::string describeWriter(const proto::Header& header) {
  return absl::StrFormat("pathprof %s (format %d.%d)", printable(header.writer_version()),
                         header.major_version(), header.minor_version());
}

std::string describeReader() {
  return absl::StrFormat("pathprof %s (format %d.%d)", PATHPROF_VERSION, kMajorVersion,
                         kMinorVersion);
}

Findings::Sighting& Findings::sighting(const UnknownItem& item, const Origin& origin,
                                       uint64_t offset) {
  const auto [entry, is_new] = unknown_.try_emplace(item);
  Sighting& seen = entry->second;
  if (!is_new) return seen;
  seen.file = origin.file;
  seen.offset = offset;
  seen.writer = describeWriter(*origin.header);
  if (unknown_.size() <= kMaxNamedItems) {
    const CarriedSchema schema(origin.schema);
    seen.name = item.kind == UnknownItem::Kind::kValue ? schema.valueName(item.scope, item.number)
                                                       : schema.fieldName(item.scope, item.number);
  }
  return seen;
}

void Findings::addUnknownPacket(const Origin& origin, const RawPacket& packet) {
  const UnknownItem item{
      packet.beside_packets ? UnknownItem::Kind::kField : UnknownItem::Kind::kPacket,
      containerOf(packet).full_name(), static_cast<int>(packet.type())};
  Sighting& seen = sighting(item, origin, packet.offset);
  ++seen.count;
  seen.bytes += packet.size;
}

void Findings::addUnknownItems(const Origin& origin, uint64_t offset,
                               const UnknownItems& unknowns) {
  for (const auto& [item, count] : unknowns.counts()) {
    sighting(item, origin, offset).count += count;
  }
}

void Findings::add(Notice::Kind kind, std::string text) {
  others_.push_back({kind, std::move(text)});
}

void Findings::absorb(Findings later) {
  unknown_.merge(later.unknown_);
  for (const auto& [item, seen] : later.unknown_) {
    unknown_[item].count += seen.count;
    unknown_[item].bytes += seen.bytes;
  }
  std::ranges::move(later.others_, std::back_inserter(others_));
}

bool Findings::any(Notice::Kind kind) const {
  if (kind == Notice::Kind::kUnknown) return !unknown_.empty();
  return std::ranges::find(others_, kind, &Notice::kind) != others_.end();
}

bool Findings::anyUnknownField() const {
  return std::ranges::any_of(
      unknown_, [](const auto& entry) { return entry.first.kind != UnknownItem::Kind::kPacket; });
}

std::string Findings::describe(const UnknownItem& item, const Sighting& seen) {
  const std::string name = seen.name.empty() ? "" : absl::StrCat(" (", seen.name, ")");
  const std::string versions =
      absl::StrCat("The writer was ", seen.writer, " and this is ", describeReader(), ".");
  if (item.kind == UnknownItem::Kind::kPacket) {
    return absl::StrFormat(
        "%s: unknown packet type %d%s: %s, %s, the first at offset %d. %s The rest was read; "
        "`pathprof-show --packets` prints what they hold.",
        seen.file, item.number, name, counted(seen.count, "packet"), counted(seen.bytes, "byte"),
        seen.offset, versions);
  }
  return absl::StrFormat(
      "%s: unknown %s %d%s of %s: met %s, first in the packet at offset %d. %s The rest was read.",
      seen.file, item.kind == UnknownItem::Kind::kField ? "field" : "value", item.number, name,
      absl::StripPrefix(item.scope, "pathprof.proto."), counted(seen.count, "time"), seen.offset,
      versions);
}

std::vector<Notice> Findings::notices() const {
  std::vector<Notice> notices;
  std::map<Notice::Kind, uint64_t> counts;
  for (const auto& [item, seen] : unknown_) {
    if (++counts[Notice::Kind::kUnknown] > kMaxNoticesOfAKind) continue;
    notices.push_back({Notice::Kind::kUnknown, describe(item, seen)});
  }
  for (const Notice& notice : others_) {
    if (++counts[notice.kind] <= kMaxNoticesOfAKind) notices.push_back(notice);
  }
  for (const auto& [kind, count] : counts) {
    if (count <= kMaxNoticesOfAKind) continue;
    const char* noun = kind == Notice::Kind::kUnknown  ? "more unknown type"
                       : kind == Notice::Kind::kDamage ? "more damaged place"
                                                       : "more note";
    notices.push_back(
        {kind, absl::StrCat("Not listed: ", counted(count - kMaxNoticesOfAKind, noun), ".")});
  }
  return notices;
}

absl::Status Findings::strictStatus() const {
  std::string reasons;
  for (const Notice& notice : notices()) {
    if (notice.kind == Notice::Kind::kUnknown || notice.kind == Notice::Kind::kDamage) {
      absl::StrAppend(&reasons, notice.text, " ");
    }
  }
  if (reasons.empty()) return absl::OkStatus();
  return absl::FailedPreconditionError(reasons + "With --strict, that is an error");
}

}  // namespace pathprof
