; Each call gets a slot of its kind.
;
; RUN: %opt -passes='pathprof-plan-frames,pathprof-print' -disable-output %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

; CHECK: bodies {
define void @caller(ptr %target) {
  ; CHECK:      kind: EXTERNAL
  ; CHECK-NEXT: callee: "elsewhere"
  call void @elsewhere()
  ; CHECK:      kind: INDIRECT
  call void %target()
  ret void
}

declare void @elsewhere()
