; A substantial function gets a probe at its entry and at its return. A small one gets none.
;
; RUN: %opt -passes='pathprof-add-probes' %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

@sink = global i32 0

; CHECK-LABEL: define void @has_loop(
; CHECK:       entry:
; CHECK-NEXT:    call void @llvm.pseudoprobe(i64 [[#FUNCTION:]], i64 1,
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
  ; CHECK:      call void @llvm.pseudoprobe(i64 [[#FUNCTION]], i64 2,
  ; CHECK-NEXT: ret void
  ret void
}

; CHECK-LABEL: define void @small(
; CHECK-NEXT:    ret void
define void @small() {
  ret void
}
