; RUN: not opt -S -passes=dxil-op-lower %s 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=define

; Which ops there are depends on the target.

; CHECK: error: the module has no target triple
; CHECK: help: give one like dxil-pc-shadermodel6.6-compute
define float @sin_f32(float %x) {
  %r = call float @llvm.sin(float %x)
  ret float %r
}
