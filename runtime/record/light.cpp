#include "runtime/record/light.h"

#include "runtime/record/bursts.h"
#include "runtime/record/charging.h"
#include "runtime/record/clocking.h"
#include "runtime/record/counters.h"
#include "runtime/record/stack_samples.h"
#include "runtime/record/this_thread.h"
#include "runtime/record/tree.h"
#include "runtime/system/own_stack.h"
#include "runtime/system/system.h"

namespace pathprof::rt {

// What a thread gets when it first runs code of this mode.
struct LightState {
  // The program's may have no room for a walk, and to map one for each would cost more than that.
  alignas(16) char stack[size_t{32} << 10];

  uint32_t sampler;  // The generation of the process, while a thread has `sample` in use.
  Bursts bursts;
  StackSample sample;
};
static_assert(sizeof(LightState) <= kLightStateSize);

namespace {

using abi::LightEvent;
using abi::Record;

// The window for tail calls follows a stack only up to this depth, or it would follow an endless
// chain of them.
constexpr unsigned kShallowStack = 64;

// While units are still being learnt, gates are opened at each tick and after this many bursts.
constexpr uint32_t kBurstsPerOpening = 64;

[[gnu::noinline]] LightState* newState(Thread& thread) {
  char* memory = mapMemory(kLightStateSize);
  if (memory == nullptr) return report(kOutOfMemory), nullptr;
  if (!replace(thread.light, nullptr, reinterpret_cast<LightState*>(memory))) {
    unmapMemory(memory, kLightStateSize);
  }
  return thread.light;
}

// A thread that forks may leave the mark behind, so that names the generation.
template <typename Work>
void withSample(LightState& state, Work work) {
  if (exchange(state.sampler, process->generation) == process->generation) return;
  onStack(state.stack + sizeof state.stack, [&] { keepingVectorRegisters(work); });
  store(state.sampler, 0);
}

void moveTailWindow() {
  light_thread.words.tail_floor =
      reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - abi::kTailWindow / 2;
}

[[gnu::noinline]] void takeSample(Thread& thread, LightState& state, const abi::LightUnit& light,
                                  SampleAt at, uintptr_t target) {
  const SignalsBlocked blocked;
  if (!hasTicked(thread)) return;  // A signal handler came first.
  const Reading reading = readClock(thread);
  withSample(state, [&] {
    Record* found = findSampledFrame(thread, state.sample, at, target);
    Record& frame = found != nullptr ? *found : *thread.position;
    chargeSample(thread, frame, reading);
    // To ask for the CPU time is to let the kernel run another thread. That wait is not the next
    // frame's.
    if (hasTicked(thread)) chargeSample(thread, frame, readClock(thread));
  });
  if (state.sample.depth < kShallowStack) moveTailWindow();
  reconsiderWeights(thread, state.bursts, light);
}

// Lets the unit and the thread take their fast paths.
[[gnu::noinline]] void catchUp(Thread& thread, LightState& state, abi::LightUnit& light,
                               SampleAt at, uintptr_t target) {
  if (load(light.words_offset) == 0) {
    learnUnit(light);
    store(light.words_offset, reinterpret_cast<char*>(&light_thread.words) - threadPointer());
  }
  if (light_thread.words.tail_floor == 0) moveTailWindow();
  if (thread.position == nullptr) {
    if (rootOf(thread) == nullptr) return;
    thread.position = thread.profile->root->frame(0).record;
  }
  const bool has_ticked = hasTicked(thread);
  if (has_ticked) takeSample(thread, state, light, at, target), openGates(light);
  const auto* word = reinterpret_cast<const uint32_t*>(load(tick_word));
  if (load(light.tick) != word) store(light.tick, word);
  // The target of an indirect call is to come here, and say who it is.
  if (has_ticked || this_thread.head != &no_head) light_thread.words.stamp = thread.tick;
}

bool isBehind(const abi::LightUnit& light) {
  return load(*load(light.tick)) != light_thread.words.stamp || !light_thread.has_block;
}

int64_t check(Thread& thread, LightState& state, abi::LightUnit& light, SampleAt at,
              uint64_t extra_trip_ns) {
  // First, as a tick begins a new block of checks, and this one may be the pick of the old.
  const bool is_behind = isBehind(light);
  const int64_t burst = at == SampleAt::kEntry
                            ? passEntry(thread, state.bursts, light)
                            : passLoop(thread, state.bursts, light, extra_trip_ns);
  if (is_behind) catchUp(thread, state, light, at, 0);
  if (burst < 0 && state.bursts.serial % kBurstsPerOpening == 0) openGates(light);
  return burst;
}

}  // namespace

uintptr_t onLightEvent(Thread& thread, abi::LightUnit& light, LightEvent event,
                       const uintptr_t (&words)[3], bool is_asked) {
  LightState* state = thread.light != nullptr ? thread.light : newState(thread);
  if (state == nullptr) return abi::kTrips;
  const auto burst = static_cast<int64_t>(words[2]);
  switch (event) {
    case LightEvent::kPoll:
      catchUp(thread, *state, light, SampleAt::kPoll, words[0]);
      break;
    case LightEvent::kEnter:
      if (is_asked) learnAddress(words[0], words[1], /*has_timers=*/false);
      return check(thread, *state, light, SampleAt::kEntry, 0);
    case LightEvent::kLoop:
      return check(thread, *state, light, SampleAt::kPoll, words[0]);
    case LightEvent::kCount:
      if (static_cast<int64_t>(words[1]) >= abi::kLargeAmount) {
        countExactly(thread, light, words[0], words[1]);
      } else if (burst < 0) {
        countInBurst(thread, state->bursts, light, words[0], words[1], burst);
      }
      break;
    case LightEvent::kCountKey:
      if (burst >= 0) break;
      countKeyInBurst(thread, state->bursts, light, __builtin_bit_cast(abi::KeyedTable, words[0]),
                      words[1], burst);
      break;
    case LightEvent::kName:
      learnAddress(words[0], words[1], isKnownToHaveTimers(words[0]));
      break;
    case LightEvent::kSeeTarget:
      seeTarget(*reinterpret_cast<abi::Gate*>(words[0]), words[1]);
      break;
    case LightEvent::kWait:
      break;
  }
  return 0;
}

Record* findSilentThread(Thread& thread) {
  LightState* state = load(thread.light);
  Record* found = nullptr;
  if (state == nullptr || load(thread.position) == nullptr) return nullptr;
  const SignalsBlocked blocked;
  withSample(*state,
             [&] { found = findSampledFrame(thread, state->sample, SampleAt::kAnywhere, 0); });
  // Its time since the last tick must not be shared among the samples from before that.
  const bool is_in_root = nearestClocked(load(thread.position))->kind == RecordKind::kRoot;
  return found == nullptr && is_in_root ? thread.profile->root->frame(0).record : found;
}

}  // namespace pathprof::rt
