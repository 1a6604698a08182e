; RUN: opt -S -passes=dxil-translate-metadata %s | FileCheck %s

; Several lanes of an unbounded array of UAVs, with the check bit.

target triple = "dxil-pc-shadermodel6.7-compute"

; 2^12 + 2^13 + 2^15 + 2^33
; CHECK: !{i32 0, i64 8589979648, i32 4,
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %buffer = call target("dx.TypedBuffer", <4 x float>, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 -1, i32 0, ptr null)
  %checked = call { <4 x float>, i1 } @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", <4 x float>, 1, 0, 0) %buffer, i32 0)
  %mapped = extractvalue { <4 x float>, i1 } %checked, 1
  ret void
}

!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
