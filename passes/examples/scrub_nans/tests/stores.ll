; RUN: opt -S -passes=dxil %s | FileCheck %s
; RUN: opt -passes=dxil -print-pipeline-passes | FileCheck %s --check-prefix=STEPS

; STEPS: dxil-resource-access<strict>,scrub-nans,

target triple = "dxil-pc-shadermodel6.6-compute"

@out = private constant [4 x i8] c"Out\00"
@debug = private constant [9 x i8] c"DebugOut\00"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %out = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @out)
  %p = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", float, 1, 0) %out, i32 0)
  %debug = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @debug)
  %q = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", float, 1, 0) %debug, i32 0)
  %x = load float, ptr %p
; CHECK: [[ROOT:%.+]] = call float @dx.op.unary.f32(i32 24,
  %root = call float @llvm.sqrt(float %x)
; CHECK-NEXT: [[IS_NAN:%.+]] = fcmp uno float [[ROOT]], [[ROOT]]
; CHECK-NEXT: [[CLEAN:%.+]] = select i1 [[IS_NAN]], float 0.000000e+00, float [[ROOT]]
; CHECK-NEXT: rawBufferStore{{.*}}, float [[CLEAN]],
  store float %root, ptr %p
; CHECK-NEXT: rawBufferStore{{.*}}, float [[ROOT]],
  store float %root, ptr %q
  ret void
}
