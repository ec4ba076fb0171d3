// The runtime's one symbol, and the note by which libraries find it in the executable.
#include "runtime/abi/abi.h"
#include "runtime/record/counters.h"
#include "runtime/lifecycle/process.h"
#include "runtime/record/timing.h"

namespace pathprof::rt {

extern "C" [[gnu::weak]] const abi::Runtime __pathprof_runtime = {
    .version = PATHPROF_ABI_VERSION,
    .attach = attachUnit,
    .start = startUnit,
    .find_counters = findCounters,
    .count_keyed = countKeyed,
    .enter = enter,
    .enter_frame = enterFrame,
    .leave_frame = leaveFrame,
    .enter_target = enterTarget,
    .land = land,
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
