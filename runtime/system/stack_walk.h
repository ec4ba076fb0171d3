// Goes up a thread's stack, a frame at a time, with no lock and no frame pointer.
//
// An unwind table can be wrong, and a fiber's stack can end in anything. So no word is read from a
// page that the kernel has not just vouched for.
#pragma once

#include <stdint.h>

#include "runtime/system/frame_rules.h"

namespace pathprof::rt {

// Its functions may use vector registers.
class StackWalk {
 public:
  StackWalk() = default;
  ~StackWalk();
  StackWalk(const StackWalk&) = delete;
  StackWalk& operator=(const StackWalk&) = delete;

  // At the calling function, which must not return before the walk is over.
  [[gnu::always_inline]] void beginHere() {
    captureRegisters(values_);
    known_ = (1U << kFollowedCount) - 1;
  }

  // At the place where another thread of the process waits in the kernel. Returns false if it is
  // running, or the kernel does not say.
  bool beginInThread(uint32_t tid);

  // The next frame outwards, or null if there is none that can be found.
  const FrameRules* next();

  // Of the frame that `next` gave: a signal stopped it, and it is not at a call.
  bool wasInterrupted() const { return was_interrupted_; }

  // Whether the walk has come to the thread's outermost frame, or left out only musl's.
  bool isComplete() const { return is_complete_; }

 private:
  // A recursion has few addresses, and each is then looked up once.
  static constexpr unsigned kRemembered = 16;
  struct Remembered {
    uintptr_t address;
    FrameRules rules;
  };

  bool read(uintptr_t address, uintptr_t& value);
  bool apply(Rule rule, uintptr_t& value);
  bool leave(const Rules& rules);
  const FrameRules* rulesHere();
  bool hasOnlyMuslAbove();

  uintptr_t values_[kFollowedCount + 1] = {};  // The last is the frame's address.
  unsigned known_ = 0;                         // A bit for each.
  const FrameRules* current_ = nullptr;
  bool was_interrupted_ = true;
  bool is_complete_ = false;
  uintptr_t readable_page_ = 0;
  long memory_ = -1;  // Another thread may end, and its stack go. So that is read as a file.
  Remembered remembered_[kRemembered] = {};
};

}  // namespace pathprof::rt
