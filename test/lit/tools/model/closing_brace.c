// A function that was inlined wherever it ran also has a copy of its own, and only that one has the
// return. Its line must not seem never to have run.
//
// RUN: %case "all:-O2 -g" "edges:-O1 -g"
volatile int last;

void set(int value) {
  last = value;  // ran 10, always
}  // ran 10

int get(int value) {
  last = value;
  return value;  // ran 10
}

int main(void) {
  for (int i = 0; i < 10; i++) set(get(i));
}
