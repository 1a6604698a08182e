; RUN: opt -S -passes=dxil-translate-metadata %s | FileCheck %s

; Converting a double to an integer needs one.

target triple = "dxil-pc-shadermodel6.6-compute"

; 2^2 + 2^6 + 2^20
; CHECK: !{i32 0, i64 1048644, i32 4,
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %long = fptosi double 1.0 to i64
  ret void
}

!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
