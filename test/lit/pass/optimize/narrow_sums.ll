; A counter that is chosen on each trip becomes a 32-bit sum for each choice, which vectorises.
;
; RUN: %opt -passes='pathprof-reserve<6>,pathprof-promote' %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

define void @sort_out(ptr %flags) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr i8, ptr %flags, i64 %i
  %flag = load i1, ptr %place
  %counter = select i1 %flag, i64 4, i64 5
  ; CHECK:     icmp eq i64 %counter, 4
  ; CHECK:     add i32 %trips
  ; CHECK:     icmp eq i64 %counter, 5
  ; CHECK:     add i32 %trips
  ; CHECK-NOT: call
  call void @llvm.pathprof.count(i64 %counter, i64 1)
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 1000
  br i1 %again, label %loop, label %done

; CHECK-LABEL: done:
; CHECK-DAG:     call void @llvm.pathprof.count(i64 4,
; CHECK-DAG:     call void @llvm.pathprof.count(i64 5,
done:
  ret void
}

declare void @llvm.pathprof.count(i64, i64)
