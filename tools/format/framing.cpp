// Finds runs in a stream, holding only one in memory.
#include "tools/format/framing.h"

#include <libdeflate.h>

#include <algorithm>
#include <utility>

#include <absl/strings/str_cat.h>

#include "proto/profile.pb.h"
#include "tools/format/foreign.h"
#include "tools/format/limits.h"

namespace pathprof {
namespace {

// kMagicPacket is compared as bytes, and each of its two tags is that of field 1.
static_assert(proto::Profile::kPacketFieldNumber == 1 && proto::Packet::kMagicFieldNumber == 1);

constexpr uint32_t kPacketField = proto::Profile::kPacketFieldNumber;
constexpr size_t kSearchWindow = size_t{1} << 16;
constexpr const char* kCutShort = "a run that is cut short";
constexpr const char* kMalformed = "a run that is cut short or corrupt";

// Lists the fields of the packets in `bytes`, or fails if one is not a protobuf message.
bool splitPackets(std::string_view bytes, uint64_t offset, std::vector<RawPacket>& packets) {
  while (const std::optional<WireField> outer = takeField(bytes)) {
    const uint64_t end = offset + outer->bytes.size();
    if (outer->number != kPacketField || outer->type != WireType::kBytes) {
      packets.push_back({offset, end - offset, *outer, /*beside_packets=*/true});
    } else if (outer->payload.empty()) {
      packets.push_back({offset, end - offset, WireField{}});
    } else {
      for (std::string_view rest = outer->payload; !rest.empty();) {
        const std::optional<WireField> field = takeField(rest);
        if (!field) return false;
        if (packets.size() > kMaxPacketsPerRun) return true;
        packets.push_back({offset, end - rest.size() - offset, *field});
        offset += packets.back().size;
      }
    }
    offset = end;
  }
  return bytes.empty();
}

// The message in `packet`, if that is a whole packet of the given type.
std::optional<std::string_view> payloadOf(std::string_view packet, uint32_t type) {
  std::optional<WireField> field = takeField(packet);
  if (!field || field->number != kPacketField) return std::nullopt;
  packet = field->payload;
  field = takeField(packet);
  if (!field || field->number != type || field->type != WireType::kBytes) return std::nullopt;
  return field->payload;
}

bool checksumAgrees(std::string_view run, std::string_view trailer_bytes) {
  proto::Trailer trailer;
  return trailer.ParseFromArray(trailer_bytes.data(), static_cast<int>(trailer_bytes.size())) &&
         trailer.crc32() == libdeflate_crc32(0, run.data(), run.size());
}

}  // namespace

bool RawPacket::known() const {
  return !beside_packets &&
         proto::Packet::descriptor()->FindFieldByNumber(static_cast<int>(type())) != nullptr;
}

// Most files are one run, which then is not copied as the buffer grows.
RunScanner::RunScanner(ByteStream& stream) : stream_(stream) {
  constexpr uint64_t kMostReserved = uint64_t{16} << 20;
  buffer_.reserve(std::min(stream.fileSize(), kMostReserved));
}

// Up to `size` bytes, `from` bytes into the next segment. It invalidates earlier views.
std::string_view RunScanner::peek(uint64_t from, uint64_t size) {
  while (buffer_.size() - start_ < from + size) {
    if (start_ > buffer_.size() / 2) {
      buffer_.erase(0, start_);
      start_ = 0;
    }
    if (!stream_.readMore(buffer_)) break;
  }
  return std::string_view(buffer_).substr(std::min(start_ + from, buffer_.size()), size);
}

void RunScanner::consume(uint64_t size) {
  start_ += size;
  offset_ += size;
}

absl::StatusOr<RunScanner::Walk> RunScanner::walkRun() {
  uint64_t at = kMagicPacket.size();
  for (uint64_t packets = 1; packets <= kMaxPacketsPerRun; ++packets) {
    const std::string_view first = peek(at, kMaxFieldHeadSize);
    if (first.starts_with(kMagicPacket)) return Walk{packets, kCutShort};
    const std::optional<FieldHead> head = readFieldHead(first);
    if (!head) return Walk{packets, first.size() < kMaxFieldHeadSize ? kCutShort : kMalformed};
    if (at + head->size() > kMaxRunBytes) {
      return Walk{packets, "a run that is corrupt, or larger than the limit of 1 GiB"};
    }
    const std::string_view packet = peek(at, head->size());
    if (packet.size() < head->size()) return Walk{packets, kCutShort};

    if (const auto trailer = payloadOf(packet, proto::Packet::kTrailerFieldNumber)) {
      const bool whole = checksumAgrees(peek(0, at), *trailer);
      const uint64_t size = at + packet.size();
      if (!whole) return Walk{size, "a run whose checksum is wrong"};
      // The checksum does not cover the trailer. One that lacks its last byte, or whose length is
      // wrong, can reach into the next run and still parse.
      const bool overlaps =
          peek(at, size - at + kMagicPacket.size() - 1).find(kMagicPacket) != std::string::npos;
      return Walk{size, overlaps ? kMalformed : nullptr};
    }
    at += packet.size();
  }
  return pastLimit(kMaxPacketsPerRun, "packets in a run");
}

absl::StatusOr<Segment> RunScanner::takeRun() {
  absl::StatusOr<Walk> walk = walkRun();
  if (!walk.ok()) return walk.status();

  Segment segment;
  if (walk->problem == nullptr && splitPackets(peek(0, walk->size), offset_, segment.packets)) {
    if (segment.packets.size() > kMaxPacketsPerRun) {
      return pastLimit(kMaxPacketsPerRun, "packets in a run");
    }
    segment.offset = offset_;
    segment.size = walk->size;
    consume(walk->size);
    after_whole_run_ = true;
    return segment;
  }

  // A file can have many damaged runs that overlap, and walking each to the end of the file would
  // take quadratic time. So the work that is wasted on them has a limit.
  wasted_work_ += walk->size;
  if (wasted_work_ > 8 * (offset_ + buffer_.size() - start_) + (uint64_t{1} << 24)) {
    return absl::ResourceExhaustedError("its damaged runs overlap too much to be searched");
  }
  segment.packets.clear();
  segment.was_run = true;
  segment.problem = walk->problem != nullptr ? walk->problem : "a run with a malformed packet";
  segment.header =
      payloadOf(peek(kMagicPacket.size(), kSearchWindow), proto::Packet::kHeaderFieldNumber)
          .value_or("");
  return skipDamage(std::move(segment));
}

std::optional<Segment> RunScanner::takePacketBetweenRuns() {
  const std::optional<FieldHead> head = readFieldHead(peek(0, kMaxFieldHeadSize));
  if (!after_whole_run_ || !head || head->number != kPacketField || head->size() > kMaxRunBytes)
    return {};

  // A run that was torn within its magic can look like a packet that covers the next run's start.
  const std::string_view ahead = peek(0, head->size() + kMagicPacket.size() - 1);
  if (ahead.size() < head->size() || ahead.find(kMagicPacket) != std::string_view::npos) return {};

  Segment stray;
  if (!splitPackets(ahead.substr(0, head->size()), offset_, stray.packets) ||
      stray.packets.size() != 1 || stray.packets[0].known() || stray.packets[0].type() == 0) {
    return {};
  }
  stray.kind = Segment::Kind::kPacketBetweenRuns;
  stray.offset = offset_;
  stray.size = head->size();
  consume(stray.size);
  return stray;
}

absl::StatusOr<Segment> RunScanner::skipDamage(Segment damage) {
  if (++damaged_places_ > kMaxDamagedPlaces) return pastLimit(kMaxDamagedPlaces, "damaged places");
  after_whole_run_ = false;
  damage.kind = Segment::Kind::kDamage;
  damage.offset = offset_;
  consume(1);
  while (offset_ - damage.offset <= kMaxRunBytes) {
    const std::string_view window = peek(0, kSearchWindow);
    const size_t found = window.find(kMagicPacket);
    if (found != std::string_view::npos || window.size() < kSearchWindow) {
      consume(std::min(found, window.size()));
      damage.size = offset_ - damage.offset;
      return damage;
    }
    consume(window.size() - kMagicPacket.size());
  }
  return pastLimit(kMaxRunBytes, "bytes in a row that are no whole run");
}

absl::StatusOr<std::optional<Segment>> RunScanner::finish() {
  const absl::Status& status = stream_.status();
  if (std::exchange(finished_, true) || status.ok()) return std::nullopt;
  if (!absl::IsDataLoss(status)) return status;
  Segment damage;
  damage.kind = Segment::Kind::kDamage;
  damage.offset = offset_;
  damage.problem = absl::StrCat("the gzip data is damaged (", status.message(), ")");
  return damage;
}

absl::StatusOr<std::optional<Segment>> RunScanner::next() {
  const std::string_view first = peek(0, kMagicPacket.size());
  if (first.empty()) return finish();
  if (first == kMagicPacket) return takeRun();

  Segment damage;
  damage.was_run = kMagicPacket.starts_with(first);
  damage.problem = damage.was_run ? kCutShort : "data that belongs to no run";
  if (offset_ == 0) {
    if (const auto foreign = describeForeignFile(peek(0, kSearchWindow))) {
      return absl::InvalidArgumentError(*foreign);
    }
  }
  if (std::optional<Segment> stray = takePacketBetweenRuns()) return stray;
  return skipDamage(std::move(damage));
}

}  // namespace pathprof
