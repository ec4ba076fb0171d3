; A function that can loop with no event marks itself busy until it returns.
;
; RUN: %opt -passes='pathprof-plan-frames,pathprof-lower-markers' %s \
; RUN:   | FileCheck %s --implicit-check-not='store volatile i8'
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define void @spins(
; CHECK:         store volatile i8 1
; CHECK:         load volatile i1, ptr %flag
; CHECK:         store volatile i8 0
; CHECK:         ret void
define void @spins(ptr %flag) {
  br label %loop
loop:
  %again = load volatile i1, ptr %flag
  br i1 %again, label %loop, label %done
done:
  ret void
}

; Each trip of this loop has an event, so it needs no mark.
; CHECK-LABEL: define void @polls(
define void @polls() {
  br label %loop
loop:
  %again = call i1 @poll_once()
  br i1 %again, label %loop, label %done
done:
  ret void
}

declare i1 @poll_once()
