; The runtime is told before a call that ends the process without running its exit handlers.
;
; RUN: %opt -passes='pathprof-hooks' %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

define void @quit() {
  ; CHECK:      call i64 @__pathprof_{{.*}}hook(i32 [[#]], i64 3, i64 0)
  ; CHECK-NEXT: call void @_exit(i32 3)
  call void @_exit(i32 3)
  unreachable
}

declare void @_exit(i32)
