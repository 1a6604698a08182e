; RUN: not opt -S -passes=dxil-op-lower %s 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=define

; Ops and overloads that shader model 6.2 lacks.

target triple = "dxil-pc-shadermodel6.2-compute"

; CHECK: error: in function packed: Cannot create Dot4AddU8Packed operation: No valid overloads for DXIL version 1.2
; CHECK: help: Dot4AddU8Packed needs shader model 6.4
define i32 @packed(i32 %x, i32 %y, i32 %z) {
  %r = call i32 @llvm.dx.dot4add.u8packed(i32 %x, i32 %y, i32 %z)
  ret i32 %r
}

; CHECK: error: in function wide: Cannot create RawBufferLoad operation: Invalid overload type
; CHECK: help: RawBufferLoad takes double from shader model 6.3
define double @wide(i32 %i) {
  %h = call target("dx.RawBuffer", double, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %load = call { double, i1 } @llvm.dx.resource.load.rawbuffer(target("dx.RawBuffer", double, 1, 0) %h, i32 %i, i32 0)
  %value = extractvalue { double, i1 } %load, 0
  ret double %value
}
