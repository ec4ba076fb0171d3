// Each call of compiler-rt's interface works, or says that it does not. See also dump_and_reset.c.
//
// RUN: %scratch && %cc -O2 %s -o prog
// RUN: ./prog 'out/%%h-%%4m%%c.prof' 2>&1 | FileCheck %s -DHOST=$(uname -n) --match-full-lines --implicit-check-not={{.}}
// RUN: %expect --profile=out/$(uname -n)-0.prof work=1 && %expect work=2
//
// CHECK: /{{.*}}/out/[[HOST]]-0.prof in /{{.*}}/out/
// CHECK: 0 0 0
// CHECK: pathprof: __llvm_profile_get_size_for_buffer is not supported, and did nothing
// CHECK: pathprof: __llvm_profile_write_buffer is not supported, and did nothing
// CHECK: pathprof: __llvm_profile_begin_counters is not supported, and did nothing
// CHECK: 0 -1 (nil)
// CHECK: 0 -1 (nil)
//
// A script that names the profile still finds it.
// RUN: PATHPROF_FILE=mine ./prog theirs 2>&1 | grep -c 'PATHPROF_FILE is set, so' | grep -x 1
// RUN: %expect --profile=mine work=3 && test ! -e theirs
//
// Code without the plugin can make the calls too.
// RUN: clang -c -Dmain=run -D__llvm_profile_begin_counters=clock %s -w -o plain.o
// RUN: echo 'int run(int, char**); int main(int n, char** v) { return run(n, v); }' >main.c
// RUN: %cc main.c plain.o -o mixed && ./mixed chosen && %expect --profile=chosen main=1
#include <stdio.h>
#include <stdlib.h>

void __llvm_profile_set_filename(const char* name);
char* __llvm_profile_get_filename(void);
char* __llvm_profile_get_path_prefix(void);
void __llvm_profile_initialize_file(void);
int __llvm_profile_register_write_file_atexit(void);
int __llvm_profile_is_continuous_mode_enabled(void);
int __llvm_profile_write_file(void);
void __llvm_profile_set_dumped(void);
unsigned long __llvm_profile_get_size_for_buffer(void);
int __llvm_profile_write_buffer(char* buffer);
char* __llvm_profile_begin_counters(void);

static volatile int sink;

__attribute__((noinline)) void work(void) { sink++; }

int main(int argc, char** argv) {
  setbuf(stdout, NULL);
  __llvm_profile_initialize_file();
  __llvm_profile_set_filename(argv[1]);
  char *name = __llvm_profile_get_filename(), *folder = __llvm_profile_get_path_prefix();
  printf("%s in %s\n", name, folder);
  free(name), free(folder);
  work();
  printf("%d %d %d\n", __llvm_profile_register_write_file_atexit(),
         __llvm_profile_is_continuous_mode_enabled(), __llvm_profile_write_file());

  for (int i = 0; i < 2; i++) {
    const unsigned long size = __llvm_profile_get_size_for_buffer();
    const int status = __llvm_profile_write_buffer(NULL);
    printf("%lu %d %p\n", size, status, __llvm_profile_begin_counters());
  }

  __llvm_profile_set_filename(NULL);
  work(), work();
  __llvm_profile_write_file();
  __llvm_profile_set_dumped();
  work();
  return 0;
}
