; A substantial function that is pre-inlined keeps its entry and exit, as markers in its caller.
;
; RUN: %opt -passes='pathprof-add-probes,pathprof-preinline,pathprof-count-graphs' %s \
; RUN:   | FileCheck %s --implicit-check-not='call void @llvm.pseudoprobe'
target triple = "x86_64-pc-linux-gnu"

@sink = global i32 0

define internal void @has_loop(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr @sink
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define void @caller(
define void @caller(i32 %n) {
  ; The operands are has_loop's index, and PREINLINED_ENTRY.
  ; CHECK: call void @llvm.pathprof.enter(i64 0, i64 1)
  ; CHECK: store volatile
  ; CHECK: call void @llvm.pathprof.leave(i64 0,
  call void @has_loop(i32 %n)
  ret void
}
