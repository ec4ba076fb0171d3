; A tail call becomes an ordinary call, with a copy that stays a jump for when it is on a cycle.
;
; RUN: %opt -passes='pathprof-plan-frames,pathprof-lower-markers' %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define i32 @may_recurse(
; CHECK:         br i1 {{.*}}label %jump
; CHECK:         = call i32 @next(i32 %x)
; CHECK:         __start_pathprof_{{.*}}leave_frame
; CHECK:       jump:
; CHECK-NEXT:    [[RESULT:%.+]] = tail call i32 @next(i32 %x)
; CHECK-NEXT:    ret i32 [[RESULT]]
define i32 @may_recurse(i32 %x) {
  %result = tail call i32 @next(i32 %x)
  ret i32 %result
}

; CHECK-LABEL: define i32 @cannot_recurse(
; CHECK-NOT:     tail call
; CHECK:       {{^}}}
define i32 @cannot_recurse(i32 %x) norecurse {
  %result = tail call i32 @next(i32 %x)
  ret i32 %result
}

declare i32 @next(i32)
