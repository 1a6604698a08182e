; RUN: not opt -disable-output -passes=dxil-resource-access %s 2>&1 | FileCheck %s --implicit-check-not=error:

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK: error: in function misaligned: DXIL has no such atomic operation on this resource
; CHECK: help: it has add, sub, and, or, xor, min, max, xchg and cmpxchg
define void @misaligned(i32 %i) {
  %buffer = call target("dx.RawBuffer", [2 x i32], 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", [2 x i32], 1, 0) %buffer, i32 %i)
  %q = getelementptr i8, ptr %p, i32 2
  atomicrmw add ptr %q, i32 1 monotonic, align 2
  ret void
}

; CHECK: error: in function across_elements: DXIL has no such atomic operation on this resource
define void @across_elements(i32 %i) {
  %buffer = call target("dx.RawBuffer", [3 x i32], 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", [3 x i32], 1, 0) %buffer, i32 %i)
  %q = getelementptr i8, ptr %p, i32 8
  atomicrmw add ptr %q, i64 1 monotonic
  ret void
}

; CHECK: error: in function one_lane: DXIL has no such atomic operation on this resource
define void @one_lane(i32 %i) {
  %buffer = call target("dx.TypedBuffer", <2 x i32>, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr @llvm.dx.resource.getpointer(target("dx.TypedBuffer", <2 x i32>, 1, 0, 0) %buffer, i32 %i)
  atomicrmw add ptr %p, i32 1 monotonic
  ret void
}

; CHECK: error: in function of_floats: DXIL has no such atomic operation on this resource
define void @of_floats(i32 %i) {
  %buffer = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr @llvm.dx.resource.getpointer(target("dx.TypedBuffer", float, 1, 0, 0) %buffer, i32 %i)
  atomicrmw xchg ptr %p, float 1.0 monotonic
  ret void
}

; CHECK: error: in function pointer: cannot reinterpret the bytes of ptr
; CHECK: help: only half, float, double and integers
define void @pointer(i32 %i) {
  %buffer = call target("dx.RawBuffer", [2 x i32], 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", [2 x i32], 1, 0) %buffer, i32 %i)
  %x = load ptr, ptr %p
  ret void
}

; CHECK: error: in function feedback: this resource cannot be reached through such a pointer
define void @feedback(i32 %i) {
  %buffer = call target("dx.FeedbackTexture", 0, 17) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr @llvm.dx.resource.getpointer(target("dx.FeedbackTexture", 0, 17) %buffer, i32 %i)
  %x = load i32, ptr %p
  ret void
}
