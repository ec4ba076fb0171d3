// The link knows which callees in other units have timers, even those that ThinLTO cannot import.
// Only a call of any other still asks whether it needs a library's frame.
//
// RUN: %scratch
// DEFINE: %{code} = llvm-objdump prog --disassemble-symbols
// RUN: for lto in thin full; do \
// RUN:   env PATHPROF_EXCLUDE=untimed %cc -O2 -flto=$lto -DCALLEES -c %s -o callees.o && \
// RUN:   %cc -O2 -flto=$lto %load %s callees.o -o prog && rm -f default.profpb && ./prog && \
// RUN:   %{code}=calls_timed | grep timed | grep -v calls_ && \
// RUN:   %{code}=calls_timed | not grep enter_library && \
// RUN:   %{code}=calls_untimed | grep enter_library && \
// RUN:   %expect 'stack("main;calls_timed;timed") == stack("main;calls_untimed;untimed") == 2' && \
// RUN:   llvm-nm prog | not grep __pathprof_sign || exit; done

#define NOINLINE __attribute__((noinline))
void timed(void), untimed(void);

#ifdef CALLEES
volatile int sink;
NOINLINE void timed(void) { sink = 1; }
NOINLINE void untimed(void) { sink = 2; }
#else
NOINLINE void calls_timed(void) { timed(), timed(); }
NOINLINE void calls_untimed(void) { untimed(), untimed(); }
int main(void) { calls_timed(), calls_untimed(); }
#endif
