; Two increments become one, of a new counter that the description says stands for both.
;
; RUN: %opt -passes='pathprof-reserve<2>,pathprof-join-counts,pathprof-print' %s \
; RUN:   | FileCheck %s --implicit-check-not='call void'
target triple = "x86_64-pc-linux-gnu"

; CHECK:      sums {
; CHECK-NEXT:   counter: [[#SUM:]]
; CHECK-NEXT:   members: 0
; CHECK-NEXT:   members: 1
define void @both() {
  ; CHECK: call void @llvm.pathprof.count(i64 [[#SUM]], i64 1)
  call void @llvm.pathprof.count(i64 0, i64 1)
  call void @llvm.pathprof.count(i64 1, i64 1)
  ret void
}

declare void @llvm.pathprof.count(i64, i64)
