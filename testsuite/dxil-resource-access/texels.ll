; RUN: opt -S -passes=dxil %s | FileCheck %s

; Loads, stores and atomics through a pointer to a texel.

target triple = "dxil-pc-shadermodel6.6-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" {
entry:
  %volume = call target("dx.Texture", i32, 1, 0, 0, 4) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %line = call target("dx.Texture", i64, 1, 0, 0, 1) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %plane = call target("dx.Texture", <2 x float>, 1, 0, 0, 2) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %xyz = insertelement <3 x i32> <i32 0, i32 1, i32 2>, i32 %id, i32 0
  %voxel = call ptr @llvm.dx.resource.getpointer.v3i32(target("dx.Texture", i32, 1, 0, 0, 4) %volume, <3 x i32> %xyz)
; CHECK: @dx.op.atomicBinOp.i32(i32 78, {{.*}}, i32 7, i32 %id{{[0-9]*}}, i32 1, i32 2, i32 5)
  %old = atomicrmw umax ptr %voxel, i32 5 monotonic
; CHECK: @dx.op.atomicCompareExchange.i32(i32 79, {{.*}}, i32 %id{{[0-9]*}}, i32 1, i32 2, i32 6, i32 7)
  cmpxchg ptr %voxel, i32 6, i32 7 monotonic monotonic

; 64 bits travel as two words, except in an atomic.
  %long = call ptr @llvm.dx.resource.getpointer(target("dx.Texture", i64, 1, 0, 0, 1) %line, i32 %id)
; CHECK: @dx.op.textureLoad.i32(i32 66, {{.*}}, i32 undef, i32 %id{{[0-9]*}}, i32 undef, i32 undef,
  %count = load i64, ptr %long
  %more = add i64 %count, 1
; CHECK: @dx.op.textureStore.i32(i32 67, {{.*}}, i32 %id{{[0-9]*}}, i32 undef, i32 undef, i32 [[LOW:%.*]], i32 %{{.*}}, i32 [[LOW]], i32 [[LOW]], i8 15)
  store i64 %more, ptr %long
; CHECK: @dx.op.atomicCompareExchange.i64(i32 79, {{.*}}, i32 %id{{[0-9]*}}, i32 undef, i32 undef, i64 1, i64 2)
  cmpxchg ptr %long, i64 1, i64 2 monotonic monotonic
  %is.first = icmp eq i32 %old, 0
  br i1 %is.first, label %first, label %later

first:
  %corner = call ptr @llvm.dx.resource.getpointer.v2i32(target("dx.Texture", <2 x float>, 1, 0, 0, 2) %plane, <2 x i32> <i32 3, i32 4>)
  br label %end

later:
  %xy = insertelement <2 x i32> splat (i32 9), i32 %id, i32 1
  %other = call ptr @llvm.dx.resource.getpointer.v2i32(target("dx.Texture", <2 x float>, 1, 0, 0, 2) %plane, <2 x i32> %xy)
  br label %end

; A store to one lane keeps the other.
; CHECK-DAG: [[X:%.*]] = phi i32 [ 3, %first ], [ 9, %later ]
; CHECK-DAG: [[Y:%.*]] = phi i32 [ 4, %first ], [ %id{{[0-9]*}}, %later ]
; CHECK:     [[TEXEL:%.*]] = call {{.*}} @dx.op.textureLoad.f32(i32 66, {{.*}}, i32 undef, i32 [[X]], i32 [[Y]], i32 undef,
; CHECK:     [[RED:%.*]] = extractvalue {{.*}} [[TEXEL]], 0
; CHECK:     @dx.op.textureStore.f32(i32 67, {{.*}}, i32 [[X]], i32 [[Y]], i32 undef, float [[RED]], float 1.0
end:
  %texel = phi ptr [ %corner, %first ], [ %other, %later ]
  %green = getelementptr i8, ptr %texel, i32 4
  store float 1.0, ptr %green
  ret void
}

declare ptr @llvm.dx.resource.getpointer.v3i32(target("dx.Texture", i32, 1, 0, 0, 4), <3 x i32>)
declare ptr @llvm.dx.resource.getpointer.v2i32(target("dx.Texture", <2 x float>, 1, 0, 0, 2), <2 x i32>)

!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
