// A cycle of tail calls passes through a function without timers, and still needs no stack.
//
// RUN: %case all:-O2 time:-O2
// BUILD: $PLAIN_CC -O2 -DRELAY -c $SRC -o relay.o && $CC $SRC relay.o -o prog
// CALLS: ping=1000001 relay=1000000
int ping(int left);
int relay(int left);

#ifdef RELAY
int relay(int left) { return ping(left - 1); }
#else
__attribute__((noinline)) int ping(int left) { return left == 0 ? 0 : relay(left); }

int main(void) { return ping(1000000); }
#endif
