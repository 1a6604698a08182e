; RUN: opt -S -passes=dxil-translate-metadata %s | FileCheck %s

; Dividing floats near doubles needs no extension for doubles.

target triple = "dxil-pc-shadermodel6.6-compute"

; 2^0 + 2^2
; CHECK: !{i32 0, i64 5, i32 4,
define void @main() noinline optnone "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %double = fadd double 1.0, 2.0
  %float = fdiv float 1.0, 3.0
  ret void
}

!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
