; IR written for an older LLVM is refused with today's spelling.
; RUN: split-file %s %t
; RUN: not opt -S %t/renamed.ll 2>&1 | FileCheck %s --check-prefix=HANDLE
; RUN: not opt -S %t/with-i1.ll 2>&1 | FileCheck %s --check-prefix=HANDLE
; RUN: not opt -S %t/declared-with-i1.ll 2>&1 | FileCheck %s --check-prefix=HANDLE
; RUN: not opt -S %t/load.ll 2>&1 | FileCheck %s --check-prefix=LOAD

; HANDLE: help: LLVM 22 spells this llvm.dx.resource.handlefrombinding(i32 space, i32 lower bound, i32 range size, i32 index, ptr name)
; LOAD: help: LLVM 22 spells this llvm.dx.resource.load.typedbuffer(handle, i32 index), which for DXIL returns {value, i1 check bit}

;--- renamed.ll
define void @f() {
  %h = call target("dx.TypedBuffer", i32, 1, 0, 1)
      @llvm.dx.handle.fromBinding.tdx.TypedBuffer_i32_1_0_1(i32 0, i32 3, i32 1, i32 0, i1 false)
  ret void
}
;--- with-i1.ll
define void @f() {
  %h = call target("dx.TypedBuffer", i32, 1, 0, 1) @llvm.dx.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, i1 false, ptr null)
  ret void
}
;--- declared-with-i1.ll
declare target("dx.TypedBuffer", i32, 1, 0, 1) @llvm.dx.resource.handlefrombinding.tdx.TypedBuffer_i32_1_0_1t(i32, i32, i32, i32, i1, ptr)
define void @f() {
  %h = call target("dx.TypedBuffer", i32, 1, 0, 1) @llvm.dx.resource.handlefrombinding.tdx.TypedBuffer_i32_1_0_1t(i32 0, i32 3, i32 1, i32 0, i1 false, ptr null)
  ret void
}
;--- load.ll
define i32 @f(target("dx.TypedBuffer", i32, 1, 0, 1) %h) {
  %v = call i32 @llvm.dx.typedBufferLoad(target("dx.TypedBuffer", i32, 1, 0, 1) %h, i32 0)
  ret i32 %v
}
