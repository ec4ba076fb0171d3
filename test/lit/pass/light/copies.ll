; Mode `light` counts in a second copy of the code, and the first has no trace of the markers.
;
; RUN: env PATHPROF_MODE=light %opt -passes='pathprof-reserve<9>,pathprof-lower-light' %s \
; RUN:   | FileCheck %s --implicit-check-not='call void @llvm.pathprof'
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define i64 @apart(
; CHECK-NOT:     select
; CHECK:         musttail call i64 @apart.counting(i64 %x, i1 %c)
define i64 @apart(i64 %x, i1 %c) {
  %counter = select i1 %c, i64 1, i64 2
  call void @llvm.pathprof.count(i64 %counter, i64 1)
  ret i64 %x
}

; The fast copy is a loop by itself, which leaves for the shared head when its trips are used up.
; CHECK-LABEL: define void @together(
; CHECK:       check:
; CHECK:         icmp sgt
; CHECK:         store volatile
; CHECK-NOT:     _light"
; CHECK:         "decq $0"
; CHECK:         br i1 %{{.*}}, label %{{.*}}, label %check
; CHECK:         store volatile
; CHECK:         _light", {{.*}}, i64 3, i64 1,
define void @together(ptr %p) {
  br label %loop
loop:
  %i = phi i64 [ 0, %0 ], [ %next, %loop ]
  store volatile i64 %i, ptr %p
  call void @llvm.pathprof.count(i64 3, i64 1)
  %next = add i64 %i, 1
  br label %loop
}

; CHECK-LABEL: define void @single(
; CHECK:         "label:"
; CHECK-NOT:     "label:"
; CHECK:         "testq %r9, %r9; jns {{.*}}, i64 4, i64 1,
; CHECK-NOT:     "label:"
define void @single() {
  call void asm sideeffect "label:", ""()
  call void @llvm.pathprof.count(i64 4, i64 1)
  ret void
}

; CHECK-LABEL: define internal i64 @apart.counting(
; CHECK:         %counter = select
; CHECK:         _light", {{.*}}, i64 %counter, i64 1,

declare void @llvm.pathprof.count(i64, i64)
