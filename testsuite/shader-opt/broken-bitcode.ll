; RUN: llvm-as -disable-verify %s -o %t.bc
; RUN: not opt -S %t.bc 2>&1 | FileCheck %s

; LLVM's own reader ends the process on a broken module that has debug information.

; CHECK:      .bc: error: cannot read the bitcode: the module is broken:
; CHECK-NEXT: Instruction does not dominate all uses!
define i32 @f() {
  %a = add i32 %b, 1
  %b = add i32 %a, 1
  ret i32 %b
}

!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
