; RUN: not opt -S -passes=dxil %s 2>&1 | FileCheck %s --check-prefix=TABLE
; RUN: grep -v '^!' %s | not opt -S -passes=dxil 2>&1 | FileCheck %s

; No signatures are written, so a shader that has inputs or outputs is refused.

target triple = "dxil-pc-shadermodel6.0-pixel"

; CHECK: help: stage inputs and outputs are not supported
define void @main() "hlsl.shader"="pixel" {
  call void @llvm.dx.store.output.f32(i32 4, i32 0, i32 0, i8 0, i32 poison, float 1.0)
  ret void
}

; TABLE: error: the signatures of stage inputs and outputs, in !dx.semantic.signatures, are not supported
!dx.semantic.signatures = !{!0}
!0 = !{ptr @main, null, !{!{i32 0, !"SV_Target"}}}
