; RUN: not opt -disable-output -passes=dxil %s 2>&1 | FileCheck %s --implicit-check-not=error:

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK-DAG: error: resource at u1, space0 is a writable multisampled texture
define i32 @multisampled() {
  %t = call target("dx.MSTexture", float, 1, 0, 0, 3) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %width = call i32 @llvm.dx.resource.getdimensions.x(target("dx.MSTexture", float, 1, 0, 0, 3) %t)
  ret i32 %width
}

; CHECK-DAG: error: in function both_ways: sampler at s0, space0 must serve only comparisons, or none
define void @both_ways(i32 %i) {
  %t = call target("dx.Texture", <4 x float>, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %s = call target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  call float @llvm.dx.resource.samplecmplevelzero(target("dx.Texture", <4 x float>, 0, 0, 0, 2) %t, target("dx.Sampler", 0) %s, <2 x float> zeroinitializer, float 0.0, <2 x i32> zeroinitializer)
  call <4 x float> @llvm.dx.resource.samplelevel(target("dx.Texture", <4 x float>, 0, 0, 0, 2) %t, target("dx.Sampler", 0) %s, <2 x float> zeroinitializer, float 0.0, <2 x i32> zeroinitializer)
  ret void
}

; CHECK-DAG: error: in function far_offset: an offset must be a constant from -8 to 7
define void @far_offset(i32 %i) {
  %t = call target("dx.Texture", <4 x float>, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  call <4 x float> @llvm.dx.resource.load.level(target("dx.Texture", <4 x float>, 0, 0, 0, 2) %t, <2 x i32> zeroinitializer, i32 0, <2 x i32> <i32 8, i32 0>)
  ret void
}

; CHECK-DAG: error: in function variable_channel: the channel must be a constant
define void @variable_channel(i32 %i) {
  %t = call target("dx.Texture", <4 x float>, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %s = call target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  call <4 x float> @llvm.dx.resource.gather(target("dx.Texture", <4 x float>, 0, 0, 0, 2) %t, target("dx.Sampler", 0) %s, <2 x float> zeroinitializer, i32 %i, <2 x i32> zeroinitializer)
  ret void
}

; CHECK-DAG: error: in function load_from_cube: TextureLoad cannot work on resource at t1
define void @load_from_cube(i32 %i) {
  %t = call target("dx.Texture", <4 x float>, 0, 0, 0, 5) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  call <4 x float> @llvm.dx.resource.load.level.cube(target("dx.Texture", <4 x float>, 0, 0, 0, 5) %t, <3 x i32> zeroinitializer, i32 0, <2 x i32> zeroinitializer)
  ret void
}

; CHECK-DAG: error: in function sample_writable: Sample cannot work on resource at u0
define void @sample_writable(i32 %i) {
  %t = call target("dx.Texture", <4 x float>, 1, 0, 0, 2) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %s = call target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  call <4 x float> @llvm.dx.resource.sample(target("dx.Texture", <4 x float>, 1, 0, 0, 2) %t, target("dx.Sampler", 0) %s, <2 x float> zeroinitializer, <2 x i32> zeroinitializer)
  ret void
}

declare float @llvm.dx.resource.samplecmplevelzero(target("dx.Texture", <4 x float>, 0, 0, 0, 2), target("dx.Sampler", 0), <2 x float>, float, <2 x i32>)
declare <4 x float> @llvm.dx.resource.samplelevel(target("dx.Texture", <4 x float>, 0, 0, 0, 2), target("dx.Sampler", 0), <2 x float>, float, <2 x i32>)
declare <4 x float> @llvm.dx.resource.load.level(target("dx.Texture", <4 x float>, 0, 0, 0, 2), <2 x i32>, i32, <2 x i32>)
declare <4 x float> @llvm.dx.resource.gather(target("dx.Texture", <4 x float>, 0, 0, 0, 2), target("dx.Sampler", 0), <2 x float>, i32, <2 x i32>)
declare <4 x float> @llvm.dx.resource.load.level.cube(target("dx.Texture", <4 x float>, 0, 0, 0, 5), <3 x i32>, i32, <2 x i32>)
declare <4 x float> @llvm.dx.resource.sample(target("dx.Texture", <4 x float>, 1, 0, 0, 2), target("dx.Sampler", 0), <2 x float>, <2 x i32>)

!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
