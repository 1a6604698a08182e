; RUN: not opt -S -passes=dxil-op-lower %s 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=define
; RUN: not opt -S -passes=dxil-op-lower -mtriple=dxil-pc-shadermodel6.4 %s 2>&1 | FileCheck %s --check-prefix=STAGE --implicit-check-not=define

; Which ops there are depends on the target.

; CHECK: error: the module has no target triple
; CHECK: help: give one like dxil-pc-shadermodel6.6-compute
; STAGE: error: the triple {{.*}} names no shader stage{{.*}} 1.4: Unknown Compilation Target Shader Stage specified
define float @sin_f32(float %x) {
  %r = call float @llvm.sin(float %x)
  ret float %r
}
