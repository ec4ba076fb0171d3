// Conditions whose branches have a misleading shape or place.
//
// RUN: %case "all:-O0 -g" "all:-O2 -g"
//
// EXPECT: decided("i < n") == {"yes": 99, "no": 1}
// EXPECT: decided("for (const int each : Range{n})") == {"next": 99, "done": 1}
// EXPECT: decided("n < 50") == {"yes": 50, "no": 50}
// EXPECT: decided("get(n) < 11") == {"yes": 11, "no": 19}
// EXPECT: decided("WHEN(!get(n)), its test") == {"yes": 1, "no": 99}
// EXPECT: decided("WHEN(n >= 80), its test") == {"yes": 20, "no": 80}
// EXPECT: decided("WHEN(get(n) < 5 || get(n) > 97), test 2 of 2") == {"yes": 2, "no": 93}
// EXPECT: decided("get(each)") == {"yes": 99, "no": 102}
// EXPECT: decided("switch (n)") == {"case 0 ... 69": 70, "case 70": 1, "case 200 ... 1000": 0, "default": 29}
// EXPECT: decided("switch (n % 2)")["case K"] == 100 and decided("switch (n % 2)")["case 1 - K"] == 100
#define APART [[gnu::noinline]]
#define WHEN(test) \
  if (test) other()

volatile int last;
APART int get(int value) {
  last = value;
  return value;
}
APART void other() { last = 0; }

struct Range {
  int size;
  const int* begin() const { return items; }
  const int* end() const { return items + size; }
  static inline int items[100];
};

APART void neverRound(int n) {
  for (int i = 0; i < n; i++) return other();
}

APART void firstOfRange(int n) {
  for (const int each : Range{n}) return (void)get(each);
}

APART void conditions(int n) {
  if (n < 50 && (get(n) < 10 || sizeof(long) == 8)) other();
  if (!(n < 30 ? get(n) < 11 : get(n) >= 95)) other();
  WHEN(!get(n));
  WHEN(n >= 80);
  WHEN(get(n) < 5 || get(n) > 97);
}

template <typename... Each>
APART void fold(Each... each) {
  if ((get(each) || ...)) other();
}

APART void ranges(int n) {
  switch (n) {
    case 0 ... 69:
      get(1);
      break;
    case 70:
      other();
      break;
    case 200 ... 1000:
      last = 2;
      break;
    default:
      last = 3;
      other();
  }
}

template <int K>
APART void instance(int n) {
  switch (n % 2) {
    case K:
      other();
      break;
    case 1 - K:
      get(n);
  }
}

int main() {
  for (int n = 0; n < 100; n++) {
    neverRound(n);
    firstOfRange(n);
    conditions(n);
    fold(0, n, 0);
    ranges(n);
    instance<0>(n);
    instance<1>(n);
  }
}
