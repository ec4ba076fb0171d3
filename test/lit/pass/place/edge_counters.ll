; Only the cold side of a branch and the exit are counted. The other edges follow from those.
;
; RUN: env PATHPROF_MODE=edges %opt -passes=pathprof-count-graphs %s \
; RUN:   | FileCheck %s --implicit-check-not='call void'
target triple = "x86_64-pc-linux-gnu"

define void @diamond(i1 %which) {
entry:
  br i1 %which, label %hot, label %cold, !prof !{!"branch_weights", i32 99, i32 1}
hot:
  br label %join

; CHECK-LABEL: cold:
; CHECK-NEXT:    call void @llvm.pathprof.count(
cold:
  br label %join

; CHECK-LABEL: join:
; CHECK-NEXT:    call void @llvm.pathprof.count(
join:
  ret void
}
