// The file is the runtime's own memory (runtime/abi/state.h). So this copies it, and lets the
// runtime's own encoder write the run that the process would have, with every pointer checked.
#include "tools/load/live_state.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

#include <absl/cleanup/cleanup.h>

#include "runtime/encode/heap_output.h"
#include "runtime/encode/run_encoder.h"
#include "tools/load/live_copy.h"
#include "tools/load/live_layout_1.h"
#include "tools/load/live_threads.h"

namespace pathprof {
namespace {

uint64_t monotonicNs() {
  timespec clock = {};
  clock_gettime(CLOCK_MONOTONIC, &clock);
  return clock.tv_sec * uint64_t{1000000000} + clock.tv_nsec;
}

// A copy is whole if the process allocated nothing while it was made. `began_ns` is from before the
// copy, so that a thread does not seem to have been still for as long as copying took.
absl::Status readSteadily(int file, bool running, LiveCopy& copy, uint64_t& began_ns) {
  constexpr int kAttempts = 8;
  absl::Status status = copy.read(file);
  for (int attempt = 1; running && attempt < kAttempts; attempt++) {
    const uint64_t used = copy.used();
    began_ns = monotonicNs();
    status = copy.read(file);
    if (status.ok() && copy.used() == used) break;
  }
  return status;
}

// As encodeLayout1, for today's layout.
std::optional<std::string> encodeCurrentLayout(LiveCopy& copy, const CpuClocks& cpu_clocks,
                                               rt::Ending ending, uint64_t now_ns,
                                               rt::Run<rt::HeapPages>& run) {
  rt::Process* process = copy.at(static_cast<rt::Process*>(copy.process()));
  if (process == nullptr) return std::nullopt;
  if (ending.kind == rt::EndingKind::kRunning) {
    settleLiveThreads(copy, *process, now_ns, cpu_clocks(process->pid));
  }
  for (const rt::Thread* thread = copy.at(process->threads); thread != nullptr;
       thread = copy.at(thread->next)) {
    now_ns = std::max(now_ns, thread->settled_ns);
  }
  rt::HeapOutput output{*process};
  rt::RunEncoder(copy, *process, run, output).encode(ending, now_ns);
  return std::move(output.bytes);
}

}  // namespace

absl::StatusOr<std::string> readLiveState(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return absl::ErrnoToStatus(errno, "cannot open it");
  const absl::Cleanup close_file = [&] { close(file); };
  const bool running = flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;

  LiveCopy copy;
  uint64_t now_ns = 0;
  if (absl::Status status = readSteadily(file, running, copy, now_ns); !status.ok()) return status;
  return encodeLiveCopy(copy, running, now_ns, [&](uint32_t pid) { return cpuClockOf(pid, path); });
}

absl::StatusOr<std::string> encodeLiveCopy(LiveCopy& copy, bool running, uint64_t now_ns,
                                           const CpuClocks& cpu_clocks) {
  const rt::Ending ending{running ? rt::EndingKind::kRunning : rt::EndingKind::kKilled, 0};
  rt::Run<rt::HeapPages> run;
  std::optional<std::string> bytes =
      copy.layout() == 1 ? encodeLayout1(copy, ending, now_ns, run)
                         : encodeCurrentLayout(copy, cpu_clocks, ending, now_ns, run);
  if (!bytes) {
    return running || copy.used() == 0 ? absl::NotFoundError("it holds nothing yet")
                                       : absl::DataLossError("its first part is missing");
  }
  if (run.failed()) return absl::ResourceExhaustedError("there is not enough memory to read it");
  return *std::move(bytes);
}

}  // namespace pathprof
