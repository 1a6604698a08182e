; RUN: not opt -S -passes=dxil-op-lower %s 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=define

; The help names the pass that was left out, or the new spelling.

target triple = "dxil-pc-shadermodel6.6-compute"

; CHECK: error: Unsupported intrinsic llvm.exp.f32 for DXIL lowering, in function unexpanded
; CHECK: help: run dxil-intrinsic-expansion first
define float @unexpanded(float %x) {
  %r = call float @llvm.exp(float %x)
  ret float %r
}

; CHECK: error: Unsupported intrinsic llvm.memset.p0.i32 for DXIL lowering, in function memory
; CHECK: help: run dxil-mem-intrinsics first
define void @memory(ptr %x, i8 %y, i32 %z) {
  call void @llvm.memset(ptr %x, i8 %y, i32 %z, i1 false)
  ret void
}

; CHECK: error: Unsupported intrinsic llvm.dx.load.input.f32 for DXIL lowering, in function input
; CHECK: help: stage inputs and outputs are not supported
define float @input(i32 %x, i32 %y, i32 %z, i8 %w) {
  %r = call float @llvm.dx.load.input(i32 %x, i32 %y, i32 %z, i8 %w, i32 0)
  ret float %r
}

; CHECK: error: Unsupported intrinsic llvm.dx.bufferUpdateCounter for DXIL lowering, in function old
; CHECK: help: LLVM 22 spells this llvm.dx.resource.updatecounter
define i32 @old(i8 %x) {
  %r = call i32 @llvm.dx.bufferUpdateCounter(i8 %x)
  ret i32 %r
}

declare i32 @llvm.dx.bufferUpdateCounter(i8)
