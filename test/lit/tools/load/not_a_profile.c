// Whatever the reader is given, it says what that is and what to do, and exits with 1.
//
// RUN: %scratch && touch empty && mkdir folder
// RUN: clang -pg %s -o gprof && ./gprof
// RUN: clang --coverage %s -o gcov && ./gcov
// RUN: clang -fprofile-generate %s -o pgo && LLVM_PROFILE_FILE=raw ./pgo
// RUN: llvm-profdata merge raw -o indexed
// RUN: for file in missing empty folder gmon.out *.gcda raw indexed pgo %s; do \
// RUN:   pathprof-show $file 2>&1 && exit 1 || test $? = 1; done > said
// RUN: FileCheck %s < said

// CHECK:      missing: no such file. {{.*}}-fpass-plugin
// CHECK-NEXT: empty: the file is empty. {{.*}}PATHPROF_LIVE=1
// CHECK-NEXT: folder: this is a folder, {{.*}}pathprof-merge
// CHECK-NEXT: gmon.out: {{.*}}gprof PROGRAM FILE
// CHECK-NEXT: .gcda: {{.*}}llvm-cov gcov
// CHECK-NEXT: raw: {{.*}}(.profraw). Read it with `llvm-profdata show`
// CHECK-NEXT: indexed: {{.*}}(.profdata)
// CHECK-NEXT: pgo: {{.*}}an executable
// CHECK-NEXT: not_a_profile.c is no profile. {{.*}}pathprof-show --annotate --file={{.*}}not_a_profile.c

int main(void) { return 0; }
