; Two branches that become one give a new decision. With no source, the successor that comes next
; in the function is "yes".
;
; RUN: %opt -disable-output %s -passes='pathprof-read-decisions,function(simplifycfg,instcombine),\
; RUN:pathprof-follow-decisions,pathprof-count-graphs,pathprof-print' | tr -d '\n' | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

declare void @work()

; CHECK:      edges { to: 1 outcomes { decision: 2 arms: 0 } }
; CHECK-SAME: edges { to: 2 value: 1 outcomes { decision: 2 arms: 1 } }
; CHECK-SAME: decisions { kind: ALL_OF operands { arms: 0 } operands { decision: 1 arms: 0 }}
define void @both(i32 %a, i32 %b) !dbg !3 {
  %first = icmp ne i32 %a, 0, !dbg !4
  br i1 %first, label %right, label %end, !dbg !4
right:
  %second = icmp ne i32 %b, 7, !dbg !5
  br i1 %second, label %then, label %end, !dbg !5
then:
  call void @work(), !dbg !5
  br label %end
end:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "absent.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "both", file: !1, line: 1, unit: !0, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 2, column: 7, scope: !3)
!5 = !DILocation(line: 2, column: 12, scope: !3)
