; Mode `light` polls where time passes from one frame to another, and marks each call.
;
; RUN: env PATHPROF_MODE=light %opt -passes=pathprof-lower-light %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define void @calls_own(
; CHECK:         ".cfi_escape 22,11,14,
; CHECK:         "cmpl %fs:
; CHECK:         "decl %fs:
; CHECK:         ".cfi_escape 20,11,1,203; "
; CHECK-NEXT:    call void @calls_library(
; CHECK-NEXT:    store
; CHECK-NEXT:    ret void
define void @calls_own(ptr %p) {
  call void @calls_library(ptr %p)
  store i8 0, ptr %p
  ret void
}

; The division is worth a poll before the call, and the second one another before the return.
; CHECK-LABEL: define void @calls_library(
; CHECK:         udiv
; CHECK:         cmpl %fs:
; CHECK:         call ptr @malloc(
; CHECK-NEXT:    cmpl %fs:
; CHECK:         udiv
; CHECK:         cmpl %fs:
; CHECK:         ret void
define void @calls_library(ptr %p) {
  %a = load i64, ptr %p
  %b = udiv i64 7, %a
  %c = call ptr @malloc(i64 %b)
  %d = udiv i64 9, %a
  store i64 %d, ptr %c
  ret void
}

; CHECK-LABEL: define void @calls_unknown(
; CHECK:         "cmpb $$1, $1"
; CHECK:         call void @unknown()
; CHECK-NEXT:    br label
; CHECK:         call void @unknown()
; CHECK-NEXT:    call __start_pathprof_{{.*}}_poll
define void @calls_unknown() {
  call void @unknown()
  ret void
}

; CHECK-LABEL: define void @may_be_endless(
; CHECK:         subq %rsp
; CHECK:         notail call void @unknown()
; CHECK:         {{ }}tail call void @unknown()
define void @may_be_endless() {
  tail call void @unknown()
  ret void
}

declare ptr @malloc(i64)
declare void @unknown()
