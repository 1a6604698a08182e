; RUN: not opt -S -passes=dxil-op-lower %s 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=define

; A library function is checked for each entry point that reaches it.

target triple = "dxil-pc-shadermodel6.3-library"

; CHECK: error: in function unreached: Cannot create ThreadId operation: Invalid stage
; CHECK: help: ThreadId is for compute, mesh or amplification shaders, and this is library code
define i32 @unreached(i32 %x) {
  %r = call i32 @llvm.dx.thread.id(i32 %x)
  ret i32 %r
}

; CHECK: error: in function shared: Cannot create Discard operation: Invalid stage
; CHECK: help: Discard is for pixel shaders, and this is vertex code
define void @shared(i1 %x) {
  call void @llvm.dx.discard(i1 %x)
  ret void
}

define void @pixel() "hlsl.shader"="pixel" {
  call void @shared(i1 true)
  ret void
}

define void @vertex() "hlsl.shader"="vertex" {
  call void @shared(i1 true)
  ret void
}
