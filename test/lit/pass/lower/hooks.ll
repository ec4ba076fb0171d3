; The runtime is told before a call that ends the process without running its exit handlers.
;
; RUN: %opt -passes='pathprof-hooks' %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

; CHECK: @__pathprof_callee = {{.*}} { ptr @_exit,

define void @quit() {
  ; CHECK:      call i64 @__start_pathprof_{{.*}}hook(i32 [[#]], ptr @__pathprof_callee, i64 3,
  ; CHECK-NEXT: call void @_exit(i32 3)
  call void @_exit(i32 3)
  unreachable
}

declare void @_exit(i32)
