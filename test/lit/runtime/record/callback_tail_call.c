// A callback that ends in a tail call is not charged the sleep of the uninstrumented loop above it.
//
// RUN: %case all:-O2
// BUILD: $PLAIN_CC -DLOOP -c $SRC -o loop.o && $CC $SRC loop.o -o prog
// CALLS: on_event=3 handle=3
// EXPECT: stack("main;event_loop;on_event;handle") == 3 and f("event_loop")["self_ns"] >= 60 * ms
#include <unistd.h>
void event_loop(void (*callback)(int));

#ifdef LOOP
void event_loop(void (*callback)(int)) {
  for (int i = 0; i < 3; i++) callback(i), usleep(20000);
}
#else
static volatile int sink;

__attribute__((noinline)) void handle(int event) { sink = event; }

void on_event(int event) { handle(event + 1); }

int main(void) { event_loop(on_event); }
#endif
