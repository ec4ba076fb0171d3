// From a Module packet to a description that can be trusted.
#include "tools/format/module_cache.h"

#include <zstd.h>

#include <algorithm>
#include <bit>

#include <absl/strings/str_cat.h>

#include "tools/format/description_check.h"
#include "tools/format/limits.h"

namespace pathprof {
namespace {

absl::StatusOr<std::string> unpack(std::string_view packed) {
  const uint64_t size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size == ZSTD_CONTENTSIZE_ERROR || size == ZSTD_CONTENTSIZE_UNKNOWN) {
    return absl::DataLossError("the description is not a zstd frame that states its size");
  }
  if (size > kMaxDescriptionBytes) return pastLimit(kMaxDescriptionBytes, "bytes in a description");

  std::string bytes(size, '\0');
  const size_t result = ZSTD_decompress(bytes.data(), size, packed.data(), packed.size());
  if (ZSTD_isError(result) != 0) {
    return absl::DataLossError(
        absl::StrCat("the description does not unpack: ", ZSTD_getErrorName(result)));
  }
  return bytes;
}

absl::StatusOr<std::unique_ptr<KnownModule>> decode(uint64_t id, std::string_view packed,
                                                    UnknownItems& unknowns) {
  const absl::StatusOr<std::string> bytes = unpack(packed);
  if (!bytes.ok()) return bytes.status();

  google::protobuf::ArenaOptions options;
  // Protobuf's arena keeps its destructors at the end of a block, and does not align that end. So a
  // block's size must be aligned already.
  options.max_block_size =
      std::clamp<size_t>(std::bit_floor(bytes->size()), options.max_block_size, 1 << 22);
  const auto arena = std::make_shared<google::protobuf::Arena>(options);
  auto* description = google::protobuf::Arena::CreateMessage<proto::Description>(arena.get());
  if (!description->ParseFromString(*bytes)) {
    return absl::DataLossError("the description is malformed");
  }
  if (absl::Status status = checkDescription(*description, unknowns); !status.ok()) return status;

  auto known = std::make_unique<KnownModule>();
  known->id = id;
  known->packed = packed;
  known->description = {arena, description};
  for (const proto::Function& function : description->functions()) {
    const proto::Graph& graph = function.graph();
    if (graph.has_table() && !known->paths_of_table.emplace(graph.table(), graph.paths()).second) {
      return absl::DataLossError("two functions share a table of paths");
    }
  }
  for (const proto::Body& body : description->bodies()) {
    for (const proto::Slot& slot : body.slots()) {
      known->slot_is_frame.push_back(slot.kind() != proto::Slot::CALL &&
                                     slot.kind() != proto::Slot::INDIRECT);
    }
    known->first_slots.push_back(known->slot_is_frame.size());
  }
  return known;
}

// Two releases of zstd can pack one description differently, so packed bytes that differ prove
// nothing.
bool sameDescription(std::string_view packed, std::string_view other) {
  return packed == other || unpack(packed) == unpack(other);
}

}  // namespace

absl::StatusOr<const KnownModule*> ModuleCache::intern(uint64_t id, std::string_view packed,
                                                       UnknownItems& unknowns) {
  std::unique_lock lock(mutex_);
  std::unique_ptr<KnownModule>& entry = modules_[id];
  if (entry == nullptr) {
    absl::StatusOr<std::unique_ptr<KnownModule>> decoded = decode(id, packed, unknowns);
    if (!decoded.ok()) return decoded.status();
    entry = *std::move(decoded);
  }
  const KnownModule* known = entry.get();
  lock.unlock();
  if (!sameDescription(known->packed, packed)) {
    return absl::DataLossError("another module has the same id");
  }
  return known;
}

}  // namespace pathprof
