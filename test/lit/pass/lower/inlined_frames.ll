; An inlined copy keeps a frame if its loop is still there. Otherwise it is only counted.
;
; RUN: env PATHPROF_MODE=time %opt %s \
; RUN:   -passes='pathprof-count-entries,always-inline,function(sccp,simplifycfg),pathprof-plan-frames,pathprof-lower-markers' \
; RUN:   | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

define void @helper(ptr %flag, i1 %waits) alwaysinline !dbg !3 {
  br i1 %waits, label %loop, label %done, !dbg !6
loop:
  %again = load volatile i1, ptr %flag, !dbg !6
  br i1 %again, label %loop, label %done, !dbg !6
done:
  ret void, !dbg !6
}

; CHECK-LABEL: define void @with_loop(
; CHECK:         __start_pathprof_{{.*}}enter_frame
; CHECK:         store volatile i8 2
; CHECK:         load volatile i1, ptr %flag
; CHECK:         __start_pathprof_{{.*}}leave_frame
; CHECK:         __start_pathprof_{{.*}}leave_frame
; CHECK:         ret void
define void @with_loop(ptr %flag) !dbg !4 {
  call void @helper(ptr %flag, i1 true), !dbg !7
  ret void, !dbg !7
}

; One addition is for its own calls, and one for the helper's.
; CHECK-LABEL: define void @without_loop(
; CHECK-NOT:     enter_frame
; CHECK:         asm sideeffect "add
; CHECK-NOT:     enter_frame
; CHECK:         asm sideeffect "add
; CHECK-NOT:     enter_frame
; CHECK:         ret void
define void @without_loop(ptr %flag) !dbg !5 {
  call void @helper(ptr %flag, i1 false), !dbg !8
  ret void, !dbg !8
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "inlined.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "helper", file: !1, type: !9, spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(name: "with_loop", file: !1, type: !9, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "without_loop", file: !1, type: !9, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DILocation(line: 1, scope: !3)
!7 = !DILocation(line: 2, scope: !4)
!8 = !DILocation(line: 3, scope: !5)
!9 = !DISubroutineType(types: !{})
