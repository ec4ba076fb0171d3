; The module is simplified as clang's is before its PGO counts: a constant argument is passed in.
;
; RUN: %opt -passes='pathprof-simplify' %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

@sink = global i32 0

; CHECK-LABEL: define {{.*}} @keep(
; CHECK-NEXT:    store i32 7, ptr @sink
define internal void @keep(i32 %value) {
  store i32 %value, ptr @sink
  ret void
}

define void @caller() {
  call void @keep(i32 7)
  ret void
}
