; A phi gives each path its number, and one marker at the exit counts it.
;
; RUN: env PATHPROF_MODE=paths %opt -passes=pathprof-count-graphs %s \
; RUN:   | FileCheck %s --implicit-check-not='call void'
target triple = "x86_64-pc-linux-gnu"

define void @diamond(i1 %which) {
entry:
  br i1 %which, label %left, label %right
left:
  br label %join
right:
  br label %join

; CHECK-LABEL: join:
; CHECK-NEXT:    %path = phi i64 [ 1, %right ], [ 0, %left ]
; CHECK-NEXT:    [[COUNTER:%.+]] = add i64 %path, [[#]]
; CHECK-NEXT:    call void @llvm.pathprof.count(i64 [[COUNTER]], i64 1)
join:
  ret void
}
