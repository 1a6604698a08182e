; RUN: not opt -disable-output -passes=dxil-translate-metadata %s 2>&1 | FileCheck %s --implicit-check-not=error:

target triple = "dxil-pc-shadermodel6.6-library"

define void @loops() {
; CHECK: error: {{.*}} "llvm.loop.unroll.count" must have 2 operands and the second must be a constant integer
  br label %a, !llvm.loop !0
a:
; CHECK: error: {{.*}} "llvm.loop.unroll.full" must be provided as a single operand
  br label %b, !llvm.loop !1
b:
; This is a hint in place of a loop's node, so it is dropped.
  br label %c, !llvm.loop !{!"llvm.loop.unroll.count"}
c:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.count", !"four"}}
!1 = distinct !{!1, !{!"llvm.loop.unroll.full", i32 1}}
