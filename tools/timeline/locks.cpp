#include "tools/timeline/locks.h"

#include <algorithm>
#include <map>
#include <tuple>

#include <absl/strings/str_cat.h>

#include "tools/base/text.h"
#include "tools/model/names.h"
#include "tools/shape/system_frames.h"
#include "tools/sum/recording.h"
#include "tools/timeline/timeline.h"

namespace pathprof {
namespace {

using Wait = proto::LockWaits::Wait;

constexpr uint64_t kPageSize = 4096;

// By stack: whether any of its frames is one of the functions. With none given, all are.
std::vector<bool> stacksThrough(const Profile& profile, const std::vector<bool>& functions) {
  std::vector<bool> through(profile.stacks.nodes.size(), functions.empty());
  for (NodeId id = 1; id < through.size(); ++id) {
    const Node& node = profile.stacks.nodes[id];
    through[id] = through[node.parent] || functions[node.function];
  }
  return through;
}

// By stack: whether --focus and --ignore keep it.
std::vector<bool> chosenStacks(const Profile& profile) {
  std::vector<bool> chosen(profile.stacks.nodes.size(), true);
  for (const ShapeStep& step : profile.shape) {
    if (!step.leavesOut() || step.matches.empty()) continue;
    const std::vector<bool> through = stacksThrough(profile, step.matches);
    for (NodeId id = 0; id < chosen.size(); ++id) {
      chosen[id] = chosen[id] && through[id] == (step.kind == ShapeStep::Kind::kFocus);
    }
  }
  return chosen;
}

class LockTally {
 public:
  LockTally(const Profile& profile, const std::vector<bool>& matches)
      : profile_(profile),
        has_match_(stacksThrough(profile, matches)),
        is_chosen_(chosenStacks(profile)) {}

  void add(uint64_t process_id, const std::string& thread, const Wait& wait, const WaitSum& sum) {
    const std::vector<NodeId>& stacks = profile_.stack_of_frame;
    if (!is_chosen_[stacks[wait.frame()]]) return;
    if (!has_match_[stacks[wait.frame()]] && !has_match_[stacks[wait.releaser_frame()]]) return;
    Entry& entry = locks_[keyOf(process_id, wait.lock())];
    entry.lock.lock = wait.lock();
    entry.lock.is_read_write |= wait.kind() != Wait::MUTEX;
    entry.lock += sum;
    addToFrame(entry.waiters[wait.frame()], thread, sum);
    addToFrame(entry.releasers[wait.has_releaser_frame() ? wait.releaser_frame() : kNone],
               toUtf8(withoutCutCharacter(wait.releaser_name())), sum);
  }

  std::vector<ContendedLock> ranked() && {
    std::vector<ContendedLock> locks;
    for (auto& [key, entry] : locks_) {
      ContendedLock& lock = locks.emplace_back(std::move(entry.lock));
      lock.name = lockName(lock.lock);
      lock.releasers = byStack(entry.releasers);
      lock.waiters = byStack(entry.waiters);
    }
    std::ranges::sort(locks, [](const ContendedLock& a, const ContendedLock& b) {
      return std::tie(b.ns, a.name) < std::tie(a.ns, b.name);
    });
    return locks;
  }

 private:
  using ByFrame = std::map<uint32_t, StackWaits>;
  using Key = std::tuple<std::string, uint64_t, uint64_t, uint64_t>;

  struct Entry {
    ContendedLock lock;
    ByFrame releasers;
    ByFrame waiters;
  };

  // A variable is the same lock in every process, though it is loaded at another page. Its place
  // within that page tells it from a static variable of the same name.
  static Key keyOf(uint64_t process_id, const proto::LockWaits::Lock& lock) {
    if (!lock.symbol().empty())
      return {lock.symbol(), lock.offset(), lock.address() % kPageSize, 0};
    return {"", 0, lock.address(), lock.address() != 0 ? process_id : 0};
  }

  static void addToFrame(StackWaits& waits, const std::string& thread, const WaitSum& sum) {
    waits += sum;
    if (!thread.empty()) waits.threads.insert(thread);
  }

