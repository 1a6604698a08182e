; RUN: opt -S -passes=dxil-op-lower %s | FileCheck %s
; RUN: opt -S -passes=dxil %s | FileCheck %s --check-prefix=FINAL
; RUN: sed 's/i32 1, i32 8}$/i32 1, i32 7}/' %s | opt -S -passes=dxil | FileCheck %s --check-prefix=OLD

; Each op on a texture. The shapes take turns, and each leaves other operands undefined.

target triple = "dxil-pc-shadermodel6.6-pixel"

define void @main() "hlsl.shader"="pixel" {
  %line = call target("dx.Texture", <4 x float>, 0, 0, 0, 1) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %lines = call target("dx.Texture", <4 x float>, 0, 0, 0, 6) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %plane = call target("dx.Texture", <4 x float>, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  %volume = call target("dx.Texture", <4 x float>, 0, 0, 0, 4) @llvm.dx.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr null)
  %cube = call target("dx.Texture", float, 0, 0, 0, 5) @llvm.dx.resource.handlefrombinding(i32 0, i32 4, i32 1, i32 0, ptr null)
  %cubes = call target("dx.Texture", <4 x float>, 0, 0, 0, 9) @llvm.dx.resource.handlefrombinding(i32 0, i32 5, i32 1, i32 0, ptr null)
  %ms = call target("dx.MSTexture", <4 x float>, 0, 4, 0, 3) @llvm.dx.resource.handlefrombinding(i32 0, i32 6, i32 1, i32 0, ptr null)
  %depth = call target("dx.Texture", float, 0, 0, 0, 7) @llvm.dx.resource.handlefrombinding(i32 0, i32 7, i32 1, i32 0, ptr null)
  %out = call target("dx.Texture", <2 x float>, 1, 0, 0, 4) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %plain = call target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %shadow = call target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
; CHECK: @dx.op.sample.f32(i32 60, %dx.types.Handle %line_annot, %dx.types.Handle %plain_annot, float 1.000000e+00, float undef, float undef, float undef, i32 -8, i32 undef, i32 undef, float undef)
  call <4 x float> @llvm.dx.resource.sample(target("dx.Texture", <4 x float>, 0, 0, 0, 1) %line, target("dx.Sampler", 0) %plain, float 1.0, i32 -8)
; CHECK: @dx.op.sample.f32(i32 60, %dx.types.Handle %lines_annot, %dx.types.Handle %plain_annot, float 1.000000e+00, float 2.000000e+00, float undef, float undef, i32 7, i32 undef, i32 undef, float 5.000000e+00)
  call <4 x float> @llvm.dx.resource.sample.clamp(target("dx.Texture", <4 x float>, 0, 0, 0, 6) %lines, target("dx.Sampler", 0) %plain, <2 x float> <float 1.0, float 2.0>, i32 7, float 5.0)
; CHECK: @dx.op.sampleBias.f32(i32 61, %dx.types.Handle %volume_annot, %dx.types.Handle %plain_annot, float 1.000000e+00, float 2.000000e+00, float 3.000000e+00, float undef, i32 1, i32 2, i32 3, float 4.000000e+00, float undef)
  call <4 x float> @llvm.dx.resource.samplebias(target("dx.Texture", <4 x float>, 0, 0, 0, 4) %volume, target("dx.Sampler", 0) %plain, <3 x float> <float 1.0, float 2.0, float 3.0>, float 4.0, <3 x i32> <i32 1, i32 2, i32 3>)
; CHECK: @dx.op.sampleBias.f32(i32 61, %dx.types.Handle %cubes_annot, %dx.types.Handle %plain_annot, float 1.000000e+00, float 2.000000e+00, float 3.000000e+00, float 4.000000e+00, i32 undef, i32 undef, i32 undef, float 5.000000e+00, float 6.000000e+00)
  call <4 x float> @llvm.dx.resource.samplebias.clamp(target("dx.Texture", <4 x float>, 0, 0, 0, 9) %cubes, target("dx.Sampler", 0) %plain, <4 x float> <float 1.0, float 2.0, float 3.0, float 4.0>, float 5.0, <3 x i32> zeroinitializer, float 6.0)
; CHECK: @dx.op.sampleLevel.f32(i32 62, %dx.types.Handle %plane_annot, %dx.types.Handle %plain_annot, float 1.000000e+00, float 2.000000e+00, float undef, float undef, i32 4, i32 5, i32 undef, float 3.000000e+00)
  call <4 x float> @llvm.dx.resource.samplelevel(target("dx.Texture", <4 x float>, 0, 0, 0, 2) %plane, target("dx.Sampler", 0) %plain, <2 x float> <float 1.0, float 2.0>, float 3.0, <2 x i32> <i32 4, i32 5>)
; CHECK: @dx.op.sampleGrad.f32(i32 63, %dx.types.Handle %cube_annot, %dx.types.Handle %plain_annot, float 1.000000e+00, float 2.000000e+00, float 3.000000e+00, float undef, i32 undef, i32 undef, i32 undef, float 4.000000e+00, float 5.000000e+00, float 6.000000e+00, float 7.000000e+00, float 8.000000e+00, float 9.000000e+00, float undef)
  call float @llvm.dx.resource.samplegrad(target("dx.Texture", float, 0, 0, 0, 5) %cube, target("dx.Sampler", 0) %plain, <3 x float> <float 1.0, float 2.0, float 3.0>, <3 x float> <float 4.0, float 5.0, float 6.0>, <3 x float> <float 7.0, float 8.0, float 9.0>, <3 x i32> zeroinitializer)
; CHECK: @dx.op.sampleGrad.f32(i32 63, %dx.types.Handle %lines_annot, %dx.types.Handle %plain_annot, float 1.000000e+00, float 2.000000e+00, float undef, float undef, i32 0, i32 undef, i32 undef, float 3.000000e+00, float undef, float undef, float 4.000000e+00, float undef, float undef, float 5.000000e+00)
  call <4 x float> @llvm.dx.resource.samplegrad.clamp(target("dx.Texture", <4 x float>, 0, 0, 0, 6) %lines, target("dx.Sampler", 0) %plain, <2 x float> <float 1.0, float 2.0>, float 3.0, float 4.0, i32 0, float 5.0)
; CHECK: @dx.op.sampleCmp.f32(i32 64, %dx.types.Handle %cube_annot, %dx.types.Handle %shadow_annot, float 1.000000e+00, float 2.000000e+00, float 3.000000e+00, float undef, i32 undef, i32 undef, i32 undef, float 4.000000e+00, float undef)
  call float @llvm.dx.resource.samplecmp(target("dx.Texture", float, 0, 0, 0, 5) %cube, target("dx.Sampler", 0) %shadow, <3 x float> <float 1.0, float 2.0, float 3.0>, float 4.0, <3 x i32> zeroinitializer)
; CHECK: @dx.op.sampleCmp.f32(i32 64, %dx.types.Handle %depth_annot, %dx.types.Handle %shadow_annot, float 1.000000e+00, float 2.000000e+00, float 3.000000e+00, float undef, i32 1, i32 2, i32 undef, float 4.000000e+00, float 5.000000e+00)
  call float @llvm.dx.resource.samplecmp.clamp(target("dx.Texture", float, 0, 0, 0, 7) %depth, target("dx.Sampler", 0) %shadow, <3 x float> <float 1.0, float 2.0, float 3.0>, float 4.0, <2 x i32> <i32 1, i32 2>, float 5.0)
; CHECK: @dx.op.sampleCmpLevelZero.f32(i32 65, %dx.types.Handle %depth_annot, %dx.types.Handle %shadow_annot, float 1.000000e+00, float 2.000000e+00, float 3.000000e+00, float undef, i32 1, i32 2, i32 undef, float 4.000000e+00)
  call float @llvm.dx.resource.samplecmplevelzero(target("dx.Texture", float, 0, 0, 0, 7) %depth, target("dx.Sampler", 0) %shadow, <3 x float> <float 1.0, float 2.0, float 3.0>, float 4.0, <2 x i32> <i32 1, i32 2>)
; CHECK: @dx.op.textureGather.f32(i32 73, %dx.types.Handle %cubes_annot, %dx.types.Handle %plain_annot, float 1.000000e+00, float 2.000000e+00, float 3.000000e+00, float 4.000000e+00, i32 undef, i32 undef, i32 3)
  call <4 x float> @llvm.dx.resource.gather(target("dx.Texture", <4 x float>, 0, 0, 0, 9) %cubes, target("dx.Sampler", 0) %plain, <4 x float> <float 1.0, float 2.0, float 3.0, float 4.0>, i32 3, <2 x i32> zeroinitializer)
; CHECK: @dx.op.textureGatherCmp.f32(i32 74, %dx.types.Handle %depth_annot, %dx.types.Handle %shadow_annot, float 1.000000e+00, float 2.000000e+00, float 3.000000e+00, float undef, i32 20, i32 -30, i32 0, float 4.000000e+00)
  call <4 x float> @llvm.dx.resource.gather.cmp(target("dx.Texture", float, 0, 0, 0, 7) %depth, target("dx.Sampler", 0) %shadow, <3 x float> <float 1.0, float 2.0, float 3.0>, float 4.0, i32 0, <2 x i32> <i32 20, i32 -30>)
; CHECK: @dx.op.calculateLOD.f32(i32 81, %dx.types.Handle %lines_annot, %dx.types.Handle %plain_annot, float 1.000000e+00, float undef, float undef, i1 true)
  call float @llvm.dx.resource.calculate.lod(target("dx.Texture", <4 x float>, 0, 0, 0, 6) %lines, target("dx.Sampler", 0) %plain, float 1.0)
; CHECK: @dx.op.calculateLOD.f32(i32 81, %dx.types.Handle %cubes_annot, %dx.types.Handle %plain_annot, float 1.000000e+00, float 2.000000e+00, float 3.000000e+00, i1 false)
  call float @llvm.dx.resource.calculate.lod.unclamped(target("dx.Texture", <4 x float>, 0, 0, 0, 9) %cubes, target("dx.Sampler", 0) %plain, <3 x float> <float 1.0, float 2.0, float 3.0>)
; CHECK: @dx.op.textureLoad.f32(i32 66, %dx.types.Handle %lines_annot, i32 3, i32 1, i32 2, i32 undef, i32 4, i32 undef, i32 undef)
  call <4 x float> @llvm.dx.resource.load.level(target("dx.Texture", <4 x float>, 0, 0, 0, 6) %lines, <2 x i32> <i32 1, i32 2>, i32 3, i32 4)
; CHECK: @dx.op.textureLoad.f32(i32 66, %dx.types.Handle %out_annot, i32 undef, i32 1, i32 2, i32 3, i32 undef, i32 undef, i32 undef)
  call <2 x float> @llvm.dx.resource.load.level.v2f32(target("dx.Texture", <2 x float>, 1, 0, 0, 4) %out, <3 x i32> <i32 1, i32 2, i32 3>, i32 0, <3 x i32> zeroinitializer)
; CHECK: @dx.op.textureLoad.f32(i32 66, %dx.types.Handle %ms_annot, i32 3, i32 1, i32 2, i32 undef, i32 4, i32 5, i32 undef)
  call <4 x float> @llvm.dx.resource.load.ms(target("dx.MSTexture", <4 x float>, 0, 4, 0, 3) %ms, <2 x i32> <i32 1, i32 2>, i32 3, <2 x i32> <i32 4, i32 5>)
; CHECK: @dx.op.textureStore.f32(i32 67, %dx.types.Handle %out_annot, i32 1, i32 2, i32 3, float 4.000000e+00, float 5.000000e+00, float 4.000000e+00, float 4.000000e+00, i8 15)
  call void @llvm.dx.resource.store.texture(target("dx.Texture", <2 x float>, 1, 0, 0, 4) %out, <3 x i32> <i32 1, i32 2, i32 3>, <2 x float> <float 4.0, float 5.0>)
; CHECK: @dx.op.getDimensions(i32 72, %dx.types.Handle %line_annot, i32 0)
  call i32 @llvm.dx.resource.getdimensions.x(target("dx.Texture", <4 x float>, 0, 0, 0, 1) %line)
; CHECK: @dx.op.getDimensions(i32 72, %dx.types.Handle %ms_annot, i32 undef)
  call <2 x i32> @llvm.dx.resource.getdimensions.xy(target("dx.MSTexture", <4 x float>, 0, 4, 0, 3) %ms)
; CHECK: @dx.op.getDimensions(i32 72, %dx.types.Handle %plane_annot, i32 2)
  %sizes = call <3 x i32> @llvm.dx.resource.getdimensions.levels.xy(target("dx.Texture", <4 x float>, 0, 0, 0, 2) %plane, i32 2)
; CHECK-NEXT: extractvalue %dx.types.Dimensions %{{.*}}, 3
  %levels = extractelement <3 x i32> %sizes, i32 2
  ret void
}

