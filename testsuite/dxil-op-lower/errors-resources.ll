; RUN: not opt -S -passes=dxil-op-lower %s 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=define

; Accesses that no op can make.

target triple = "dxil-pc-shadermodel6.6-compute"

; CHECK: error: in function five_lanes: Buffer store data must have at most 4 elements
; CHECK: help: split the access
define void @five_lanes(i32 %i, <5 x float> %value) {
  %h = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i8, 1, 0) %h, i32 %i, i32 poison, <5 x float> %value)
  ret void
}

; CHECK: error: in function eight_lanes: Buffer load data must have at most 4 elements
; CHECK: help: split the access
define <8 x i16> @eight_lanes(i32 %i) {
  %h = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %load = call { <8 x i16>, i1 } @llvm.dx.resource.load.rawbuffer(target("dx.RawBuffer", i8, 1, 0) %h, i32 %i, i32 poison)
  %value = extractvalue { <8 x i16>, i1 } %load, 0
  ret <8 x i16> %value
}

; CHECK: error: in function typed_double: Cannot create BufferLoad operation: Invalid overload type
; CHECK: help: BufferLoad takes half, float, i16 or i32, and this call has double
define double @typed_double(i32 %i) {
  %h = call target("dx.TypedBuffer", double, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %load = call { double, i1 } @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", double, 1, 0, 0) %h, i32 %i)
  %value = extractvalue { double, i1 } %load, 0
  ret double %value
}

; CHECK: error: in function short_row: Type mismatch between intrinsic and DXIL op
; CHECK: help: the op returns { float, float, float, float }
define float @short_row(i32 %i) {
  %h = call target("dx.CBuffer", <{ [4 x <4 x i32>] }>) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %row = call { float, float } @llvm.dx.resource.load.cbufferrow.2(target("dx.CBuffer", <{ [4 x <4 x i32>] }>) %h, i32 %i)
  %r = extractvalue { float, float } %row, 1
  ret float %r
}

; CHECK: error: in function loaded: cannot tell which resource this handle stands for
; CHECK: help: a handle must go straight from
define i32 @loaded(ptr %p) {
  %h = load target("dx.TypedBuffer", float, 1, 0, 0), ptr %p
  %r = call i32 @llvm.dx.resource.getdimensions.x(target("dx.TypedBuffer", float, 1, 0, 0) %h)
  ret i32 %r
}
