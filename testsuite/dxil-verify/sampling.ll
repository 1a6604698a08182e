; RUN: not opt -disable-output -passes=dxil-translate-metadata,dxil-op-lower,dxil-prepare,dxil-verify %s 2>&1 | FileCheck %s --implicit-check-not=error:

; Integers can be gathered and have a level of detail, but cannot be filtered.

target triple = "dxil-pc-shadermodel6.6-library"

define void @gather_integers() {
  %t = call target("dx.Texture", <4 x i32>, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %s = call target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  call <4 x i32> @llvm.dx.resource.gather.gather_integers(target("dx.Texture", <4 x i32>, 0, 0, 0, 2) %t, target("dx.Sampler", 0) %s, <2 x float> zeroinitializer, i32 0, <2 x i32> zeroinitializer)
  ret void
}
declare <4 x i32> @llvm.dx.resource.gather.gather_integers(target("dx.Texture", <4 x i32>, 0, 0, 0, 2), target("dx.Sampler", 0), <2 x float>, i32, <2 x i32>)

define void @detail_of_integers() {
  %t = call target("dx.Texture", <4 x i32>, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %s = call target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  call float @llvm.dx.resource.calculate.lod.detail_of_integers(target("dx.Texture", <4 x i32>, 0, 0, 0, 2) %t, target("dx.Sampler", 0) %s, <2 x float> zeroinitializer)
  ret void
}
declare float @llvm.dx.resource.calculate.lod.detail_of_integers(target("dx.Texture", <4 x i32>, 0, 0, 0, 2), target("dx.Sampler", 0), <2 x float>)

define void @detail_of_volume() {
  %t = call target("dx.Texture", float, 0, 0, 0, 4) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %s = call target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  call float @llvm.dx.resource.calculate.lod.detail_of_volume(target("dx.Texture", float, 0, 0, 0, 4) %t, target("dx.Sampler", 0) %s, <3 x float> zeroinitializer)
  ret void
}
declare float @llvm.dx.resource.calculate.lod.detail_of_volume(target("dx.Texture", float, 0, 0, 0, 4), target("dx.Sampler", 0), <3 x float>)

; CHECK-DAG: error: in function gather_volume: TextureGather cannot work on resource
define void @gather_volume() {
  %t = call target("dx.Texture", float, 0, 0, 0, 4) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %s = call target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  call <4 x float> @llvm.dx.resource.gather.gather_volume(target("dx.Texture", float, 0, 0, 0, 4) %t, target("dx.Sampler", 0) %s, <3 x float> zeroinitializer, i32 0, <3 x i32> zeroinitializer)
  ret void
}
declare <4 x float> @llvm.dx.resource.gather.gather_volume(target("dx.Texture", float, 0, 0, 0, 4), target("dx.Sampler", 0), <3 x float>, i32, <3 x i32>)

; CHECK-DAG: error: in function gather_writable: TextureGather cannot work on resource
define void @gather_writable() {
  %t = call target("dx.Texture", float, 1, 0, 0, 2) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %s = call target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  call <4 x float> @llvm.dx.resource.gather.gather_writable(target("dx.Texture", float, 1, 0, 0, 2) %t, target("dx.Sampler", 0) %s, <2 x float> zeroinitializer, i32 0, <2 x i32> zeroinitializer)
  ret void
}
declare <4 x float> @llvm.dx.resource.gather.gather_writable(target("dx.Texture", float, 1, 0, 0, 2), target("dx.Sampler", 0), <2 x float>, i32, <2 x i32>)

; CHECK-DAG: error: in function sample_integers: SampleLevel cannot work on resource
define void @sample_integers() {
  %t = call target("dx.Texture", <4 x i32>, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %s = call target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  call <4 x float> @llvm.dx.resource.samplelevel.sample_integers(target("dx.Texture", <4 x i32>, 0, 0, 0, 2) %t, target("dx.Sampler", 0) %s, <2 x float> zeroinitializer, float 0.0, <2 x i32> zeroinitializer)
  ret void
}
declare <4 x float> @llvm.dx.resource.samplelevel.sample_integers(target("dx.Texture", <4 x i32>, 0, 0, 0, 2), target("dx.Sampler", 0), <2 x float>, float, <2 x i32>)

!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
