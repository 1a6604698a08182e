; RUN: not opt -S -passes=dxil-intrinsic-expansion,scalarizer,dxil-op-lower %s 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=define
; RUN: not opt -S -passes=dxil %s 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=define

; A call that expansion refuses hides none of op lowering's errors, and is reported once.

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK: error: in function both: return vector must have exactly 3 elements
; CHECK: error: in function both: Cannot create Sin operation: Invalid overload type
; CHECK: error: in function other: Cannot create Discard operation: Invalid stage
define double @both(<2 x float> %x, double %angle) "hlsl.export" {
  %cross = call <2 x float> @llvm.dx.cross(<2 x float> %x, <2 x float> %x)
  %lane = extractelement <2 x float> %cross, i32 1
  %wide = fpext float %lane to double
  %sin = call double @llvm.sin(double %angle)
  %sum = fadd double %sin, %wide
  ret double %sum
}

define void @other(i1 %c) "hlsl.export" {
  call void @llvm.dx.discard(i1 %c)
  ret void
}
