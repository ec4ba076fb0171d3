#include "tools/load/live_threads.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <utility>

#include <absl/strings/str_cat.h>

#include "runtime/abi/journal.h"

namespace pathprof {
namespace {

using abi::Record;

uint64_t since(uint64_t then, uint64_t now) { return now > then ? now - then : 0; }

bool isLibrary(const Record& record) {
  return record.kind == rt::RecordKind::kLibrary || record.kind == rt::RecordKind::kLibraryTarget;
}

// The file's name holds a random id, so it is enough, whatever folder the process sees it in.
bool hasMapped(uint32_t pid, const std::string& path) {
  std::error_code error;
  const std::string name = "/" + std::filesystem::canonical(path, error).filename().string();
  std::ifstream maps(absl::StrCat("/proc/", pid, "/maps"));
  for (std::string line; !error && std::getline(maps, line);) {
    if (line.ends_with(name)) return true;
  }
  return false;
}

class Settler {
 public:
  Settler(LiveCopy& copy, const rt::Process& process, uint64_t now_ns)
      : copy_(copy), process_(process), now_ns_(now_ns) {}

  // `cpu_ns` is what the thread has used since it last read its own CPU clock.
  void settle(const rt::Thread& thread, std::optional<uint64_t> cpu_ns) {
    rt::ThreadProfile* profile = copy_.at(thread.profile);
    if (profile == nullptr) return;
    profile->cpu_ns += cpu_ns.value_or(0);
    Record* owner = poolAround(thread.position);
    if (owner == nullptr) return;

    // Every event checks the tick, so the thread has been in one frame since the first that it
    // missed.
    const uint64_t ns = since(thread.settled_ns, now_ns_);
    const bool missed_tick = process_.tick_ns > 0 && ns / 2 > process_.tick_ns;
    Record* busy = missed_tick ? findBusy(*profile, *owner) : nullptr;
    Record& frame = busy != nullptr ? *busy : *owner;
    const uint64_t stalled_ns = busy != nullptr ? ns - process_.tick_ns : 0;
    addRareFigure(frame, rt::kStalledNs, stalled_ns);
    owner->figures[rt::kClockedNs] += ns - stalled_ns;
    noteOpenCalls(frame, stalled_ns);

    // With no clock, a library call is taken to wait and a loop to run.
    uint64_t waiting_ns = isLibrary(frame) ? ns : 0;
    if (cpu_ns) {
      waiting_ns = since(*cpu_ns, since(thread.cpu_read_ns, now_ns_));
    } else {
      profile->cpu_ns += ns - waiting_ns;
    }
    const uint64_t here_ns = std::min(waiting_ns, &frame == owner ? ns : stalled_ns);
    addRareFigure(frame, rt::kOffCpuNs, here_ns);
    addRareFigure(*owner, rt::kSharedOffCpuNs, waiting_ns - here_ns);

    if (rt::Journal* journal = copy_.at(thread.journal)) {
      // The encoder follows the process's pointers, and a frame has the one to its record.
      const abi::Frame* flags = copy_.at(frame.frame);
      journal->found_in = flags != nullptr ? flags->record : nullptr;
      journal->found_ns = now_ns_;
      journal->unnoted_off_cpu_ns += waiting_ns;
    }
  }

 private:
  // After a fork, the records that the child has not used are not written.
  bool isListed(const Record& record) const { return record.generation == process_.generation; }

  Record* poolAround(Record* position) {
    Record* record = copy_.at(position);
    while (record != nullptr && (record->clocked == 0 || !isListed(*record))) {
      record = copy_.at(record->parent);
    }
    return record;
  }

  bool isWithin(const Record* record, const Record& ancestor) {
    while (record != nullptr && record->depth > ancestor.depth) record = copy_.at(record->parent);
    return record == &ancestor;
  }

  // The frame that a function's or a library's own frame says is busy, or null.
  Record* busyWithin(Record& own) {
    const abi::Frame* flags = copy_.at(own.frame);
    if (flags == nullptr || flags->busy == 0) return nullptr;
    // As a number, since in a damaged file it can lie anywhere.
    const uintptr_t address =
        reinterpret_cast<uintptr_t>(own.frame) - (flags->busy - 1) * sizeof(abi::Frame);
    const abi::Frame* frame = copy_.at(reinterpret_cast<abi::Frame*>(address));
    Record* record = frame != nullptr ? copy_.at(frame->record) : nullptr;
    return record != nullptr ? record : &own;
  }

  // The callers of a busy frame can be busy too, so the deepest wins. One outside the pool is most
  // likely a suspended fiber's.
  Record* findBusy(const rt::ThreadProfile& profile, const Record& owner) {
    Record* best = nullptr;
    std::pair<bool, uint32_t> best_rank;
    for (Record* own = copy_.at(profile.records); own != nullptr; own = copy_.at(own->next)) {
      if (own->kind != rt::RecordKind::kFunction && !isLibrary(*own)) continue;
      Record* busy = busyWithin(*own);
      if (busy == nullptr) continue;
      if (!isListed(*busy)) busy = own;
      const std::pair rank(isWithin(busy, owner), busy->depth);
      if (best != nullptr && rank <= best_rank) continue;
      best = busy;
      best_rank = rank;
    }
    return best;
  }

  // The calls on the stack have lasted at least as long as the stall.
  void noteOpenCalls(Record& frame, uint64_t stalled_ns) {
    if (stalled_ns == 0) return;
    for (Record* open = &frame; open != nullptr; open = copy_.at(open->parent)) {
      const bool is_timed = open->clocked != 0 && open->entered_ns != 0;
      const uint64_t open_ns = is_timed ? since(open->entered_ns, now_ns_) : 0;
      open->longest_ns = std::max({open->longest_ns, open_ns, stalled_ns});
    }
  }

  void addRareFigure(Record& record, rt::Figure figure, uint64_t amount) {
    if (amount == 0) return;
    if (copy_.at(record.rare) == nullptr) record.rare = copy_.add<rt::RareFields>();
    rt::RareFields* rare = copy_.at(record.rare);
    if (rare != nullptr) rare->figures[figure - rt::kCommonFigures] += amount;
  }

  LiveCopy& copy_;
  const rt::Process& process_;
  uint64_t now_ns_;
};

}  // namespace

CpuClock cpuClockOf(uint32_t pid, const std::string& live_path) {
  return [pid, is_writer = hasMapped(pid, live_path)](uint32_t tid) -> std::optional<uint64_t> {
    if (!is_writer) return std::nullopt;
    std::ifstream statistics(absl::StrCat("/proc/", pid, "/task/", tid, "/schedstat"));
    uint64_t ns = 0;  // A kernel that keeps no statistics gives 0.
    return statistics >> ns && ns > 0 ? std::optional(ns) : std::nullopt;
  };
}

void settleLiveThreads(LiveCopy& copy, const rt::Process& process, uint64_t now_ns,
                       const CpuClock& cpu_clock) {
  Settler settler(copy, process, now_ns);
  for (const rt::Thread* thread = copy.at(process.threads); thread != nullptr;
       thread = copy.at(thread->next)) {
    if (thread->state != rt::ThreadState::kRunning) continue;
    std::optional<uint64_t> cpu_ns = cpu_clock(thread->tid);
    if (cpu_ns) cpu_ns = since(thread->cpu_ns, *cpu_ns);
    settler.settle(*thread, cpu_ns);
  }
}

}  // namespace pathprof
