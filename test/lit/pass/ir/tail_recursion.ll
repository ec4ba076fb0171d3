; A marker between a recursive call and its return moves before the call, which can become a loop.
;
; RUN: %opt -passes='pathprof-tail-recursion' %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

define i32 @down(i32 %n) {
entry:
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %done, label %again

; CHECK-LABEL: again:
; CHECK:         call void @llvm.pathprof.count(i64 1, i64 1)
; CHECK-NEXT:    %deeper = call i32 @down(
; CHECK-NEXT:    ret i32 %deeper
again:
  %less = sub i32 %n, 1
  %deeper = call i32 @down(i32 %less)
  br label %done

; CHECK-LABEL: done:
; CHECK:         call void @llvm.pathprof.count(i64 %counter, i64 1)
done:
  %result = phi i32 [ 0, %entry ], [ %deeper, %again ]
  %counter = phi i64 [ 0, %entry ], [ 1, %again ]
  call void @llvm.pathprof.count(i64 %counter, i64 1)
  ret i32 %result
}

declare void @llvm.pathprof.count(i64, i64)
