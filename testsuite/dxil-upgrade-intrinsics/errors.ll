; RUN: not opt -disable-output -passes=dxil-upgrade-intrinsics %s 2>&1 | FileCheck %s --implicit-check-not=error:

; LLVM 22 accepts any declaration of a newer intrinsic.

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK-COUNT-5: error: in function calls: this call does not have the intrinsic's signature
define void @calls(ptr %p) {
  call i32 @llvm.dx.interlocked.add.no.pointer(i32 0, i32 1)
  call i64 @llvm.dx.interlocked.add.other.result(ptr %p, i32 1)
  call i16 @llvm.dx.interlocked.add.narrow(ptr %p, i16 1)
  call i32 @llvm.dx.resource.handlefromheap.no.handle(i32 0)
  call target("dx.RawBuffer", i32, 0, 0) @llvm.dx.resource.handlefromheap.wide(i64 0)
  ret void
}

declare i32 @llvm.dx.interlocked.add.no.pointer(i32, i32)
declare i64 @llvm.dx.interlocked.add.other.result(ptr, i32)
declare i16 @llvm.dx.interlocked.add.narrow(ptr, i16)
declare i32 @llvm.dx.resource.handlefromheap.no.handle(i32)
declare target("dx.RawBuffer", i32, 0, 0) @llvm.dx.resource.handlefromheap.wide(i64)