; The sampler that compares is recorded as one, and a clamp needs tiled resources.
; FINAL-DAG: !{i32 0, ptr @{{.*}}, !"", i32 0, i32 0, i32 1, i32 0, null}
; FINAL-DAG: !{i32 1, ptr @{{.*}}, !"", i32 0, i32 1, i32 1, i32 1, null}
; FINAL-DAG: !{i32 0, i64 12288}
; Older validators do not count the clamp.
; OLD: !{i32 0, i64 8192}

declare <4 x float> @llvm.dx.resource.sample(target("dx.Texture", <4 x float>, 0, 0, 0, 1), target("dx.Sampler", 0), float, i32)
declare <4 x float> @llvm.dx.resource.sample.clamp(target("dx.Texture", <4 x float>, 0, 0, 0, 6), target("dx.Sampler", 0), <2 x float>, i32, float)
declare <4 x float> @llvm.dx.resource.samplebias(target("dx.Texture", <4 x float>, 0, 0, 0, 4), target("dx.Sampler", 0), <3 x float>, float, <3 x i32>)
declare <4 x float> @llvm.dx.resource.samplebias.clamp(target("dx.Texture", <4 x float>, 0, 0, 0, 9), target("dx.Sampler", 0), <4 x float>, float, <3 x i32>, float)
declare <4 x float> @llvm.dx.resource.samplelevel(target("dx.Texture", <4 x float>, 0, 0, 0, 2), target("dx.Sampler", 0), <2 x float>, float, <2 x i32>)
declare float @llvm.dx.resource.samplegrad(target("dx.Texture", float, 0, 0, 0, 5), target("dx.Sampler", 0), <3 x float>, <3 x float>, <3 x float>, <3 x i32>)
declare <4 x float> @llvm.dx.resource.samplegrad.clamp(target("dx.Texture", <4 x float>, 0, 0, 0, 6), target("dx.Sampler", 0), <2 x float>, float, float, i32, float)
declare float @llvm.dx.resource.samplecmp(target("dx.Texture", float, 0, 0, 0, 5), target("dx.Sampler", 0), <3 x float>, float, <3 x i32>)
declare float @llvm.dx.resource.samplecmp.clamp(target("dx.Texture", float, 0, 0, 0, 7), target("dx.Sampler", 0), <3 x float>, float, <2 x i32>, float)
declare float @llvm.dx.resource.samplecmplevelzero(target("dx.Texture", float, 0, 0, 0, 7), target("dx.Sampler", 0), <3 x float>, float, <2 x i32>)
declare <4 x float> @llvm.dx.resource.gather(target("dx.Texture", <4 x float>, 0, 0, 0, 9), target("dx.Sampler", 0), <4 x float>, i32, <2 x i32>)
declare <4 x float> @llvm.dx.resource.gather.cmp(target("dx.Texture", float, 0, 0, 0, 7), target("dx.Sampler", 0), <3 x float>, float, i32, <2 x i32>)
declare float @llvm.dx.resource.calculate.lod(target("dx.Texture", <4 x float>, 0, 0, 0, 6), target("dx.Sampler", 0), float)
declare float @llvm.dx.resource.calculate.lod.unclamped(target("dx.Texture", <4 x float>, 0, 0, 0, 9), target("dx.Sampler", 0), <3 x float>)
declare <4 x float> @llvm.dx.resource.load.level(target("dx.Texture", <4 x float>, 0, 0, 0, 6), <2 x i32>, i32, i32)
declare <2 x float> @llvm.dx.resource.load.level.v2f32(target("dx.Texture", <2 x float>, 1, 0, 0, 4), <3 x i32>, i32, <3 x i32>)
declare <4 x float> @llvm.dx.resource.load.ms(target("dx.MSTexture", <4 x float>, 0, 4, 0, 3), <2 x i32>, i32, <2 x i32>)
declare void @llvm.dx.resource.store.texture(target("dx.Texture", <2 x float>, 1, 0, 0, 4), <3 x i32>, <2 x float>)
declare <2 x i32> @llvm.dx.resource.getdimensions.xy(target("dx.MSTexture", <4 x float>, 0, 4, 0, 3))
declare <3 x i32> @llvm.dx.resource.getdimensions.levels.xy(target("dx.Texture", <4 x float>, 0, 0, 0, 2), i32)

!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
