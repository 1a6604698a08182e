; RUN: not opt -disable-output -passes=dxil-op-lower %s 2>&1 | FileCheck %s --implicit-check-not=error:

target triple = "dxil-pc-shadermodel6.6-library"

@dx.op.unary.f32 = global i32 0

; CHECK: error: in function sine: the module has its own @dx.op.unary.f32
define float @sine(float %x) {
  %y = call float @llvm.sin.f32(float %x)
  ret float %y
}
