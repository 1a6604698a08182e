; RUN: not opt -S -passes=dxil-intrinsic-expansion %s 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=define

; One run reports every call, in the order of the text, and prints no module.

target triple = "dxil-pc-shadermodel6.6-compute"

; CHECK: error: in function cross: return vector must have exactly 3 elements
; CHECK-NEXT: %r = call <2 x float> @llvm.dx.cross.v2f32(
; CHECK-NEXT: help: a cross product takes two vectors of 3 lanes
define <2 x float> @cross(<2 x float> %x, <2 x float> %y) {
  %r = call <2 x float> @llvm.dx.cross(<2 x float> %x, <2 x float> %y)
  ret <2 x float> %r
}

; CHECK: error: in function dot: Invalid dot product input vector: length is outside 2-4
; CHECK: help: split the vectors
define float @dot(<5 x float> %x, <5 x float> %y) {
  %r = call float @llvm.dx.fdot(<5 x float> %x, <5 x float> %y)
  ret float %r
}

; CHECK: error: in function brain_float: the target has no type bfloat
; CHECK: help: use half, float, double or an integer of up to 64 bits, or a vector of up to 1024
define bfloat @brain_float(bfloat %x) {
  %r = call bfloat @llvm.exp(bfloat %x)
  ret bfloat %r
}

; CHECK: error: in function huge_integer: the target has no type i128
; CHECK: help: use half, float, double or an integer of up to 64 bits, or a vector of up to 1024
define i128 @huge_integer(i128 %x) {
  %r = call i128 @llvm.bswap(i128 %x)
  ret i128 %r
}

; CHECK: error: in function scalable: the target has no type <vscale x 2 x float>
; CHECK: help: use half, float, double or an integer of up to 64 bits, or a vector of up to 1024
define <vscale x 2 x float> @scalable(<vscale x 2 x float> %x) {
  %r = call <vscale x 2 x float> @llvm.log(<vscale x 2 x float> %x)
  ret <vscale x 2 x float> %r
}

; CHECK: error: in function long_vector: the target has no type <1025 x float>
; CHECK: help: use half, float, double or an integer of up to 64 bits, or a vector of up to 1024
define <1025 x float> @long_vector(<1025 x float> %x) {
  %r = call <1025 x float> @llvm.log(<1025 x float> %x)
  ret <1025 x float> %r
}

; CHECK: error: in function pointer: the target has no type ptr
; CHECK: help: use half
define i1 @pointer(ptr %x) {
  %r = call i1 @llvm.dx.any(ptr %x)
  ret i1 %r
}

; CHECK: error: in function typed: a typed buffer's element has at most two 64-bit lanes
; CHECK: help: use a structured buffer
define <3 x i64> @typed(i32 %i) {
  %h = call target("dx.TypedBuffer", <3 x i64>, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %load = call { <3 x i64>, i1 } @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", <3 x i64>, 1, 0, 0) %h, i32 %i)
  %value = extractvalue { <3 x i64>, i1 } %load, 0
  ret <3 x i64> %value
}

; CHECK: error: in function integers: this call does not have the intrinsic's signature
; CHECK: help: it takes floating-point values
define i32 @integers(<2 x i32> %x) {
  %r = call i32 @llvm.vector.reduce.fmaximum(<2 x i32> %x)
  ret i32 %r
}

; CHECK: error: in function lanes: this call does not have the intrinsic's signature
; CHECK: help: it takes as many lanes as it returns
define <1 x i32> @lanes(float %x) {
  %r = call <1 x i32> @llvm.fptosi.sat(float %x)
  ret <1 x i32> %r
}

; CHECK: error: in function exponents: this call does not have the intrinsic's signature
; CHECK: help: it takes one exponent, or one for each lane
define float @exponents(float %x, <2 x i32> %y) {
  %r = call float @llvm.ldexp(float %x, <2 x i32> %y)
  ret float %r
}

; CHECK: error: in function length: this call does not have the intrinsic's signature
; CHECK: help: it takes one vector of the floating-point type that it returns
define float @length(<2 x i32> %x) {
  %r = call float @llvm.dx.length.f32(<2 x i32> %x)
  ret float %r
}

; CHECK: error: in function clamp: this call does not have the intrinsic's signature
; CHECK: help: it takes three values of the type that it returns
define i32 @clamp(i32 %x) {
  %r = call i32 @llvm.dx.clamp.i32(i32 %x)
  ret i32 %r
}

declare float @llvm.dx.length.f32(<2 x i32>)
declare i32 @llvm.dx.clamp.i32(i32)
