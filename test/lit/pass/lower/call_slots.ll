; Each listed call is matched with its slots, and its tag is then removed.
;
; RUN: %opt -passes=pathprof-count-graphs,pathprof-find-call-slots,pathprof-print %s 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=pathprof-call
target triple = "x86_64-pc-linux-gnu"

declare void @may_exit()
declare void @returns() willreturn nounwind

; CHECK:      calls {
; CHECK-NEXT:   bodies: 0
; CHECK-NEXT:   slots: 2
; CHECK-NOT:  calls {
; CHECK:      lists_calls: true
define void @caller(ptr %out) {
  call void @returns()
  call void @may_exit()
  store i32 0, ptr %out
  tail call void @may_exit()
  ret void
}
