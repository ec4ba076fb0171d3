; What is done around each kind of call.
;
; RUN: %opt -passes='pathprof-plan-frames,pathprof-lower-markers' %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

define void @timed() {
  ret void
}

; A callee with timers keeps its own frame, so the caller only moves the cursor.
; CHECK-LABEL: define void @calls_timed(
; CHECK-NOT:     _library
; CHECK:         store volatile ptr
; CHECK-NOT:     _library
; CHECK:         call void @timed()
; CHECK-NOT:     _library
; CHECK:         ret void
define void @calls_timed() {
  call void @timed()
  ret void
}

; CHECK-LABEL: define void @calls_external(
; CHECK:         __start_pathprof_{{.*}}enter_library
; CHECK:         call void @elsewhere()
; CHECK:         __start_pathprof_{{.*}}leave_library
define void @calls_external() {
  call void @elsewhere()
  ret void
}

; CHECK-LABEL: define void @calls_indirectly(
; CHECK:         __start_pathprof_{{.*}}enter_target{{.*}}ptr %target
; CHECK:         call void %target()
; CHECK:         __start_pathprof_{{.*}}leave_library
define void @calls_indirectly(ptr %target) {
  call void %target()
  ret void
}

; CHECK-LABEL: define double @calls_implicitly(
; CHECK:         __start_pathprof_{{.*}}enter_library
; CHECK:         frem double
; CHECK:         __start_pathprof_{{.*}}leave_library
define double @calls_implicitly(double %x, double %y) {
  %rest = frem double %x, %y
  ret double %rest
}

; CHECK-LABEL: define void @invokes(
; CHECK:         __start_pathprof_{{.*}}enter_library
; CHECK:         invoke void @elsewhere()
; CHECK:         __start_pathprof_{{.*}}leave_library
; CHECK:         landingpad
; CHECK:         __start_pathprof_{{.*}}land
; CHECK:         __start_pathprof_{{.*}}leave_frame
; CHECK:         resume
define void @invokes() personality ptr @__gxx_personality_v0 {
  invoke void @elsewhere() to label %returned unwind label %thrown
returned:
  ret void
thrown:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}

declare void @elsewhere()
declare i32 @__gxx_personality_v0(...)
