; A unit without `main` carries the stub and a constructor that registers it, but not the runtime.
;
; RUN: %opt -passes=pathprof-add-runtime %s \
; RUN:   | FileCheck %s --implicit-check-not='"__pathprof_runtime:'
target triple = "x86_64-pc-linux-gnu"

; CHECK: module asm {{.*}}__pathprof_{{.*}}construct
; CHECK: @llvm.global_ctors = {{.*}} @__pathprof_construct

define void @not_main() {
  ret void
}

; CHECK: define internal void @__pathprof_construct()
; CHECK:   call void @__start_pathprof_{{.*}}construct(ptr @__pathprof_unit)
