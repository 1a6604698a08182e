; RUN: opt -S -passes=dxil %s | FileCheck %s --implicit-check-not='!"Unused"' --implicit-check-not='!"Overlapping"'

; A resource that nothing accesses takes no register and overlaps nothing, as after -O3.

; CHECK: !"Used", i32 0, i32 0, i32 1,

target triple = "dxil-pc-shadermodel6.0-compute"

@unused.name = private constant [7 x i8] c"Unused\00"
@used.name = private constant [5 x i8] c"Used\00"
@overlapping.name = private constant [12 x i8] c"Overlapping\00"
@kept = internal global [2 x target("dx.RawBuffer", i32, 1, 0)] poison

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %unused = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding(i32 0, i32 0, i32 1, i32 0, ptr @unused.name)
  %used = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding(i32 1, i32 0, i32 1, i32 0, ptr @used.name)
  %overlapping = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 4, i32 0, ptr @overlapping.name)
  store target("dx.RawBuffer", i32, 1, 0) %unused, ptr @kept
  store target("dx.RawBuffer", i32, 1, 0) %overlapping, ptr getelementptr (i8, ptr @kept, i32 4)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %used, i32 0)
  store i32 1, ptr %slot
  ret void
}
