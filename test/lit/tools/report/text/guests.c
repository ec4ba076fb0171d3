// A function that is inlined with no frame has no self time, but its lines get their share of the
// time of the frame that they ran in.
//
// RUN: %scratch && %cc -O2 -g %s -o app && ./app
// RUN: pathprof-show --json --lines --top=0 > report.json
// RUN: jq -e '.functions[] | select(.name == "mix") | .calls == 3000000 and .self_ns == null' report.json
// RUN: jq -e '(.functions[] | select(.name == "main").self_ns) as $self | \
// RUN:   [.lines[] | select(.line >= 16 and .line <= 18).estimated_self_ns] | add > $self / 2' report.json
static volatile unsigned sink;

#define ROUND sink = sink * 31 + x;
#define ROUNDS ROUND ROUND ROUND ROUND ROUND ROUND ROUND ROUND

// Large enough to keep its count, and too small to keep a frame.
static void mix(unsigned x) {
  ROUNDS;
  ROUNDS;
  ROUNDS;
}

int main(void) {
  for (unsigned i = 0; i < 3000000; i++) mix(i);
}
