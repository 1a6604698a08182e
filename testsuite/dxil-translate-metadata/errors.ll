; RUN: not opt -S -passes=dxil-translate-metadata %s 2>&1 | FileCheck %s --implicit-check-not=error:

; Entry points and hints that DXIL cannot describe.

target triple = "dxil-pc-shadermodel6.6-compute"

; CHECK: error: in function range: Shader model 6.8 or greater is required
define void @range() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" "hlsl.wavesize"="16,32,0" {
  ret void
}

; CHECK: error: in function second: Non-library shader: One and only one entry expected
; CHECK-NEXT: help: for several entry points, end the triple in -library
; CHECK: error: in function pixel: Shader stage 'ps' for entry 'pixel' different from specified target profile 'compute'
define void @pixel() "hlsl.shader"="pixel" {
  ret void
}

define void @second() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}

; CHECK: error: in function loop: Invalid "llvm.loop" metadata: Provided conflicting hints
define void @loop() {
entry:
  br label %body
body:
  br label %body, !llvm.loop !0
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.full"}, !{!"llvm.loop.unroll.disable"}}
