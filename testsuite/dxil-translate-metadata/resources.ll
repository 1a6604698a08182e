; RUN: opt -S -passes=dxil-translate-metadata %s | FileCheck %s

; A record and a placeholder for each binding, by class and then by space and register.

target triple = "dxil-pc-shadermodel6.6-compute"

%Item = type { float, <2 x i32> }
%Layout = type <{ float, target("dx.Padding", 12), <{ [1 x <{ i32, target("dx.Padding", 12) }>], i32 }> }>

@items = private constant [6 x i8] c"Items\00"
@colors = private constant [7 x i8] c"Colors\00"
@params = private constant [7 x i8] c"Params\00"

; CHECK: %"StructuredBuffer<int32_t>" = type { i32 }
; CHECK: %"RWBuffer<float4>" = type { <4 x float> }
; CHECK: %"RWStructuredBuffer<Item>" = type { %Item }
; CHECK: %CBuffer.Params = type { float, [2 x i32] }
; CHECK: @Colors = external constant [0 x %"RWBuffer<float4>"]

; CHECK: !dx.resources = !{[[ALL:![0-9]+]]}
; CHECK: [[ALL]] = !{[[SRVS:.+]], [[UAVS:.+]], [[CBVS:.+]], [[SAMPLERS:.+]]}
; CHECK: [[SRVS]] =
; CHECK-NEXT: !{i32 0, ptr @0, !"", i32 0, i32 3, i32 2, i32 12, i32 0, !{{[0-9]+}}}
; CHECK-NEXT: !{i32 1, i32 4}
; CHECK-NEXT: [[UAVS]] =
; CHECK-NEXT: !{i32 0, ptr @Colors, !"Colors", i32 0, i32 9, i32 -1, i32 10, i1 false, i1 false, i1 false, !{{[0-9]+}}}
; CHECK-NEXT: !{i32 0, i32 9}
; CHECK-NEXT: !{i32 1, ptr @Items, !"Items", i32 1, i32 0, i32 1, i32 12, i1 false, i1 true, i1 false, !{{[0-9]+}}}
; CHECK-NEXT: !{i32 1, i32 16}
; CHECK-NEXT: [[CBVS]] =
; CHECK-NEXT: !{i32 0, ptr @Params, !"Params", i32 0, i32 0, i32 1, i32 36, null}
; CHECK-NEXT: [[SAMPLERS]] =
; CHECK-NEXT: !{i32 0, ptr @1, !"", i32 0, i32 5, i32 1, i32 1, null}
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %items = call target("dx.RawBuffer", %Item, 1, 0) @llvm.dx.resource.handlefrombinding(i32 1, i32 0, i32 1, i32 0, ptr @items)
  %count = call i32 @llvm.dx.resource.updatecounter(target("dx.RawBuffer", %Item, 1, 0) %items, i8 1)
  %color = call target("dx.TypedBuffer", <4 x float>, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 9, i32 -1, i32 0, ptr @colors)
  %color.again = call target("dx.TypedBuffer", <4 x float>, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 9, i32 -1, i32 5, ptr @colors)
  %params = call target("dx.CBuffer", %Layout) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @params)
  %input = call target("dx.RawBuffer", i32, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 3, i32 2, i32 0, ptr null)
  %sampler = call target("dx.Sampler", 1) @llvm.dx.resource.handlefrombinding(i32 0, i32 5, i32 1, i32 0, ptr null)
  ret void
}
