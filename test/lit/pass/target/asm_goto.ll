; The jump of an asm goto with an output lands in an empty block.
;
; RUN: %opt -passes='pathprof-asm-goto' %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

define i32 @jumps() {
entry:
  %output = callbr i32 asm "", "=r,!i"() to label %fell [label %jumped]
fell:
  ret i32 0

; CHECK-LABEL: jumped:
; CHECK-NEXT:    br label %[[REST:[0-9]+]]
; CHECK:       [[REST]]:
; CHECK-NEXT:    ret i32 %output
jumped:
  ret i32 %output
}
