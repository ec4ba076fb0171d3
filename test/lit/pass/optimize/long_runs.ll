; Where a loop may make too many trips for a 32-bit sum, a copy with the old marker runs instead.
;
; RUN: %opt -passes='pathprof-reserve<6>,pathprof-promote' %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

define void @unbounded(i64 %n, i1 %flag) {
; CHECK:      [[FEW:%.+]] = icmp ult i64 {{.*}}, 4294967295
; CHECK-NEXT: br i1 [[FEW]], label %{{.*}}, label %{{.*}}.long
entry:
  br label %loop

; CHECK: {{^}}loop.long:
; CHECK:   call void @llvm.pathprof.count(i64 %counter.long, i64 1)
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %counter = select i1 %flag, i64 4, i64 5
  call void @llvm.pathprof.count(i64 %counter, i64 1)
  %next = add nuw i64 %i, 1
  %again = icmp ult i64 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

declare void @llvm.pathprof.count(i64, i64)
