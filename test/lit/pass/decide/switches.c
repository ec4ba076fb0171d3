// An arm is named by its label, and a macro's decisions by their order.
//
// RUN: %case "all:-O0 -g" "all:-O2 -g" "edges:-O2 -gline-tables-only"
//
// EXPECT: decided("switch (op)") == {"case PUSH": 25, "case ADD, SUB": 50, "case NOP": 25, "default": 0}
// EXPECT: decided("switch (op % 3)") == {"case 0": 50, "case 1": 25, "no case": 25}
// EXPECT: [(label, count) for label, count in decided("switch (op + 1)").items() if count] in ([("default", 50), ("case 1", 25), ("case 2", 25)], [("default, case 1", 75), ("case 2", 25)])
// EXPECT: decided("goto* targets[*code++]") in ({"twice": 1, "again": 1, "TARGET(once)": 3, "stop": 1}, {"twice, again": 2, "TARGET(once)": 3, "stop": 1})
// EXPECT: decided("CHECK(op), test 1 of 2") == {"yes": 25, "no": 75}
// EXPECT: decided("CHECK(op), test 2 of 2") == {"yes": 50, "no": 25}
// EXPECT: decided("IS_MIDDLE(op)") == {"yes": 50, "no": 50}
#define APART __attribute__((noinline))
#define TARGET(name) \
  name:
#define CHECK(x)       \
  if (!(x))            \
    note(0);           \
  else if (get(x) & 1) \
    note(1);
#define IS_MIDDLE(x) (!(get(x) < 1 || get(x) > 2))

enum Op { PUSH, ADD, SUB, NOP };
volatile int last;
APART void note(int value) { last = value; }
APART void other(void) { last = 0; }
APART int get(int value) { return last = value; }

APART void step(enum Op op) {
  switch (op) {
    case PUSH: {
      int unset;
      note(unset = 1);
      break;
    }
    case ADD:  // case NOP:
    case SUB:
      other();
      break;
    case NOP:
      break;
    default:
      get(3);
  }
  switch (op % 3) {
    case 0:
      note(2);
      break;
    case 1:
      other();
  }
  switch (op + 1) {
    default:
    case 1:
      note(5);
      break;
    case 2:
      other();
  }
  CHECK(op);
  if (IS_MIDDLE(op)) note(4);
}

APART void run(const char* code) {
  static void* targets[] = {&&again, &&once, &&stop, &&twice};
  goto* targets[*code++];
twice:
again:
  note(2);
  goto* targets[*code++];
  TARGET(once) {
    other();
    goto* targets[*code++];
  }
stop:
  get(0);
}

int main(void) {
  for (int i = 0; i < 100; i++) step(i % 4);
  run("\0\1\1\3\1\2");
}
