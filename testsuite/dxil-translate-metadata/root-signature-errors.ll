; RUN: not opt -S -passes=dxil-translate-metadata %s 2>&1 | FileCheck %s --implicit-check-not=error:

target triple = "dxil-pc-shadermodel6.6-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}

!dx.rootsignatures = !{!0, !1, !2, !3, !3}
; CHECK: error: Invalid format for Root Signature Definition.
!0 = !{ptr @main, !{}}
; CHECK: error: in function main: item 1 of the root signature is of no known kind
!1 = !{ptr @main, !{!{!"RootFlags", i32 0}, !{!"RootSampler", i32 0, i32 0, i32 0, i32 0}}, i32 2}
; The function of this one was removed.
!2 = !{null, !{}, i32 2}
; CHECK: error: in function main: the function has two root signatures
!3 = !{ptr @main, !{}, i32 2}
