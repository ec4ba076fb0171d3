; clang's own analysis marks what it would count, and leaves nothing that compiler-rt would act on.
;
; RUN: %opt -passes=pathprof-clang-counters %s | FileCheck %s --implicit-check-not=raw_version
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define void @dispatch(
define void @dispatch(ptr %target) {
  ; CHECK: call void @llvm.instrprof.increment(ptr @__profn_dispatch,
  ; CHECK: call void @llvm.instrprof.value.profile(ptr @__profn_dispatch,
  ; CHECK: call void %target()
  call void %target()
  ret void
}
