; With timers alone, a substantial function's entry and exit are marked, and nothing else is.
;
; RUN: env PATHPROF_MODE=time %opt -passes=pathprof-count-entries %s \
; RUN:   | FileCheck %s --implicit-check-not='call void'
target triple = "x86_64-pc-linux-gnu"

@sink = global i32 0

; CHECK-LABEL: define void @has_loop(
; CHECK:       entry:
; CHECK-NEXT:    call void @llvm.pathprof.enter(i64 0,
define void @has_loop(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr @sink
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ; CHECK:      call void @llvm.pathprof.leave(i64 0,
  ; CHECK-NEXT: ret void
  ret void
}

define void @small() {
  ret void
}
