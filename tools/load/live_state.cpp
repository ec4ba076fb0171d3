// The file is the runtime's own memory (runtime/abi/state.h). So this copies it, and lets the
// runtime's own encoder write the run that the process would have, with every pointer checked.
#include "tools/load/live_state.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <ctime>
#include <map>
#include <vector>

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>

#include "runtime/encode/heap_pages.h"
#include "runtime/encode/run_encoder.h"

namespace pathprof {
namespace {

constexpr uint64_t kLargestFile = uint64_t{16} << 30;

class LiveCopy {
 public:
  absl::Status read(int file) {
    struct stat status = {};
    if (fstat(file, &status) != 0) return absl::ErrnoToStatus(errno, "cannot read it");
    size_ = status.st_size;
    if (size_ > kLargestFile) return absl::OutOfRangeError("it is over 16 GiB");
    steps_left_ = size_;
    used_ = 0;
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

  // Null for what is outside the copy. A damaged list can be a cycle, so there is a limit too.
  template <typename T>
  T* at(T* pointer, uint64_t count = 1) {
    const auto address = reinterpret_cast<uintptr_t>(pointer);
    auto chunk = chunks_.upper_bound(address);
    if (chunk == chunks_.begin() || address % alignof(T) != 0 || count > steps_left_)
      return nullptr;
    std::vector<uint64_t>& words = (--chunk)->second;
    const uint64_t start = address - chunk->first, size = words.size() * sizeof(uint64_t);
    if (start > size || count > (size - start) / sizeof(T)) return nullptr;
    steps_left_ -= count;
    return reinterpret_cast<T*>(reinterpret_cast<char*>(words.data()) + start);
  }

  rt::Process* process() { return at(process_); }
  uint64_t used() const { return used_; }

 private:
  absl::Status copyChunk(int file, uint64_t offset, const rt::Chunk& head) {
    if (head.layout_version != rt::kLayoutVersion) {
      return absl::FailedPreconditionError(
          absl::StrCat("it has layout ", head.layout_version,
                       "; use the pathprof that the program was built with"));
    }
    if (head.size == 0 || head.size % rt::kChunkUnit != 0 || head.size > size_ - offset) {
      return absl::DataLossError(absl::StrCat("it is cut short or damaged at byte ", offset));
    }
    std::vector<uint64_t>& words = chunks_[reinterpret_cast<uintptr_t>(head.address)];
    words.resize(head.size / sizeof(uint64_t));
    if (pread(file, words.data(), head.size, offset) < 0) return absl::ErrnoToStatus(errno, "read");
    process_ = head.process;
    used_ += head.used;
    return absl::OkStatus();
  }

  std::map<uintptr_t, std::vector<uint64_t>> chunks_;
  rt::Process* process_ = nullptr;
  uint64_t size_ = 0;
  uint64_t used_ = 0;
  uint64_t steps_left_ = 0;
};

// A copy is whole if the process allocated nothing while it was made.
absl::Status readSteadily(int file, bool running, LiveCopy& copy) {
  constexpr int kAttempts = 8;
  absl::Status status = copy.read(file);
  for (int attempt = 1; running && attempt < kAttempts; attempt++) {
    const uint64_t used = copy.used();
    status = copy.read(file);
    if (status.ok() && copy.used() == used) break;
  }
  return status;
}

// Gives running threads their time since their last event, and returns the latest time seen.
uint64_t settle(LiveCopy& copy, rt::Process& process, bool running) {
  timespec clock = {};
  clock_gettime(CLOCK_MONOTONIC, &clock);
  const uint64_t now = clock.tv_sec * uint64_t{1000000000} + clock.tv_nsec;
  uint64_t latest = running ? now : 0;
  for (rt::Thread* thread = copy.at(process.threads); thread != nullptr;
       thread = copy.at(thread->next)) {
    latest = std::max(latest, thread->settled_ns);
    if (!running || thread->state != rt::ThreadState::kRunning) continue;
    abi::Record* frame = copy.at(thread->position);
    while (frame != nullptr && frame->clocked == 0) frame = copy.at(frame->parent);
    if (frame != nullptr) frame->figures[rt::kClockedNs] += rt::advance(thread->settled_ns, now);
  }
  return latest;
}

}  // namespace

absl::StatusOr<std::string> readLiveState(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return absl::ErrnoToStatus(errno, "cannot open it");
  const absl::Cleanup close_file = [&] { close(file); };
  const bool running = flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;

  LiveCopy copy;
  if (absl::Status status = readSteadily(file, running, copy); !status.ok()) return status;
  rt::Process* process = copy.process();
  if (process == nullptr) {
    return running || copy.used() == 0 ? absl::NotFoundError("it holds nothing yet")
                                       : absl::DataLossError("its first part is missing");
  }
  rt::Wire<rt::HeapPages> wire;
  const uint64_t until = settle(copy, *process, running);
  rt::RunEncoder(copy, *process, wire)
      .encode({running ? rt::EndingKind::kRunning : rt::EndingKind::kKilled, 0}, until);
  if (wire.failed()) return absl::ResourceExhaustedError("there is not enough memory to read it");
  return std::string(wire.data(), wire.size());
}

}  // namespace pathprof
