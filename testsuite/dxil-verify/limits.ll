; RUN: not opt -S -passes=dxil-translate-metadata,dxil-op-lower,dxil-prepare,dxil-verify %s 2>&1 | FileCheck %s --implicit-check-not=error:

; Of each pair, the first is at the limit and the second beyond it.

target triple = "dxil-pc-shadermodel6.0-compute"

; CHECK: error: groupshared memory takes 32772 bytes, of which tile takes the most, and the limit is 32768
@tile = addrspace(3) global [8192 x i32] undef
@count = addrspace(3) global i32 undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  store i32 0, ptr addrspace(3) @tile
  store i32 0, ptr addrspace(3) @count

; CHECK: error: resource at t1, space0 has a stride of 2052 bytes, and the limit is 2048
  %long = call target("dx.RawBuffer", [512 x i32], 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %too.long = call target("dx.RawBuffer", [513 x i32], 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
; CHECK: error: resource at t3, space0 has a stride of 6 bytes, which must be a multiple of 4
; CHECK-NEXT: help: the module flag dx.nativelowprec
  %even = call target("dx.RawBuffer", [2 x half], 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  %odd = call target("dx.RawBuffer", [3 x half], 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr null)
; CHECK: error: resource at t5, space0 has elements of over four lanes or 16 bytes
  %wide = call target("dx.TypedBuffer", <2 x double>, 0, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 4, i32 1, i32 0, ptr null)
  %too.wide = call target("dx.TypedBuffer", <3 x double>, 0, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 5, i32 1, i32 0, ptr null)
; CHECK: error: resource at t6, space0 must have elements of 16-, 32- or 64-bit numbers
  %bools = call target("dx.TypedBuffer", i1, 0, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 6, i32 1, i32 0, ptr null)
; CHECK: error: resource at u0, space0 is rasterizer-ordered, which only a pixel shader's may be
  %ordered = call target("dx.TypedBuffer", i32, 1, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
; CHECK: error: resource at u1, space0 is a cube texture, which cannot be written
  %cube = call target("dx.Texture", float, 1, 0, 0, 5) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
; CHECK: error: resource at b1, space0 takes 65540 bytes, and the limit of a cbuffer is 65536
  %large = call target("dx.CBuffer", <{ [16384 x i32] }>) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %too.large = call target("dx.CBuffer", <{ [16385 x i32] }>) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  ret void
}
