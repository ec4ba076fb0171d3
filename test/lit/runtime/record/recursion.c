// A sleep at the bottom of a recursion is counted once in each function above it.
//
// RUN: %case all:-O2 time:-O0
// CALLS: ping=21 pong=20
// EXPECT: f("main")["total_ns"] >= f("ping")["total_ns"] >= f("pong")["total_ns"] >= 30 * ms
#include <unistd.h>
#define NOINLINE __attribute__((noinline))
static volatile int sink;

void pong(int depth);

NOINLINE void ping(int depth) { depth == 0 ? (void)usleep(30000) : pong(depth), sink++; }
NOINLINE void pong(int depth) { ping(depth - 1), sink++; }

int main(void) { ping(20); }
