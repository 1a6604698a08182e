; RUN: opt -S -passes=dxil %s | FileCheck %s

; A name of four bytes that several handles share is no variable to make a word of.
; CHECK: !"Out", i32 0, i32 0, i32 2,

target triple = "dxil-pc-shadermodel6.6-compute"

@name = private constant [4 x i8] c"Out\00"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %h0 = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 2, i32 0, ptr @name)
  %p0 = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %h0, i32 0)
  store i32 0, ptr %p0
  %h1 = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 2, i32 1, ptr @name)
  %p1 = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %h1, i32 0)
  store i32 1, ptr %p1
  ret void
}
