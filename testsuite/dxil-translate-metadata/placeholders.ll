; RUN: opt -S -passes=dxil-translate-metadata %s | FileCheck %s

; The type of a placeholder spells the resource's type in HLSL.

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK-DAG: %"RasterizerOrderedBuffer<float>" = type { float }
; CHECK-DAG: %"FeedbackTexture2D<1>" = type
; CHECK-DAG: %CBuffer = type { [2 x float], i32 }
; CHECK-DAG: i32 17, i1 false, i1 false, i1 false, [[MODE:![0-9]+]]}
; CHECK-DAG: [[MODE]] = !{i32 2, i32 1}
define void @binds() {
  %ordered = call target("dx.TypedBuffer", float, 1, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %feedback = call target("dx.FeedbackTexture", 1, 17) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %constants = call target("dx.CBuffer", <{ [2 x float], target("dx.Padding", 8), i32 }>) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  ret void
}
