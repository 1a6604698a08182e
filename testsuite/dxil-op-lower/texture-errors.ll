; RUN: not opt -disable-output -passes=dxil-op-lower %s 2>&1 | FileCheck %s --implicit-check-not=error:

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK: error: in function too_few: the Coordinate of this Texture2D must have 2 lanes
define void @too_few(i32 %i) {
  %t = call target("dx.Texture", <4 x float>, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  call <4 x float> @llvm.dx.resource.load.level(target("dx.Texture", <4 x float>, 0, 0, 0, 2) %t, i32 0, i32 0, <2 x i32> zeroinitializer)
  ret void
}

; CHECK: error: in function no_offsets: the Offset of this Texture2D must have 0 lanes
define void @no_offsets(i32 %i) {
  %t = call target("dx.Texture", <4 x float>, 1, 0, 0, 2) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  call <4 x float> @llvm.dx.resource.load.level.rw(target("dx.Texture", <4 x float>, 1, 0, 0, 2) %t, <2 x i32> zeroinitializer, i32 0, <2 x i32> splat (i32 1))
  ret void
}

; CHECK: error: in function no_arguments: this call does not have the intrinsic's signature
define void @no_arguments(i32 %i) {
  call float @llvm.dx.resource.samplecmp()
  ret void
}

; CHECK: error: in function no_texture: this call does not have the intrinsic's signature
define void @no_texture(i32 %i) {
  call void @llvm.dx.resource.store.texture(i32 0, i32 0, i32 0)
  ret void
}

declare <4 x float> @llvm.dx.resource.load.level(target("dx.Texture", <4 x float>, 0, 0, 0, 2), i32, i32, <2 x i32>)
declare <4 x float> @llvm.dx.resource.load.level.rw(target("dx.Texture", <4 x float>, 1, 0, 0, 2), <2 x i32>, i32, <2 x i32>)
declare float @llvm.dx.resource.samplecmp()
declare void @llvm.dx.resource.store.texture(i32, i32, i32)