  std::vector<StackWaits> byStack(ByFrame& frames) const {
    std::map<std::pair<bool, std::vector<StackLine>>, StackWaits> stacks;
    for (auto& [frame, waits] : frames) {
      const bool known = frame != kNone;
      StackWaits& sum = stacks[{known, known ? callersOf(profile_, frame) : waits.stack}];
      sum += waits;
      sum.threads.merge(waits.threads);
    }
    std::vector<StackWaits> list;
    for (auto& [key, sum] : stacks) {
      std::tie(sum.known, sum.stack) = key;
      list.push_back(std::move(sum));
    }
    std::ranges::sort(list, [](const StackWaits& a, const StackWaits& b) {
      return std::tie(b.ns, a.stack) < std::tie(a.ns, b.stack);
    });
    return list;
  }

  const Profile& profile_;
  std::vector<bool> has_match_;  // These are by stack.
  std::vector<bool> is_chosen_;
  std::map<Key, Entry> locks_;
};

}  // namespace

WaitSum& WaitSum::operator+=(const WaitSum& more) {
  addTo(waits, more.waits);
  addTo(unfinished, more.unfinished);
  addTo(ns, more.ns);
  longest_ns = std::max(longest_ns, more.longest_ns);
  return *this;
}

std::vector<StackLine> callersOf(const Profile& profile, uint32_t frame) {
  const std::vector<Node>& nodes = profile.stacks.nodes;
  std::vector<StackLine> callers;
  for (NodeId id = profile.stack_of_frame[frame]; id != 0 && nodes[id].parent != 0;) {
    const SourceLine site = nodes[id].site;
    id = nodes[id].parent;
    callers.push_back({nodes[id].function, site});
  }
  for (const ShapeStep& step : profile.shape) {
    if (step.kind != ShapeStep::Kind::kHide) continue;
    std::erase_if(callers, [&](const StackLine& line) { return step.matches[line.function]; });
  }
  const auto is_system = [&](const StackLine& line) { return isSystem(profile, line.function); };
  if (!std::ranges::all_of(callers, is_system)) std::erase_if(callers, is_system);
  return callers;
}

std::string lockName(const proto::LockWaits::Lock& lock) {
  if (!lock.symbol().empty()) {
    const std::string name = demangle(toUtf8(lock.symbol()));
    return lock.offset() == 0 ? name : absl::StrCat(name, "+0x", absl::Hex(lock.offset()));
  }
  if (lock.address() == 0) return "other locks";
  return absl::StrCat("lock at 0x", absl::Hex(lock.address()));
}

std::string threadTitle(std::string_view name, uint32_t tid) {
  const std::string shown = name.empty() ? "unnamed" : toUtf8(withoutCutCharacter(name));
  return absl::StrCat(shown, " (", tid == 0 ? "several threads" : absl::StrCat(tid), ")");
}

bool watchedLocks(const Profile& profile) {
  const Recording& recording = *profile.recording;
  return hasTrace(profile) || !recording.clock_globs.empty() || !recording.lock_waits.empty();
}

std::vector<ContendedLock> rankLocks(const Profile& profile, const std::vector<bool>& matches) {
  LockTally tally(profile, matches);
  if (!profile.span) {
    for (const proto::LockWaits& thread : profile.recording->lock_waits) {
      const std::string name = toUtf8(withoutCutCharacter(thread.thread_name()));
      if (!isChosenThread(profile, name, thread.tid())) continue;
      for (const Wait& wait : thread.waits()) {
        tally.add(thread.process_id(), name, wait, {wait.waits(), 0, wait.ns(), wait.longest_ns()});
      }
    }
  }
  if (!hasTrace(profile)) return std::move(tally).ranked();
  const Timeline timeline = chosenTimeline(profile);
  for (const ThreadTimeline& thread : timeline.threads) {
    for (const TracedLockWait& each : thread.lock_waits) {
      if (each.ended && !profile.span) continue;
      const uint64_t ns = each.time.ns();
      tally.add(thread.process_id, thread.name, *each.wait, {1, each.ended ? 0u : 1u, ns, ns});
    }
  }
  return std::move(tally).ranked();
}

}  // namespace pathprof
