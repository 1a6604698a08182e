; RUN: not opt -disable-output -passes=dxil-translate-metadata,dxil-op-lower,dxil-prepare,dxil-verify %s 2>&1 | FileCheck %s --implicit-check-not=error:

; A range has a class, a count, a register, a space, an offset in its table, and flags.

target triple = "dxil-pc-shadermodel6.6-library"

!0 = !{ptr @only_samplers, !{!{!"DescriptorTable", i32 0, !{!"Sampler", i32 1, i32 0, i32 0, i32 -1, i32 0}, !{!"Sampler", i32 1, i32 1, i32 0, i32 -1, i32 1}}}, i32 2}
define void @only_samplers() #0 { ret void }

!1 = !{ptr @views, !{!{!"DescriptorTable", i32 0, !{!"SRV", i32 1, i32 0, i32 0, i32 -1, i32 8}, !{!"UAV", i32 1, i32 0, i32 0, i32 -1, i32 3}, !{!"CBV", i32 1, i32 0, i32 0, i32 -1, i32 65540}}}, i32 2}
define void @views() #0 { ret void }

!2 = !{ptr @last_register, !{!{!"DescriptorTable", i32 0, !{!"SRV", i32 2, i32 -2, i32 0, i32 -1, i32 0}}}, i32 2}
define void @last_register() #0 { ret void }

; CHECK: error: in function past_the_registers: parameter 0 of the root signature has a range that runs past the end
!3 = !{ptr @past_the_registers, !{!{!"DescriptorTable", i32 0, !{!"SRV", i32 3, i32 -2, i32 0, i32 -1, i32 0}}}, i32 2}
define void @past_the_registers() #0 { ret void }

!4 = !{ptr @far_registers, !{!{!"DescriptorTable", i32 0, !{!"SRV", i32 70000, i32 70000, i32 0, i32 -1, i32 0}}}, i32 2}
define void @far_registers() #0 { ret void }

!5 = !{ptr @last_slot, !{!{!"DescriptorTable", i32 0, !{!"SRV", i32 2, i32 0, i32 0, i32 -2, i32 0}}}, i32 2}
define void @last_slot() #0 { ret void }

; CHECK: error: in function past_the_slots: parameter 0 of the root signature has a range that runs past the end
!6 = !{ptr @past_the_slots, !{!{!"DescriptorTable", i32 0, !{!"SRV", i32 3, i32 0, i32 0, i32 -2, i32 0}}}, i32 2}
define void @past_the_slots() #0 { ret void }

!7 = !{ptr @open_ended, !{!{!"DescriptorTable", i32 0, !{!"SRV", i32 -1, i32 5, i32 0, i32 -1, i32 0}}}, i32 2}
define void @open_ended() #0 { ret void }

; CHECK: error: in function unknown_flag: parameter 0 of the root signature has a range with unknown or conflicting flags
!8 = !{ptr @unknown_flag, !{!{!"DescriptorTable", i32 0, !{!"SRV", i32 1, i32 0, i32 0, i32 -1, i32 16}}}, i32 2}
define void @unknown_flag() #0 { ret void }

; CHECK: error: in function two_data_flags: parameter 0 of the root signature has a range with unknown or conflicting flags
!9 = !{ptr @two_data_flags, !{!{!"DescriptorTable", i32 0, !{!"SRV", i32 1, i32 0, i32 0, i32 -1, i32 6}}}, i32 2}
define void @two_data_flags() #0 { ret void }

; CHECK: error: in function sampler_data: parameter 0 of the root signature has a range with unknown or conflicting flags
!10 = !{ptr @sampler_data, !{!{!"DescriptorTable", i32 0, !{!"Sampler", i32 1, i32 0, i32 0, i32 -1, i32 2}}}, i32 2}
define void @sampler_data() #0 { ret void }

; CHECK: error: in function volatile_and_static_data: parameter 0 of the root signature has a range with unknown or conflicting flags
!11 = !{ptr @volatile_and_static_data, !{!{!"DescriptorTable", i32 0, !{!"SRV", i32 1, i32 0, i32 0, i32 -1, i32 9}}}, i32 2}
define void @volatile_and_static_data() #0 { ret void }

; CHECK: error: in function volatile_and_static: parameter 0 of the root signature has a range with unknown or conflicting flags
!12 = !{ptr @volatile_and_static, !{!{!"DescriptorTable", i32 0, !{!"SRV", i32 1, i32 0, i32 0, i32 -1, i32 65537}}}, i32 2}
define void @volatile_and_static() #0 { ret void }

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }

!dx.rootsignatures = !{!0, !1, !2, !3, !4, !5, !6, !7, !8, !9, !10, !11, !12}
!dx.valver = !{!99}
!99 = !{i32 1, i32 8}
