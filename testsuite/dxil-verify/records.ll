; RUN: not opt -disable-output -passes=dxil-verify %s 2>&1 | FileCheck %s --implicit-check-not=error:

; Records that no front end writes. Of two with a mode, the first has the last that is known.

target triple = "dxil-pc-shadermodel6.6-compute"

@R = external constant { float }

define void @main() {
  ret void
}

!dx.shaderModel = !{!0}
!dx.version = !{!1}
!dx.entryPoints = !{!2}
!dx.resources = !{!3}
!0 = !{!"cs", i32 6, i32 6}
!1 = !{i32 1, i32 6}
!2 = !{ptr @main, !"main", null, !3, !{i32 4, !{i32 1, i32 1, i32 1}}}
!3 = !{!{!4}, !{!5, !6, !7}, null, !{!8, !9}}

; CHECK: error: resource Samples (t0, space0) has a sample count, but is not multisampled
!4 = !{i32 0, ptr @R, !"Samples", i32 0, i32 0, i32 1, i32 2, i32 4, !{i32 0, i32 9}}
; CHECK: error: resource Counted (u0, space0) has a counter, but is no structured buffer
!5 = !{i32 0, ptr @R, !"Counted", i32 0, i32 0, i32 1, i32 10, i1 false, i1 true, i1 false, !{i32 0, i32 9}}
!6 = !{i32 1, ptr @R, !"Regions", i32 0, i32 1, i32 1, i32 17, i1 false, i1 false, i1 false, !{i32 2, i32 1}}
; CHECK: error: resource Feedback (u2, space0) has no known mode
!7 = !{i32 2, ptr @R, !"Feedback", i32 0, i32 2, i32 1, i32 17, i1 false, i1 false, i1 false, !{i32 2, i32 2}}
!8 = !{i32 0, ptr @R, !"Mono", i32 0, i32 0, i32 1, i32 2, null}
; CHECK: error: resource Sampler (s1, space0) has no known mode
!9 = !{i32 1, ptr @R, !"Sampler", i32 0, i32 1, i32 1, i32 3, null}
