; RUN: opt -S -passes=dxil-translate-metadata,dxil-op-lower %s | FileCheck %s

; Rasterizer order and the sample count are in the record, and in the words of AnnotateHandle.

target triple = "dxil-pc-shadermodel6.6-pixel"

define void @main() "hlsl.shader"="pixel" {
; Kind 10, UAV (2^12) and rasterizer-ordered (2^13); then f32, and one lane (2^8).
; CHECK-DAG: @dx.op.annotateHandle({{.*}} { i32 12298, i32 265 })
  %ordered = call target("dx.TypedBuffer", float, 1, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
; Kind 3; then u32, two lanes (2 * 2^8) and eight samples (8 * 2^16).
; CHECK-DAG: @dx.op.annotateHandle({{.*}} { i32 3, i32 524805 })
  %image = call target("dx.MSTexture", <2 x i32>, 0, 8, 0, 3) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  ret void
}

; CHECK: !{i32 0, ptr @0, !"", i32 0, i32 0, i32 1, i32 3, i32 8, !{{[0-9]+}}}
; CHECK: !{i32 0, ptr @1, !"", i32 0, i32 0, i32 1, i32 10, i1 false, i1 false, i1 true, !{{[0-9]+}}}
; Flag 18.
; CHECK: !{i32 0, i64 262144}
