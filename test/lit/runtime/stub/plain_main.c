// Main comes from a library built without the plugin, as a test framework's does.
//
// RUN: %case
// RUN: %case 'all:-O2 -fuse-ld=gold' 'all:-O2 -fuse-ld=lld' 'all:-O2 -fuse-ld=mold -no-pie'
// BUILD: $PLAIN_CC -c -DFRAMEWORK $SRC -o framework.o
// BUILD: $CC $SRC framework.o -o prog
// CALLS: run_test=3
void run_test(void);

#ifdef FRAMEWORK
int main(void) {
  for (int i = 0; i < 3; i++) run_test();
}
#else
static volatile int sink;

void run_test(void) { sink++; }
#endif
