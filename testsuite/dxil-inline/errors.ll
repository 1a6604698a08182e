; RUN: not opt -S -passes=dxil-inline %s 2>&1 | FileCheck %s --implicit-check-not=error:

; What DXIL cannot call.

target triple = "dxil-pc-shadermodel6.6-compute"

declare void @elsewhere()

define void @even(i32 %n) {
  call void @odd(i32 %n)
  ret void
}

define void @odd(i32 %n) {
  call void @even(i32 %n)
  ret void
}

@target = global ptr null

; CHECK:      error: in function main: a shader has no indirect calls
; CHECK-NEXT:   call void %function()
; CHECK:      error: in function main: elsewhere is called but not defined
; CHECK:      error: in function main: the call does not match the signature of odd
; CHECK:      error: in function odd: a shader has no recursion, and this call leads back to even
; CHECK-NEXT:   call void @even(i32 %n)
; CHECK:      help: write a loop instead
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %function = load ptr, ptr @target
  call void %function()
  call void @elsewhere()
  call void @odd(float 1.0)
  call void @even(i32 4)
  ret void
}
