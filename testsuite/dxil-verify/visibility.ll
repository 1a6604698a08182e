; RUN: not opt -disable-output -passes=dxil-translate-metadata,dxil-op-lower,dxil-prepare,dxil-verify %s 2>&1 | FileCheck %s --implicit-check-not=error:
; RUN: sed 's/i32 1, i32 7/i32 1, i32 6/' %s | not opt -disable-output -passes=dxil-translate-metadata,dxil-op-lower,dxil-prepare,dxil-verify 2>&1 | FileCheck %s --check-prefix=OLD

; A stage sees the parameters that are visible to it, unless a flag denies it them all.

target triple = "dxil-pc-shadermodel6.6-library"

; OLD: error: in function vertex: an entry point of a library can have a root signature only from validator version 1.7

!0 = !{ptr @vertex, !{!{!"RootFlags", i32 32}, !{!"RootSRV", i32 1, i32 0, i32 0, i32 0}}, i32 2}
define void @vertex() "hlsl.shader"="vertex" {
  %items = call target("dx.RawBuffer", i32, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  ret void
}

!1 = !{ptr @pixel, !{!{!"RootFlags", i32 2}, !{!"RootSRV", i32 5, i32 0, i32 0, i32 0}}, i32 2}
define void @pixel() "hlsl.shader"="pixel" {
  %items = call target("dx.RawBuffer", i32, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  ret void
}

; CHECK: error: in function denied_vertex: the shader has resources, and the root signature denies its stage
!2 = !{ptr @denied_vertex, !{!{!"RootFlags", i32 2}, !{!"RootSRV", i32 0, i32 0, i32 0, i32 0}}, i32 2}
define void @denied_vertex() "hlsl.shader"="vertex" {
  %items = call target("dx.RawBuffer", i32, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  ret void
}

; CHECK: error: in function denied_pixel: the shader has resources, and the root signature denies its stage
!3 = !{ptr @denied_pixel, !{!{!"RootFlags", i32 32}, !{!"RootSRV", i32 0, i32 0, i32 0, i32 0}}, i32 2}
define void @denied_pixel() "hlsl.shader"="pixel" {
  %items = call target("dx.RawBuffer", i32, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  ret void
}

!dx.rootsignatures = !{!0, !1, !2, !3}
!dx.valver = !{!9}
!9 = !{i32 1, i32 7}
