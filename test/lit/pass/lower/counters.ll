; A marker becomes one instruction, which adds to the running thread's counter.
;
; RUN: env PATHPROF_MODE=edges %opt -passes='pathprof-reserve<1>,pathprof-lower-markers' %s \
; RUN:   | FileCheck %s --implicit-check-not='call void @llvm.pathprof'
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define void @counted(
; CHECK:         call __start_pathprof_{{.*}}find_counters
define void @counted() {
  ; CHECK:      asm sideeffect "addq $1, $0"{{.*}}, i64 5)
  ; CHECK-NEXT: ret void
  call void @llvm.pathprof.count(i64 0, i64 5)
  ret void
}

declare void @llvm.pathprof.count(i64, i64)
