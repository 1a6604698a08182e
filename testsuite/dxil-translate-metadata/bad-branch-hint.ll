; RUN: not opt -S -passes=dxil-translate-metadata %s 2>&1 | FileCheck %s

target triple = "dxil-pc-shadermodel6.6-library"

define void @main(i1 %c) {
; CHECK: error: in function main: !hlsl.controlflow.hint must be a name and an integer
  br i1 %c, label %end, label %end, !hlsl.controlflow.hint !0
end:
  ret void
}

!0 = !{!"hlsl.controlflow.hint", !"flatten"}
