; RUN: not opt -S -passes=dxil-verify %s 2>&1 | FileCheck %s

; Lifetime markers came with shader model 6.6.

target triple = "dxil-pc-shadermodel6.5-compute"

define void @main() {
  %x = alloca i32
; CHECK: error: in function main: DXIL has no intrinsic llvm.lifetime.start
  call void @llvm.lifetime.start(ptr %x)
  ret void
}

!dx.shaderModel = !{!0}
!dx.version = !{!1}
!dx.entryPoints = !{!2}
!0 = !{!"cs", i32 6, i32 5}
!1 = !{i32 1, i32 5}
!2 = !{ptr @main, !"main", null, null, !3}
!3 = !{i32 4, !4}
!4 = !{i32 1, i32 1, i32 1}
