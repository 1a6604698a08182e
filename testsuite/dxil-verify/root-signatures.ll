; RUN: not opt -disable-output -passes=dxil-translate-metadata,dxil-op-lower,dxil-prepare,dxil-verify %s 2>&1 | FileCheck %s --implicit-check-not=error:

; A root signature must be well formed, and bind what its own entry point uses.

target triple = "dxil-pc-shadermodel6.6-library"

!0 = !{ptr @well_formed, !{!{!"RootFlags", i32 1}, !{!"DescriptorTable", i32 0, !{!"UAV", i32 -1, i32 1, i32 0, i32 -1, i32 0}}, !{!"RootSRV", i32 1, i32 0, i32 0, i32 8}, !{!"RootSRV", i32 5, i32 0, i32 0, i32 8}}, i32 2}
define void @well_formed() #0 {
  %array = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 2, i32 0, ptr null)
  ret void
}

; CHECK: error: in function misses: resource at u1, space0 is not fully bound
!1 = !{ptr @misses, !{!{!"DescriptorTable", i32 0, !{!"UAV", i32 2, i32 0, i32 0, i32 -1, i32 0}}}, i32 2}
define void @misses() #0 {
  %array = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 2, i32 0, ptr null)
  ret void
}

; CHECK: error: in function other_space: resource at u1, space0 is not fully bound
!2 = !{ptr @other_space, !{!{!"DescriptorTable", i32 0, !{!"UAV", i32 9, i32 0, i32 1, i32 -1, i32 0}}}, i32 2}
define void @other_space() #0 {
  %array = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 2, i32 0, ptr null)
  ret void
}

; CHECK: error: in function other_stage: resource at u1, space0 is not fully bound
!3 = !{ptr @other_stage, !{!{!"DescriptorTable", i32 5, !{!"UAV", i32 9, i32 0, i32 0, i32 -1, i32 0}}}, i32 2}
define void @other_stage() #0 {
  %array = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 2, i32 0, ptr null)
  ret void
}

; CHECK: error: in function typed: resource at t0, space0 is typed or has a counter
!4 = !{ptr @typed, !{!{!"RootSRV", i32 0, i32 0, i32 0, i32 0}}, i32 2}
define void @typed() #0 {
  %typed = call target("dx.TypedBuffer", float, 0, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  ret void
}

; CHECK: error: in function overlaps: parameter 0 and parameter 1 of the root signature bind the same register
!5 = !{ptr @overlaps, !{!{!"RootConstants", i32 0, i32 3, i32 0, i32 4}, !{!"RootCBV", i32 5, i32 3, i32 0, i32 0}}, i32 2}
define void @overlaps() #0 {
  ret void
}

; CHECK: error: in function mixes: parameter 0 of the root signature mixes samplers
!6 = !{ptr @mixes, !{!{!"DescriptorTable", i32 0, !{!"SRV", i32 1, i32 0, i32 0, i32 -1, i32 0}, !{!"Sampler", i32 1, i32 0, i32 0, i32 -1, i32 0}}}, i32 2}
define void @mixes() #0 {
  ret void
}

; CHECK: error: in function appends: parameter 0 of the root signature appends a range to an unbounded one
!7 = !{ptr @appends, !{!{!"DescriptorTable", i32 0, !{!"SRV", i32 -1, i32 0, i32 0, i32 -1, i32 0}, !{!"UAV", i32 1, i32 0, i32 0, i32 -1, i32 0}}}, i32 2}
define void @appends() #0 {
  ret void
}

; CHECK: error: in function flags: parameter 0 of the root signature has unknown or conflicting flags
!8 = !{ptr @flags, !{!{!"RootUAV", i32 0, i32 0, i32 0, i32 6}}, i32 2}
define void @flags() #0 {
  ret void
}

; CHECK: error: in function reserved: parameter 0 of the root signature is in a reserved register space
!9 = !{ptr @reserved, !{!{!"RootUAV", i32 0, i32 0, i32 -1, i32 0}}, i32 2}
define void @reserved() #0 {
  ret void
}

; CHECK: error: in function sampler: static sampler 0 of the root signature has an unknown address mode
!10 = !{ptr @sampler, !{!{!"StaticSampler", i32 85, i32 1, i32 6, i32 1, float 0.0, i32 16, i32 4, i32 2, float 0.0, float 9.0, i32 0, i32 0, i32 0, i32 0}}, i32 2}
define void @sampler() #0 {
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }

!dx.rootsignatures = !{!0, !1, !2, !3, !4, !5, !6, !7, !8, !9, !10}
!dx.valver = !{!20}
!20 = !{i32 1, i32 8}
