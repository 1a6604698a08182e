; RUN: not opt -S -passes=dxil %s 2>&1 | FileCheck %s --implicit-check-not=error:

; The triple gives the shader model and the stage.

; CHECK:      error: the module has no target triple
; CHECK-NEXT: help: give one like dxil-pc-shadermodel6.6-compute
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}
