// A function with a loop keeps its count and its frame when it is inlined. A small one that is
// inlined at only some of its sites never shows its partial count as whole.
//
// RUN: %case all:-O2 'all:-O3 -g' 'time:-O2 -g'
// CALLS: outer=4 nap=12
// EXPECT: stack("main;outer;nap;usleep") == 24 and stack("main;outer;nap", "total_ns") >= 24 * ms
// EXPECT: {node["kind"] for node in stacks["main;outer;nap"]} == {"inlined"}
// EXPECT: f("small")["calls_certainty"] == "lower_bound" or f("small")["calls"] == 8
#include <unistd.h>
static volatile int sink, two = 2, three = 3, four = 4;

static void small(void) { sink++; }
static void (*volatile indirect)(void) = small;

static void nap(void) {
  for (int i = 0; i < two; i++) usleep(1000);
}

static void outer(void) {
  for (int i = 0; i < three; i++) nap();
}

int main(void) {
  for (int i = 0; i < four; i++) outer(), small(), indirect();
}
