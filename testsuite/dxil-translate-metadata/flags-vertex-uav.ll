; RUN: opt -S -passes=dxil-translate-metadata %s | FileCheck %s

; A rasterizer-ordered UAV in a vertex shader, where resources may alias.

target triple = "dxil-pc-shadermodel6.7-vertex"

; 2^16 + 2^18
; CHECK: !{i32 0, i64 327680}
define void @main() "hlsl.shader"="vertex" {
  %buffer = call target("dx.TypedBuffer", float, 1, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  ret void
}

!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
!llvm.module.flags = !{!1}
!1 = !{i32 1, !"dx.resmayalias", i32 1}
