#include "tools/load/live_copy.h"

#include <sys/stat.h>
#include <unistd.h>

#include <absl/strings/str_cat.h>

namespace pathprof {
namespace {

constexpr uint64_t kLargestFile = uint64_t{16} << 30;

// No process has memory here.
constexpr uintptr_t kFirstAddedAddress = uintptr_t{1} << 63;

// A chunk at 0 would give every list an item at its end.
bool couldBeMapped(const void* start) {
  const auto address = reinterpret_cast<uintptr_t>(start);
  return address != 0 && address < kFirstAddedAddress && address % rt::kChunkUnit == 0;
}

}  // namespace

absl::Status LiveCopy::read(int file) {
  struct stat status = {};
  if (fstat(file, &status) != 0) return absl::ErrnoToStatus(errno, "cannot read it");
  size_ = status.st_size;
  if (size_ > kLargestFile) return absl::OutOfRangeError("it is over 16 GiB");
  steps_left_ = size_;
  used_ = layout_ = 0;
  chunks_.clear();
  // A process can die between claiming a chunk's place and filling it.
  for (uint64_t offset = 0; offset < size_;) {
    rt::Chunk head = {};
    if (pread(file, &head, sizeof head, offset) < 0) return absl::ErrnoToStatus(errno, "read");
    if (head.magic != rt::kChunkMagic) {
      if (offset == 0 && head.magic != 0) return absl::DataLossError("its start is damaged");
      offset += rt::kChunkUnit;
      continue;
    }
    if (absl::Status copied = copyChunk(file, offset, head); !copied.ok()) return copied;
    offset += head.size;
  }
  return absl::OkStatus();
}

absl::Status LiveCopy::copyChunk(int file, uint64_t offset, const rt::Chunk& head) {
  if (head.layout_version == 0 || head.layout_version > rt::kLayoutVersion) {
    return absl::FailedPreconditionError(
        absl::StrCat("it has layout ", head.layout_version,
                     "; use the pathprof that the program was built with"));
  }
  if (layout_ == 0) layout_ = head.layout_version;
  if (head.layout_version != layout_ || head.size == 0 || head.size % rt::kChunkUnit != 0 ||
      !couldBeMapped(head.address) || head.size > size_ - offset) {
    return absl::DataLossError(absl::StrCat("it is cut short or damaged at byte ", offset));
  }
  std::vector<uint64_t>& words = chunks_[reinterpret_cast<uintptr_t>(head.address)];
  words.resize(head.size / sizeof(uint64_t));
  if (pread(file, words.data(), head.size, offset) < 0) return absl::ErrnoToStatus(errno, "read");
  process_ = head.process;
  used_ += head.used;
  return absl::OkStatus();
}

uintptr_t LiveCopy::addChunk(size_t size) {
  const size_t words = (size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
  const uintptr_t address = kFirstAddedAddress + added_;
  added_ += words * sizeof(uint64_t);
  return chunks_.try_emplace(address, words).second ? address : 0;
}

}  // namespace pathprof
