; RUN: not opt -disable-output -passes=dxil-verify %s 2>&1 | FileCheck %s --implicit-check-not=error:

target triple = "dxil-pc-shadermodel6.6-compute"

%dx.types.Handle = type { ptr }

define void @main() {
  %varies = icmp eq i32 0, 0
; CHECK: error: {{.*}} operand 2 must be a constant
  %which = call %dx.types.Handle @dx.op.createHandleFromHeap(i32 218, i32 0, i1 %varies, i1 false)
; CHECK: error: {{.*}} operand 3 must be a constant
  %how = call %dx.types.Handle @dx.op.createHandleFromHeap(i32 218, i32 0, i1 false, i1 %varies)
  ret void
}

declare %dx.types.Handle @dx.op.createHandleFromHeap(i32, i32, i1, i1)

!dx.shaderModel = !{!0}
!dx.version = !{!1}
!dx.entryPoints = !{!2}
!0 = !{!"cs", i32 6, i32 6}
!1 = !{i32 1, i32 6}
!2 = !{ptr @main, !"main", null, null, !{i32 0, i64 3221225472, i32 4, !{i32 1, i32 1, i32 1}}}
