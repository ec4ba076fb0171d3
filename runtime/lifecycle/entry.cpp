// The runtime's one symbol, and the note by which libraries find it in the executable.
#include "runtime/abi/abi.h"
#include "runtime/lifecycle/fork.h"
#include "runtime/lifecycle/hooks.h"
#include "runtime/lifecycle/periodic.h"
#include "runtime/lifecycle/start.h"
#include "runtime/record/counters.h"
#include "runtime/record/events.h"
#include "runtime/record/light.h"
#include "runtime/record/threads.h"
#include "runtime/system/memory_functions.h"

namespace pathprof::rt {
namespace {

bool attachUnit(abi::Unit* unit, bool can_be_unloaded) {
  return startProcess() && registerUnit(unit, can_be_unloaded);
}

// A function's entry is where a new thread is first seen, and where one that was sent down the slow
// path gets its fast path back.
Thread* threadAtEntry() {
  noticeUnseenFork();
  Thread* thread = currentThread();
  if (thread != nullptr) this_thread.head = thread->head;
  return thread;
}

uintptr_t findCounters(abi::Unit* unit, uint64_t name_hash, uintptr_t self) {
  Thread* thread = threadAtEntry();
  if (thread == nullptr) return 0;
  learnAddress(self, name_hash, /*has_timers=*/false);
  const uintptr_t counters = countersOf(*thread, *unit);
  return counters != 0 ? pollAtEntry(*thread, *unit, counters) : 0;
}

abi::Node* enterFunction(abi::Unit* unit, const abi::Body* body, uintptr_t self, uintptr_t stack) {
  Thread* thread = threadAtEntry();
  abi::Node* node = thread != nullptr ? enter(*thread, *unit, *body, self, stack) : nullptr;
  return writeIfDue(), node;
}

template <auto kEvent, typename... Arguments>
void thenWriteIfDue(Arguments... arguments) {
  kEvent(arguments...);
  writeIfDue();
}

void callLibrary(abi::Site* site) {
  writeIfDueBeforeCall(*site);
  enterLibrary(site);
  writeIfDue();
}

abi::Site* callTarget(abi::Site* site, uintptr_t address) {
  abi::Site* found = enterTarget(site, address);
  return writeIfDue(), found;
}

void callLock(abi::LockSite* site, const void* lock, abi::LockUse use) {
  if (use != abi::LockUse::kRelease) writeIfDueBeforeLock();
  enterLock(site, lock, use);
}

uintptr_t lightEvent(uintptr_t unit_and_event, uintptr_t first, uintptr_t second, uintptr_t third) {
  const auto event = static_cast<abi::LightEvent>(unit_and_event & abi::kLightEventMask);
  auto& unit = *reinterpret_cast<abi::LightUnit*>(unit_and_event & ~abi::kLightEventMask);
  const bool is_asked = this_thread.head == &no_head;
  if (event != abi::LightEvent::kEnter) noticeUnseenFork();
  Thread* thread = event == abi::LightEvent::kEnter ? threadAtEntry() : currentThread();
  if (thread == nullptr) return abi::kTrips;
  if (event == abi::LightEvent::kWait) return writeIfDueBeforeWait(unit, first, second), 0;
  const uintptr_t burst = onLightEvent(*thread, unit, event, {first, second, third}, is_asked);
  return writeIfDue(unit), burst;
}

}  // namespace

extern "C" [[gnu::weak]] const abi::Runtime __pathprof_runtime = {
    .version = PATHPROF_ABI_VERSION,
    .attach = attachUnit,
    .start = startUnit,
    .find_counters = findCounters,
    .count_keyed = countKeyed,
    .enter = enterFunction,
    .enter_frame = thenWriteIfDue<enterFrame>,
    .leave_frame = thenWriteIfDue<leaveFrame>,
    .enter_library = callLibrary,
    .enter_target = callTarget,
    .enter_lock = callLock,
    .leave_library = thenWriteIfDue<leaveLibrary>,
    .land = land,
    .light = lightEvent,
    .hook = onHook,
};

}  // namespace pathprof::rt

asm(R"(
  .pushsection .note.pathprof, "a", @note
  .balign 4
  .long 9, 4, 1
  .asciz "pathprof"
  .balign 4
  .long __pathprof_runtime - .
  .popsection
)");
