; The calls that the pass watches may be declared in any way, as old C does, and be made in any way.
; The IR stays valid.
;
; RUN: %opt -passes='default<O0>,verify' -disable-output %s
; RUN: %opt -passes='default<O2>,verify' -disable-output %s
target triple = "x86_64-pc-linux-gnu"

declare i32 @sigaction(...)
declare ptr @signal(i32, ptr)
declare i32 @execv(ptr, ptr)
declare void @_exit(...)
declare i32 @kill(...)
declare i64 @syscall(...)
declare i32 @_Fork()
declare i32 @clone(...)
declare i32 @__gxx_personality_v0(...)

define void @odd_arguments() {
  call i32 @sigaction()
  call i32 (i32, i32, double) @sigaction(i32 1, i32 0, double 0.0)
  call void (i32, ptr) @signal(i32 1, ptr null)
  call i32 @kill()
  call i64 @syscall()
  call i64 (i64) @syscall(i64 56)
  call i32 @clone()
  call i32 (i32, i32, i32, i32) @clone(i32 0, i32 0, i32 0, i32 0)
  call void (double) @_exit(double 1.0)
  ret void
}

define ptr @must_tail(i32 %number, ptr %handler) {
  %old = musttail call ptr @signal(i32 %number, ptr %handler)
  ret ptr %old
}

define ptr @invoked(i1 %which) personality ptr @__gxx_personality_v0 {
entry:
  br i1 %which, label %first, label %second
first:
  %old = invoke ptr @signal(i32 1, ptr null) to label %join unwind label %caught
second:
  invoke i32 @execv(ptr null, ptr null) to label %third unwind label %caught
third:
  invoke i32 @_Fork() to label %join unwind label %caught
join:
  %result = phi ptr [ %old, %first ], [ null, %third ]
  ret ptr %result
caught:
  landingpad { ptr, i32 } catch ptr null
  ret ptr null
}
