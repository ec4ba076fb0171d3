// An evaluator's 64 kinds of node call one another through pointers, in more orders than any tree
// holds. The contexts of the targets count towards the cap, and the calls stay exact.
//
// RUN: %case all:-O2
// ENV: PATHPROF_TREE_KB=256
// EXPECT: any(node["kind"] == "overflow" for node in tree)
// EXPECT: sum(node["kind"] == "called" for node in tree) < 2000
// EXPECT: sum(g["calls"] for g in functions if g["name"].startswith("kind")) == 20000 * 8
static void (*kinds[64])(int);
static volatile unsigned long state = 1;

#define EIGHT(each, n) \
  each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) each(n##5) each(n##6) each(n##7)
#define FOUR_EIGHTS(each, a, b, c, d) EIGHT(each, a) EIGHT(each, b) EIGHT(each, c) EIGHT(each, d)
#define ALL(each) FOUR_EIGHTS(each, 1, 2, 3, 4) FOUR_EIGHTS(each, 5, 6, 7, 8)
#define ANY_KIND kinds[(state = state * 6364136223846793005 + 1) >> 58]
#define DEFINE(n)                       \
  void kind##n(int depth) {             \
    if (depth > 1) ANY_KIND(depth - 1); \
    state += n;                         \
  }
#define LIST(n) kind##n,

ALL(DEFINE)
static void (*kinds[64])(int) = {ALL(LIST)};

int main(void) {
  for (int i = 0; i < 20000; i++) ANY_KIND(8);
}
