; Cases that differ only in their counter share a block, which looks the counter up.
;
; RUN: %opt -passes='pathprof-case-tables' %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

; CHECK: @__pathprof_cases = private constant [3 x i32] [i32 7, i32 4, i32 9]

define void @classify(i32 %x) {
entry:
  ; CHECK:      i32 1, label %cases
  ; CHECK-NEXT: i32 2, label %cases
  ; CHECK-NEXT: i32 3, label %cases
  switch i32 %x, label %same [ i32 1, label %one
                               i32 2, label %two
                               i32 3, label %three ]

; CHECK:      cases:
; CHECK:        getelementptr i32, ptr @__pathprof_cases
; CHECK:        [[COUNTER:%.+]] = sext i32 {{.*}} to i64
; CHECK-NEXT:   call void @llvm.pathprof.count(i64 [[COUNTER]], i64 1)
; CHECK-NOT:    call
one:
  call void @llvm.pathprof.count(i64 7, i64 1)
  br label %same
two:
  call void @llvm.pathprof.count(i64 4, i64 1)
  br label %same
three:
  call void @llvm.pathprof.count(i64 9, i64 1)
  br label %same
same:
  ret void
}

declare void @llvm.pathprof.count(i64, i64)
