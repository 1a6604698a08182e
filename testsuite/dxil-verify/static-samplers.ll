; RUN: not opt -disable-output -passes=dxil-translate-metadata,dxil-op-lower,dxil-prepare,dxil-verify %s 2>&1 | FileCheck %s --implicit-check-not=error:

; The limits of a static sampler's filter, anisotropy, comparison, border and visibility.

target triple = "dxil-pc-shadermodel6.6-library"

!0 = !{ptr @at_the_limits, !{!{!"StaticSampler", i32 469, i32 1, i32 1, i32 1, float 0.0, i32 16, i32 0, i32 4, float 0.0, float 9.0, i32 0, i32 0, i32 7, i32 0}}, i32 2}
define void @at_the_limits() #0 { ret void }

!1 = !{ptr @compares, !{!{!"StaticSampler", i32 149, i32 1, i32 1, i32 1, float 0.0, i32 0, i32 8, i32 2, float 0.0, float 9.0, i32 0, i32 0, i32 0, i32 0}}, i32 2}
define void @compares() #0 { ret void }

; CHECK: error: in function reduction: static sampler 0 of the root signature has an unknown filter
!2 = !{ptr @reduction, !{!{!"StaticSampler", i32 640, i32 1, i32 1, i32 1, float 0.0, i32 16, i32 4, i32 2, float 0.0, float 9.0, i32 0, i32 0, i32 0, i32 0}}, i32 2}
define void @reduction() #0 { ret void }

; CHECK: error: in function filter: static sampler 0 of the root signature has an unknown filter
!3 = !{ptr @filter, !{!{!"StaticSampler", i32 2, i32 1, i32 1, i32 1, float 0.0, i32 16, i32 4, i32 2, float 0.0, float 9.0, i32 0, i32 0, i32 0, i32 0}}, i32 2}
define void @filter() #0 { ret void }

; CHECK: error: in function anisotropy: static sampler 0 of the root signature has an anisotropy above 16
!4 = !{ptr @anisotropy, !{!{!"StaticSampler", i32 85, i32 1, i32 1, i32 1, float 0.0, i32 17, i32 4, i32 2, float 0.0, float 9.0, i32 0, i32 0, i32 0, i32 0}}, i32 2}
define void @anisotropy() #0 { ret void }

; CHECK: error: in function comparison: static sampler 0 of the root signature has an unknown comparison
!5 = !{ptr @comparison, !{!{!"StaticSampler", i32 128, i32 1, i32 1, i32 1, float 0.0, i32 16, i32 9, i32 2, float 0.0, float 9.0, i32 0, i32 0, i32 0, i32 0}}, i32 2}
define void @comparison() #0 { ret void }

; CHECK: error: in function border: static sampler 0 of the root signature has an unknown border colour
!6 = !{ptr @border, !{!{!"StaticSampler", i32 85, i32 1, i32 1, i32 1, float 0.0, i32 16, i32 4, i32 5, float 0.0, float 9.0, i32 0, i32 0, i32 0, i32 0}}, i32 2}
define void @border() #0 { ret void }

; CHECK: error: in function visibility: static sampler 0 of the root signature has an unknown visibility
!7 = !{ptr @visibility, !{!{!"StaticSampler", i32 85, i32 1, i32 1, i32 1, float 0.0, i32 16, i32 4, i32 2, float 0.0, float 9.0, i32 0, i32 0, i32 8, i32 0}}, i32 2}
define void @visibility() #0 { ret void }

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }

!dx.rootsignatures = !{!0, !1, !2, !3, !4, !5, !6, !7}
!dx.valver = !{!99}
!99 = !{i32 1, i32 8}
