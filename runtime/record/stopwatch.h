// What a thread needs while it times one chosen frame. The results are in its Latency.
#pragma once

#include <stdint.h>

#include "runtime/abi/journal.h"
#include "runtime/record/path_watch.h"
#include "runtime/record/pins.h"

namespace pathprof::rt {

// A recursion or a fiber can have many calls of a frame open, and a jump can abandon any of them.
// So each is known by its place on the stack, and they are listed from the lowest address up.
struct OpenCall {
  OpenCall* next;
  uintptr_t stack;
  abi::Record* frame;
  uint64_t start_ns;
};

// One frame's share of the call that is being taken apart.
struct OpenShare {
  uint64_t key;
  OpenShare* children[2];
  OpenShare* next;  // Of that call.
  uint64_t call;    // The number of the call that `share` is of.
  Share share;
  Pins* pins;  // Of a chosen frame.
};

struct Stopwatch {
  uint64_t key;
  Stopwatch* children[2];
  Stopwatch* next;
  Latency latency;
  OpenCall *open_calls, *spare_calls;
  uint64_t ended_calls, shortest_ns;

  // The call that is being taken apart, if there is one.
  OpenCall* outermost;
  Stopwatch* next_running;
  uint64_t call_number;
  OpenShare *shares, *shares_by_frame, *own_share;
  PathWatch paths;
  bool watches_paths;

  // Copies of a function in one graph share counters, and the first of them keeps these for all.
  Stopwatch* first_copy;
  Stopwatch* watcher;  // The copy that is watching the counters.

  // Where the paths of a call that has ended are to go.
  Band* band;
  SlowCall* slow_call;
};

}  // namespace pathprof::rt
