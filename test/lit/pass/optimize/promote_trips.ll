; A counter of a loop's trips moves into a register, unless the loop has a call.
;
; RUN: %opt -passes='pathprof-promote-trips' %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define void @no_call(
define void @no_call(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  ; CHECK-NOT: call
  ; CHECK:     [[SUM:%.+]] = add i64 %trips{{.*}}, 1
  ; CHECK-NOT: call
  call void @llvm.pathprof.count(i64 3, i64 1)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done

; CHECK:      done:
; CHECK-NEXT:   call void @llvm.pathprof.count(i64 3, i64 [[SUM]])
done:
  ret void
}

; CHECK-LABEL: define void @with_call(
define void @with_call() {
entry:
  br label %loop
loop:
  ; CHECK:      call void @llvm.pathprof.count(i64 4, i64 1)
  ; CHECK-NEXT: call i1 @may_exit()
  call void @llvm.pathprof.count(i64 4, i64 1)
  %again = call i1 @may_exit()
  br i1 %again, label %loop, label %done
done:
  ret void
}

declare i1 @may_exit()

declare void @llvm.pathprof.count(i64, i64)
