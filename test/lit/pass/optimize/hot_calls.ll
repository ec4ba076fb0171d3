; A call in a loop is inlined, and keeps its frame.
;
; RUN: %opt -passes='pathprof-hot-calls' %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

define internal i1 @step(ptr %flag) {
  %again = load volatile i1, ptr %flag
  ret i1 %again
}

; CHECK-LABEL: define void @busy(
define void @busy(ptr %flag) {
entry:
  br label %loop
loop:
  ; CHECK:      call void @llvm.pathprof.enter(
  ; CHECK-NEXT: load volatile
  ; CHECK-NEXT: call void @llvm.pathprof.leave(
  %again = call i1 @step(ptr %flag)
  br i1 %again, label %loop, label %done
done:
  ret void
}
