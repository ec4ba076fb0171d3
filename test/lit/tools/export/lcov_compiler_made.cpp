// What the compiler made neither adds to coverage nor lowers it, and the file suits genhtml 1.x and
// the rules of 2.x.
// RUN: %scratch && %cxx -O2 -g %s -o app && ./app
// RUN: pathprof-export --format=lcov | %python %S/Inputs/lcov_rules.py
// RUN: rm default.profpb && %cxx -O0 -g %s -o app && ./app
// RUN: pathprof-export --format=lcov -o out.info && %python %S/Inputs/lcov_rules.py < out.info
// RUN: sed -n '/^SF:.*compiler_made/,/^end/p' out.info > own.info
// RUN: FileCheck %s < own.info
// RUN: not grep -E '_ZTh|_ZTv|D[01]Ev|C1Ev|Unused|__invoke' own.info
// RUN: not grep "^DA:$(grep -n '^}  // Only the' %s | cut -d: -f1)," own.info
// RUN: genhtml --branch-coverage -o html own.info 2> errors | grep '(11 of 14 functions)'
// RUN: count 0 < errors

#include <map>
#include <string>

static volatile int sink;

struct Reader {
  virtual ~Reader() {}
};
struct Writer {
  virtual ~Writer() {}
  virtual void write() = 0;
};

struct File : Reader, Writer {
  ~File() override {  // CHECK-DAG: {{^}}DA:[[#@LINE]],10{{$}}
    sink = 1;
  }
  void write() override {  // CHECK-DAG: {{^}}DA:[[#@LINE]],10{{$}}
    sink = 2;
  }
};

struct Shared : virtual Reader {
  Shared() {  // CHECK-DAG: FNDA:2,_ZN6SharedC2Ev
    sink = 3;
  }
  ~Shared() override {  // CHECK-DAG: {{^}}DA:[[#@LINE]],2{{$}}
    sink = 4;
  }
};
struct Derived : Shared {};

struct Unused {
  std::string text;
};

int start() { return sink; }

void never() {  // CHECK-DAG: FN:[[#@LINE]],[[#@LINE+2]],_Z5neverv
  const Unused unused;
}

const int initialised = start();

void lambdas() {
  const auto called = [] { sink = 5; };
  void (*const unused)() = [] {  // CHECK-DAG: FNDA:0,{{.*}}lambdas{{.*}} {lambda()}
    sink = 6;                    // CHECK-DAG: {{^}}DA:[[#@LINE]],0
  };
  struct Local {
    static void call() {  // CHECK-DAG: FN:[[#@LINE]],[[#@LINE+1]],{{.*}}Local
      sink = 7;
    }
  };
  called();
  if (sink == 0) unused(), Local::call();
}

std::string either() {
  return sink != 0 ? std::string("a") : std::string("b");
}  // Only the clean-up after an exception is here.

int main() {
  for (int i = 0; i < 10; i++) {
    Writer* writer = new File;
    writer->write();
    delete writer;
  }
  const Shared shared;
  const Derived derived;
  lambdas();
  either();
  std::map<std::string, int> counts;
  counts["a"] = 1;
}
