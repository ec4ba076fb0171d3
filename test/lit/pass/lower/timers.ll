; A function can call the stub as it is entered, and as it returns.
;
; RUN: %opt -passes='pathprof-plan-frames,pathprof-lower-markers' %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define void @timed(
; CHECK:         call __start_pathprof_{{.*}}enter"
define void @timed() {
  ; CHECK: call __start_pathprof_{{.*}}leave_frame"
  ; CHECK: ret void
  ret void
}
