// Decides which sum a thread goes to, folding others on the way if it is one too many.
#include "tools/sum/thread_sum.h"

#include <optional>
#include <utility>

#include "tools/base/saturating.h"

namespace pathprof {
namespace {

constexpr size_t kMaxProcessesApart = 8;
constexpr size_t kMaxThreadsApart = 256;
constexpr size_t kMaxNames = 1024;

}  // namespace

void ThreadSum::Sum::add(Sum other) {
  addTo(threads, other.threads);
  addTo(cpu_ns, other.cpu_ns);
  contexts.add(std::move(other.contexts));
}

bool ThreadSum::Namesakes::tooMany() const {
  size_t processes = 0;
  std::optional<uint64_t> previous;
  for (const auto& [identity, sum] : threads) {
    if (std::exchange(previous, identity.process_id) != identity.process_id) ++processes;
  }
  return processes > kMaxProcessesApart || threads.size() > kMaxThreadsApart;
}

void ThreadSum::Namesakes::fold() {
  if (std::exchange(folded, true)) return;
  for (auto& [identity, sum] : std::exchange(threads, {})) threads[{}].add(std::move(sum));
}

void ThreadSum::Role::fold() {
  if (std::exchange(folded, true)) return;
  Namesakes all{.folded = true, .threads = {}};
  for (auto& [name, namesakes] : std::exchange(names, {})) {
    for (auto& [identity, sum] : namesakes.threads) all.threads[{}].add(std::move(sum));
  }
  names[""] = std::move(all);
}

ThreadSum::Sum& ThreadSum::Role::find(const std::string& name, Identity identity, Folding folding) {
  if (folding == proto::Thread::ALL || (names.size() >= kMaxNames && !names.contains(name))) fold();
  Namesakes& namesakes = names[folded ? "" : name];
  if (folding == proto::Thread::BY_NAME) namesakes.fold();
  if (!namesakes.folded && namesakes.threads.try_emplace(identity).second && namesakes.tooMany()) {
    namesakes.fold();
  }
  return namesakes.threads[namesakes.folded ? Identity{} : identity];
}

ThreadSum::Folding ThreadSum::Role::foldingOf(const Namesakes& namesakes) const {
  if (folded) return proto::Thread::ALL;
  return namesakes.folded ? proto::Thread::BY_NAME : proto::Thread::APART;
}

void ThreadSum::add(const proto::Thread& thread, uint64_t weight) {
  Sum& sum = roles_[thread.main() ? 0 : 1].find(thread.name(), {thread.process_id(), thread.tid()},
                                                thread.folding());
  addTo(sum.threads, thread.threads());
  addTo(sum.cpu_ns, saturatingMultiply(thread.cpu_ns(), weight));
  sum.contexts.add(thread, weight);
}

void ThreadSum::add(ThreadSum other) {
  for (size_t i = 0; i < roles_.size(); ++i) {
    for (auto& [name, namesakes] : other.roles_[i].names) {
      for (auto& [identity, sum] : namesakes.threads) {
        roles_[i].find(name, identity, other.roles_[i].foldingOf(namesakes)).add(std::move(sum));
      }
    }
  }
}

void ThreadSum::forEach(const std::function<void(proto::Thread, const ContextSum&)>& visit) const {
  for (const Role& role : roles_) {
    for (const auto& [name, namesakes] : role.names) {
      for (const auto& [identity, sum] : namesakes.threads) {
        proto::Thread head;
        head.set_name(name);
        head.set_tid(identity.tid);
        head.set_threads(sum.threads);
        head.set_main(&role == &roles_.front());
        head.set_cpu_ns(sum.cpu_ns);
        head.set_folding(role.foldingOf(namesakes));
        head.set_process_id(identity.process_id);
        visit(std::move(head), sum.contexts);
      }
    }
  }
}

}  // namespace pathprof
