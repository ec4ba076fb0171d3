// A call into another unit has one frame, whether it is by name, by an alias (a constructor's C1
// for its C2) or through a pointer. The second context of each call is made another way.
//
// RUN: %case all:-O2 time:-O0
// BUILD: $CXX -DOTHER -c $SRC -o other.o && $CXX $SRC other.o -o prog
// CALLS: named()=200 pointed()=200 Widget::Widget()=200
// EXPECT: {name for name in stacks if name.count(";") > 1 and "[" not in name} == {"main;use();" + callee for callee in ("named()", "pointed()", "Widget::Widget()")}
// EXPECT: all(stack("main;use();" + name) == 200 for name in ("named()", "pointed()", "Widget::Widget()"))
// EXPECT: not any(node["kind"] == "library" for node in tree)
struct Widget {
  Widget();
  int size;
};
void named();
void pointed();

#ifdef OTHER
static volatile int sink;
Widget::Widget() : size(sink) {}
void named() { sink = 1; }
void pointed() { sink = 2; }
#else
static void (*volatile pointer)() = pointed;

[[gnu::noinline]] void use() {
  for (int i = 0; i < 100; i++) named(), pointer(), Widget();
}

int main() {
  use();
  use();
}
#endif
