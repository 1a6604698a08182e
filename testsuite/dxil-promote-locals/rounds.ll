; RUN: split-file %s %t
; RUN: opt -S -passes=dxil-promote-locals %t/references.ll | FileCheck %s --check-prefix=NESTED
; RUN: opt -S -passes=dxil-promote-locals %t/computed.ll | FileCheck %s --check-prefix=COMPUTED
; RUN: sed 's/i32 %register/i32 3/' %t/computed.ll | opt -S -passes=dxil-promote-locals | FileCheck %s --check-prefix=IDLE

; LLVM's passes run as often as they have work, which may be never.

; NESTED-LABEL: define i32 @references(
; NESTED-NEXT:    ret i32 %x
; COMPUTED: handlefrombinding{{.*}}(i32 0, i32 3, i32 1,
; IDLE: %register = add i32 1, 2

;--- references.ll
define i32 @references(i32 %x) {
  %value = alloca i32
  %reference = alloca ptr
  %outer = alloca ptr
  store i32 %x, ptr %value
  store ptr %value, ptr %reference
  store ptr %reference, ptr %outer
  %first = load ptr, ptr %outer
  %same = select i1 true, ptr %first, ptr null
  %second = load ptr, ptr %same
  %is.null = icmp eq ptr %second, null
  %again = select i1 %is.null, ptr null, ptr %second
  %y = load i32, ptr %again
  ret i32 %y
}

;--- computed.ll
define i32 @computed() {
  %register = add i32 1, 2
  %items = call target("dx.RawBuffer", i32, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 %register, i32 1, i32 0, ptr null)
  %count = call i32 @llvm.dx.resource.getdimensions.x(target("dx.RawBuffer", i32, 0, 0) %items)
  ret i32 %count
}
