; RUN: opt -S -passes=spirv-canonicalize %s | FileCheck %s --implicit-check-not=@llvm.

target triple = "spirv-unknown-vulkan"

; CHECK: @total = addrspace(3) global i32 undef
@total = addrspace(3) global i32 0
; CHECK: @own = addrspace(10) global i32 0
@own = addrspace(10) global i32 0

; CHECK-LABEL: define i32 @ends(
; CHECK-NEXT:    br i1 %c
; CHECK:       never:
; CHECK-NEXT:    ret i32 undef
define i32 @ends(i1 %c) {
  call void @llvm.assume(i1 %c)
  br i1 %c, label %done, label %never
never:
  call void @llvm.trap()
  unreachable
done:
  ret i32 1
}
