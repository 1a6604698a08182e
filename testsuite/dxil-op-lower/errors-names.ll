; RUN: not opt -S -passes=dxil-op-lower %s 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=define

; The module's own function or struct has one of DXIL's names.

target triple = "dxil-pc-shadermodel6.6-compute"

%dx.types.splitdouble = type { i64 }

@holder = global %dx.types.splitdouble zeroinitializer

declare void @dx.op.unary.f32()

; CHECK: error: in function function: the module has its own @dx.op.unary.f32, which differs from DXIL's
; CHECK: help: rename it
define float @function(float %x) {
  %r = call float @llvm.sin(float %x)
  ret float %r
}

; CHECK: error: in function struct: the module has its own %dx.types.splitdouble, which differs from DXIL's
; CHECK: help: rename it
define { i32, i32 } @struct(double %x) {
  %r = call { i32, i32 } @llvm.dx.splitdouble(double %x)
  ret { i32, i32 } %r
}
