// A substantial function can be inlined early and then vanish. Its count is then a lower bound.
//
// RUN: %case all:-O2 'paths:-O2 -g' edges:-O1
// EXPECT: f("idle")["calls_certainty"] == "lower_bound" or f("idle")["calls"] == 2
// CALLS: work=1
static volatile int sink;

static void idle(void) {
  int unread[1];
  for (int i = 0; i < 1; i++) unread[i] = 0;
}

static void work(int rounds) {
  for (int i = 0; i < rounds; i++) sink++;
}

int main(int argc, char** argv) {
  idle();
  if (argc > 0) {
    idle();
    work(argc);
  }
}
