; An increment is not put off past a call, which might end the program.
;
; RUN: %opt -passes='pathprof-reserve<2>,pathprof-join-counts' %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

define void @apart() {
  ; CHECK:      call void @llvm.pathprof.count(i64 0, i64 1)
  ; CHECK-NEXT: call void @may_exit()
  ; CHECK-NEXT: call void @llvm.pathprof.count(i64 1, i64 1)
  call void @llvm.pathprof.count(i64 0, i64 1)
  call void @may_exit()
  call void @llvm.pathprof.count(i64 1, i64 1)
  ret void
}

declare void @may_exit()

declare void @llvm.pathprof.count(i64, i64)
