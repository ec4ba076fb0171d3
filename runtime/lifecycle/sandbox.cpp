#include "runtime/lifecycle/sandbox.h"

#include "runtime/lifecycle/signals.h"
#include "runtime/memory/live_file.h"
#include "runtime/memory/this_process.h"
#include "runtime/output/output.h"
#include "runtime/system/clock.h"
#include "runtime/system/dynamic_symbols.h"
#include "runtime/system/seccomp.h"
#include "runtime/system/system.h"

namespace pathprof::rt {
namespace {

constexpr size_t kSpareBytes = size_t{64} << 20;

// What to take back if the kernel refuses the filter.
thread_local Filter* pending_filter;
thread_local bool gave_up_signals;

void mapSparePages() {
  if (load(spare_pages.size) != 0) return;
  spare_pages.start = mapMemory(kSpareBytes);
  if (spare_pages.start != nullptr) store(spare_pages.size, kSpareBytes);
}

void prepareFor(Filter& filter) {
  // A child of vfork would leave the filter to its parent.
  if (!isOwnProcess()) return;
  holdLiveFileOpen();
  holdProfileOpen();
  const long profile = heldProfile();
  if (!filter.permits(callToMap(kSmallestPage))) mapSparePages();

  gave_up_signals = stopCatchingSignalsFor(filter);
  const bool can_write =
      profile < 0 || filter.permits(systemCall(SYS_write, profile, &filter, kSmallestPage));
  if (gave_up_signals || !can_write) {
    report(can_write ? kNoSignals : kCutByFilter);
    writeRun({EndingKind::kDump, 0});
  }
  // Before the kernel has it, since that may bind the other threads at the same instant.
  pending_filter = load(filter.is_in_force) ? nullptr : &filter;
  enforce(filter);
  avoidForbiddenClock();
}

// libseccomp gives out its program only by writing it to a file.
Filter& exportedFilter(const void* context, int (*export_filter)(const void*, int)) {
  constexpr size_t kLargest = BPF_MAXINSNS * sizeof(sock_filter);
  auto* program = reinterpret_cast<sock_filter*>(mapMemory(kLargest));
  if (program == nullptr) return unknownFilter();
  const long file = sys(SYS_memfd_create, "pathprof", MFD_CLOEXEC);
  const bool can_export = file >= 0 && isPermitted(systemCall(SYS_write, file, program, kLargest));
  const long size = can_export && export_filter(context, static_cast<int>(file)) == 0
                        ? sys(SYS_pread64, file, program, kLargest, 0)
                        : 0;
  if (file >= 0) sys(SYS_close, file);
  Filter& filter = size > 0 ? copyFilter(program, size / sizeof *program) : unknownFilter();
  unmapMemory(program, kLargest);
  return filter;
}

}  // namespace

void beforeFilter(const sock_fprog* filter) {
  // Programs pass null to learn whether the kernel has filters.
  if (!isReadable(filter) || filter->len == 0 || filter->len > BPF_MAXINSNS) return;
  if (!isReadable(filter->filter) || !isReadable(filter->filter + filter->len - 1)) return;
  prepareFor(copyFilter(filter->filter, filter->len));
}

void beforeStrictMode() {
  avoidCounter();
  prepareFor(strictFilter());
}

void beforeLibseccomp(const void* context, const abi::Callee& load,
                      int (*export_filter)(const void*, int)) {
  if (export_filter == nullptr) return;  // The function is the program's own.
  const bool is_one_library = identifyFileAt(reinterpret_cast<uintptr_t>(load.address)) ==
                              identifyFileAt(reinterpret_cast<uintptr_t>(export_filter));
  prepareFor(is_one_library ? exportedFilter(context, export_filter) : unknownFilter());
}

void afterFilter(bool was_installed) {
  Filter* filter = exchange(pending_filter, nullptr);
  if (filter == nullptr || was_installed) return;
  store(filter->is_in_force, false);
  if (gave_up_signals) startCatchingSignals();
}

void expectUnknownFilter() {
  prepareFor(unknownFilter());
  afterFilter(/*was_installed=*/true);
}

void avoidCounter() {
  useCoarseClock();
  report(kCoarseClock);
}

void avoidForbiddenClock() {
  if (clockNeedsSystemCall() && !isPermitted(systemCall(SYS_clock_gettime, CLOCK_MONOTONIC)))
    avoidCounter();
}

}  // namespace pathprof::rt
