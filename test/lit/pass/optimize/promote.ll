; Before vectorising, a counter that only some trips pass moves into a register too.
;
; RUN: %opt -passes='pathprof-reserve<1>,pathprof-promote' %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

define void @search(ptr %flags) {
entry:
  br label %loop
loop:
  %hit = load volatile i1, ptr %flags
  br i1 %hit, label %sometimes, label %latch

; CHECK-LABEL: sometimes:
; CHECK-NEXT:    add i64 %trips{{.*}}, 1
; CHECK-NEXT:    br label %latch
sometimes:
  call void @llvm.pathprof.count(i64 0, i64 1)
  br label %latch
latch:
  %again = load volatile i1, ptr %flags
  br i1 %again, label %loop, label %done

; CHECK-LABEL: done:
; CHECK-NEXT:    call void @llvm.pathprof.count(i64 0, i64 %trips
done:
  ret void
}

declare void @llvm.pathprof.count(i64, i64)
