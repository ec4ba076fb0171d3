; Each slot says how many instructions its probes take, and a frame lists the counters that it adds
; to.
;
; RUN: %opt -passes='pathprof-reserve<9>,pathprof-price-probes,pathprof-print' -disable-output %s \
; RUN:   | FileCheck %s
;
; Mode `light` has no prices, but its errors need the sums too.
; RUN: env PATHPROF_MODE=light %opt -disable-output %s \
; RUN:   -passes='pathprof-reserve<9>,pathprof-lower-light,pathprof-print' \
; RUN:   | grep -E 'bulk_counters: \[?7'
target triple = "x86_64-pc-linux-gnu"

; CHECK: bodies {
; CHECK:   probe_instructions: {{[1-9]}}
define void @priced(ptr %target, i64 %trips) {
  ; Neighbours that cost the same make one entry.
  ; CHECK:      increments {
  ; CHECK-NEXT:   first_counter: 3
  ; CHECK-NEXT:   counters: 2
  ; CHECK-NEXT:   instructions: {{[1-9]}}
  call void @llvm.pathprof.count(i64 3, i64 1)
  call void @llvm.pathprof.count(i64 4, i64 1)

  ; A sum's value does not say how often it was added to, so it has no price.
  ; CHECK-NOT: increments
  call void @llvm.pathprof.count(i64 7, i64 %trips)

  ; CHECK: kind: EXTERNAL
  ; CHECK: probe_instructions: {{[1-9]}}
  call void @elsewhere()
  ; CHECK: kind: INDIRECT
  ; CHECK: probe_instructions: {{[1-9]}}
  call void %target()
  ret void
}
; CHECK: bulk_counters: {{\[?}}7

declare void @elsewhere()
declare void @llvm.pathprof.count(i64, i64)
