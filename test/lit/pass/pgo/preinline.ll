; The pre-inliner takes in a small function, whose count is then only a lower bound.
;
; RUN: %opt -passes='pathprof-preinline,pathprof-print' %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

; CHECK:      symbol: "small"
; CHECK-NEXT: partial: true
define i32 @small(i32 %x) {
  %sum = add i32 %x, 5
  ret i32 %sum
}

; CHECK:      symbol: "caller"
; CHECK-NEXT: }
; CHECK:      define i32 @caller(
; CHECK-NEXT:   add i32 %x, 5
define i32 @caller(i32 %x) {
  %result = call i32 @small(i32 %x)
  ret i32 %result
}
