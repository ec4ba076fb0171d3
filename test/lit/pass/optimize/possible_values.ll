; A counter that is worked out from a select is known to be one of a few, so it can be joined.
;
; RUN: %opt -passes='pathprof-reserve<8>,pathprof-join-counts' %s \
; RUN:   | FileCheck %s --implicit-check-not='call void'
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define void @known(
define void @known(i1 %which) {
  %path = select i1 %which, i64 0, i64 1
  %counter = add i64 %path, 5
  ; CHECK: call void @llvm.pathprof.count(
  call void @llvm.pathprof.count(i64 0, i64 1)
  call void @llvm.pathprof.count(i64 %counter, i64 1)
  ret void
}

; CHECK-LABEL: define void @unknown(
define void @unknown(i64 %counter) {
  ; CHECK: call void @llvm.pathprof.count(i64 0, i64 1)
  ; CHECK: call void @llvm.pathprof.count(i64 %counter, i64 1)
  call void @llvm.pathprof.count(i64 0, i64 1)
  call void @llvm.pathprof.count(i64 %counter, i64 1)
  ret void
}

declare void @llvm.pathprof.count(i64, i64)
