; A name that is no step, and a wrong setting, are errors.
;
; RUN: not %opt -passes=pathprof-nothing %s 2>&1 | FileCheck %s --check-prefix=NAME
; RUN: not %opt -passes='pathprof-reserve<x>' %s 2>&1 | FileCheck %s --check-prefix=NAME
; RUN: not env PATHPROF_MODE=fast %opt -passes=pathprof-hooks %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=MODE
target triple = "x86_64-pc-linux-gnu"

; NAME: unknown pass name 'pathprof-
; MODE: error: pathprof: PATHPROF_MODE is 'fast'; the valid values are all, paths, edges, time, light
