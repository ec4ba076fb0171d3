// Decides which sum a thread goes to, folding others on the way if it is one too many.
#include "tools/sum/thread_sum.h"

#include <optional>
#include <utility>

#include "tools/base/saturating.h"

namespace pathprof {
namespace {

constexpr size_t kMaxThreadsApart = 256;
constexpr size_t kMaxThreadNames = 1024;

}  // namespace

void ThreadSum::Sum::add(Sum other) {
  addTo(threads, other.threads);
  addTo(cpu_ns, other.cpu_ns);
  addTo(yardstick_ns, other.yardstick_ns);
  addTo(yardstick_instructions, other.yardstick_instructions);
  contexts.add(std::move(other.contexts));
}

bool ThreadSum::SameNameThreads::tooMany() const {
  size_t processes = 0;
  std::optional<uint64_t> previous;
  for (const auto& [identity, sum] : threads) {
    if (std::exchange(previous, identity.process_id) != identity.process_id) ++processes;
  }
  return processes > kMaxProcessesApart || threads.size() > kMaxThreadsApart;
}

void ThreadSum::SameNameThreads::fold() {
  if (std::exchange(folded, true)) return;
  for (auto& [identity, sum] : std::exchange(threads, {})) threads[{}].add(std::move(sum));
}

void ThreadSum::ThreadGroup::fold() {
  if (std::exchange(folded, true)) return;
  SameNameThreads all{.folded = true, .threads = {}};
  for (auto& [name, same_name] : std::exchange(names, {})) {
    for (auto& [identity, sum] : same_name.threads) all.threads[{}].add(std::move(sum));
  }
  names[""] = std::move(all);
}

ThreadSum::Sum& ThreadSum::ThreadGroup::find(const std::string& name, Identity identity,
                                             Folding folding) {
  if (folding == proto::Thread::ALL || (names.size() >= kMaxThreadNames && !names.contains(name)))
    fold();
  SameNameThreads& same_name = names[folded ? "" : name];
  if (folding == proto::Thread::BY_NAME) same_name.fold();
  if (!same_name.folded && same_name.threads.try_emplace(identity).second && same_name.tooMany()) {
    same_name.fold();
  }
  return same_name.threads[same_name.folded ? Identity{} : identity];
}

ThreadSum::Folding ThreadSum::ThreadGroup::foldingOf(const SameNameThreads& same_name) const {
  if (folded) return proto::Thread::ALL;
  return same_name.folded ? proto::Thread::BY_NAME : proto::Thread::APART;
}

void ThreadSum::add(const DecodedThread& decoded, uint64_t weight) {
  const proto::Thread& thread = *decoded.head;
  Sum& sum = groups_[thread.main() ? 0 : 1].find(thread.name(), {thread.process_id(), thread.tid()},
                                                 thread.folding());
  addTo(sum.threads, thread.threads());
  addTo(sum.cpu_ns, saturatingMultiply(thread.cpu_ns(), weight));
  addTo(sum.yardstick_ns, saturatingMultiply(thread.yardstick_ns(), weight));
  addTo(sum.yardstick_instructions, saturatingMultiply(thread.yardstick_instructions(), weight));
  sum.contexts.add(decoded.contexts, weight);
}

void ThreadSum::add(ThreadSum other) {
  for (size_t i = 0; i < groups_.size(); ++i) {
    for (auto& [name, same_name] : other.groups_[i].names) {
      for (auto& [identity, sum] : same_name.threads) {
        groups_[i].find(name, identity, other.groups_[i].foldingOf(same_name)).add(std::move(sum));
      }
    }
  }
}

void ThreadSum::forEach(const std::function<void(proto::Thread, const ContextSum&)>& visit) const {
  for (const ThreadGroup& group : groups_) {
    for (const auto& [name, same_name] : group.names) {
      for (const auto& [identity, sum] : same_name.threads) {
        proto::Thread head;
        head.set_name(name);
        head.set_tid(identity.tid);
        head.set_threads(sum.threads);
        head.set_main(&group == &groups_.front());
        head.set_cpu_ns(sum.cpu_ns);
        head.set_yardstick_ns(sum.yardstick_ns);
        head.set_yardstick_instructions(sum.yardstick_instructions);
        head.set_folding(group.foldingOf(same_name));
        head.set_process_id(identity.process_id);
        visit(std::move(head), sum.contexts);
      }
    }
  }
}

}  // namespace pathprof
