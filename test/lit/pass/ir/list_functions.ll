; Each defined function is described, with the reason if it is skipped.
;
; RUN: %opt -passes='pathprof-list-functions,pathprof-print' -disable-output %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

; CHECK-NOT: "declared"
declare void @declared()

; CHECK:      symbol: "private_one"
; CHECK-NEXT: local: true
; CHECK-NEXT: }
define internal void @private_one() {
  ret void
}

; CHECK:      symbol: "bare"
; CHECK-NEXT: skipped: "it is naked"
define void @bare() naked {
  unreachable
}
