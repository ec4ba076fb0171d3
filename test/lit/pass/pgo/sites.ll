; clang's name and hash are recorded, and its counter is read off a block of our own graph.
;
; RUN: %opt -passes='pathprof-count-graphs,pathprof-print' -disable-output %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

; CHECK:      pgo {
; CHECK-NEXT:   name: "leaf"
@__profn_leaf = private constant [4 x i8] c"leaf"

define void @leaf() {
  ; CHECK-NEXT: hash: 77
  ; CHECK-NEXT: counters {
  ; CHECK-NEXT:   block: 0
  call void @llvm.instrprof.increment(ptr @__profn_leaf, i64 77, i32 1, i32 0)
  ret void
}

declare void @llvm.instrprof.increment(ptr, i64, i32, i32)
