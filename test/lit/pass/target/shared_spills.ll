; In unoptimised code, values that live across our assembly take turns in one variable.
;
; RUN: %opt -passes=pathprof-share-spills %s | FileCheck %s --implicit-check-not=alloca
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define void @twice(
; CHECK:         %spill = alloca i64
define void @twice(ptr %from) noinline optnone {
  ; CHECK:      store i32 %first, ptr %spill
  ; CHECK-NEXT: asm
  ; CHECK-NEXT: [[FIRST:%.+]] = load i32, ptr %spill
  ; CHECK-NEXT: call void @use(i32 [[FIRST]])
  %first = load i32, ptr %from
  call void asm sideeffect "", "~{r9}"(), !nosanitize !{}
  call void @use(i32 %first)

  ; CHECK: store i32 %second, ptr %spill
  %second = load i32, ptr %from
  call void asm sideeffect "", "~{r9}"(), !nosanitize !{}
  call void @use(i32 %second)

  ; The program's own assembly is left as it is.
  ; CHECK: call void @use(i32 %third)
  %third = load i32, ptr %from
  call void asm sideeffect "", "~{r9}"()
  call void @use(i32 %third)
  ret void
}

declare void @use(i32)
