; The markers' declarations and the stand-in locations do not outlive the pass.
;
; RUN: %opt -passes=pathprof-list-functions %s | FileCheck %s --check-prefix=BEFORE
; RUN: %opt -passes=pathprof-clean-up %s | FileCheck %s --implicit-check-not=llvm.pathprof
target triple = "x86_64-pc-linux-gnu"

define void @plain() {
  ; BEFORE: ret void, !dbg
  ; CHECK:  ret void{{$}}
  ret void
}

; BEFORE: declare void @llvm.pathprof.count
declare void @llvm.pathprof.count(i64, i64)
