#include "runtime/lifecycle/start.h"

#include "runtime/base/lock_free.h"
#include "runtime/encode/trouble_text.h"
#include "runtime/lifecycle/ending.h"
#include "runtime/lifecycle/fork.h"
#include "runtime/lifecycle/identity.h"
#include "runtime/lifecycle/periodic.h"
#include "runtime/lifecycle/sandbox.h"
#include "runtime/lifecycle/signals.h"
#include "runtime/memory/arena.h"
#include "runtime/memory/live_file.h"
#include "runtime/memory/this_process.h"
#include "runtime/output/family.h"
#include "runtime/output/output.h"
#include "runtime/record/choosing.h"
#include "runtime/record/loaded_files.h"
#include "runtime/record/threads.h"
#include "runtime/system/clock.h"
#include "runtime/system/libc.h"
#include "runtime/system/mapped_files.h"
#include "runtime/system/message.h"
#include "runtime/system/profile_path.h"
#include "runtime/system/seccomp.h"
#include "runtime/system/settings.h"

namespace pathprof::rt {
namespace {

enum class Stage : uint8_t { kNew, kStarting, kReady, kFailed };

Stage stage;
thread_local bool is_starting;  // So a signal handler must not wait for the start.
bool has_handlers;

bool setUp() {
  if (!isLibcSupported()) return say(kUnsupportedLibc), false;
  findExecutable();
  readFirstSettings();
  const Launch launch = settings.seccomp != Choice::kOff ? enforceLaunchersFilter() : Launch{};
  const SignalsBlocked blocked;
  readSettings();
  readProfileName();
  process = allocateProcess();
  if (process == nullptr) return say(describe(kOutOfMemory)), false;
  if (launch.is_confined) report(kLaunched);
  process->tick_ns = startClock();
  avoidForbiddenClock();
  process->clock_cost_ns = measureClockCost();
  markProcess();
  beginImage(launch.pid);
  describeProcess();
  readGlobs(settings.clock);
  openLiveFile();
  startFamily();
  startThreads();
  startPeriodicWrites();
  return true;
}

// A signal may leave no later run to carry the note, so one is written at once.
void catchSignalsOrSayWhyNot() {
  static bool has_said;
  if (!startCatchingSignals() && !exchange(has_said, true)) writeRun({EndingKind::kDump, 0});
}

// A linker makes the index only if asked.
void checkUnwindIndex(const abi::Unit& unit) {
  static bool has_said;
  MappedFile file;
  if (!findFileAt(reinterpret_cast<uintptr_t>(&unit), file) || file.unwind_index != nullptr) return;
  if (exchange(has_said, true)) return;
  say("mode light can find no stacks in ", *file.path != '\0' ? file.path : "this program",
      "; link it with -Wl,--eh-frame-hdr");
}

}  // namespace

bool startProcess() {
  if (load(stage) == Stage::kReady) return true;
  if (exchange(is_starting, true)) return false;
  if (replace(stage, Stage::kNew, Stage::kStarting)) {
    findLibc();
    learnProcessor(libc.getauxval);
    keepingVectorRegisters([] { store(stage, setUp() ? Stage::kReady : Stage::kFailed); });
  }
  while (load(stage) == Stage::kStarting) sys(SYS_sched_yield);
  store(is_starting, false);
  return load(stage) == Stage::kReady;
}

bool hasStarted() { return load(stage) == Stage::kReady; }

void startUnit(abi::Unit* unit, bool destructors_run) {
  if (!hasStarted()) return;
  if (!exchange(has_handlers, true)) {
    registerExitHandlers();
    registerForkHandlers();
    if (settings.seccomp == Choice::kOn) expectUnknownFilter();
  }
  if (load(unit->counters_offset) != 0) placeUnit(*unit);
  if (unit->is_light != 0) checkUnwindIndex(*unit);
  // The executable's constructors run once libc has arranged for the destructors.
  if (unit->has_main != 0 && destructors_run) expectDestructors();
  const bool by_default = settings.signals == Choice::kUnset && unit->has_main != 0;
  if (by_default || settings.signals == Choice::kOn) catchSignalsOrSayWhyNot();
  currentThread();
}

}  // namespace pathprof::rt
