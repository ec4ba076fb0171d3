#include "tools/sum/lock_sum.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "tools/base/saturating.h"
#include "tools/sum/thread_sum.h"

namespace pathprof {

using proto::LockWaits;

void LockSum::addFoldedOrApart(const LockWaits& waits, uint64_t weight) {
  auto& sums =
      waits_[folded_ ? Waiter{.name = waits.thread_name()}
                     : Waiter{waits.process_id(), waits.pid(), waits.tid(), waits.thread_name()}];
  for (const LockWaits::Wait& wait : waits.waits()) {
    LockWaits::Wait key = wait;
    key.clear_waits();
    key.clear_ns();
    key.clear_longest_ns();
    key.mutable_lock()->set_address(folded_ ? 0 : wait.lock().address());
    if (folded_) key.clear_releaser_tid();
    LockWaits::Wait& sum = sums.try_emplace(key.SerializeAsString(), key).first->second;
    sum.set_waits(saturatingAdd(sum.waits(), saturatingMultiply(wait.waits(), weight)));
    sum.set_ns(saturatingAdd(sum.ns(), saturatingMultiply(wait.ns(), weight)));
    sum.set_longest_ns(std::max(sum.longest_ns(), wait.longest_ns()));
  }
}

void LockSum::add(const LockWaits& waits, uint64_t weight) {
  if (!folded_) processes_.insert(waits.process_id());
  if (!folded_ && (waits.process_id() == 0 || processes_.size() > kMaxProcessesApart)) {
    const LockSum apart = std::exchange(*this, {});
    folded_ = true;
    apart.forEach([&](const LockWaits& earlier) { addFoldedOrApart(earlier, 1); });
  }
  addFoldedOrApart(waits, weight);
}

void LockSum::forEach(const std::function<void(LockWaits)>& visit) const {
  for (const auto& [waiter, sums] : waits_) {
    LockWaits waits;
    waits.set_process_id(waiter.process_id);
    waits.set_pid(waiter.pid);
    waits.set_tid(waiter.tid);
    waits.set_thread_name(waiter.name);
    for (const auto& [key, wait] : sums) *waits.add_waits() = wait;
    visit(std::move(waits));
  }
}

void sortByFrames(LockWaits& waits) {
  const auto rank = [](const LockWaits::Wait* wait) {
    return std::tuple(wait->frame(), wait->has_releaser_frame(), wait->releaser_frame(),
                      wait->lock().address(), std::string_view(wait->lock().symbol()),
                      wait->lock().offset(), wait->kind(), wait->releaser_tid(),
                      std::string_view(wait->releaser_name()));
  };
  std::sort(waits.mutable_waits()->pointer_begin(), waits.mutable_waits()->pointer_end(),
            [&](const auto* a, const auto* b) { return rank(a) < rank(b); });
}

}  // namespace pathprof
