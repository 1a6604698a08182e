; RUN: not opt -disable-output -passes=dxil-flatten-arrays %s 2>&1 | FileCheck %s --implicit-check-not=error:

; Groupshared memory that keeps its declared type, and accesses that cannot be made to that.

target triple = "dxil-pc-shadermodel6.6-library"

@floats = addrspace(3) global [2 x float] undef
@shorts = addrspace(3) global [2 x i16] undef
@longs = addrspace(3) global [2 x i64] undef
@fields = addrspace(3) global { i32, i32 } undef

define void @accesses(i32 %i) {
  call void @foreign(ptr addrspace(3) @floats, ptr addrspace(3) @shorts, ptr addrspace(3) @longs, ptr addrspace(3) @fields)
; CHECK: error: {{.*}} the store writes part of a groupshared scalar
; CHECK-NEXT: @floats
  store i8 1, ptr addrspace(3) @floats
; CHECK: error: {{.*}} an atomic operation must match one scalar of its variable
; CHECK-NEXT: @floats
  atomicrmw add ptr addrspace(3) @floats, i32 1 monotonic
; CHECK: error: {{.*}} the store writes part of a groupshared scalar
; CHECK-NEXT: @shorts
  store i8 1, ptr addrspace(3) @shorts
  store i8 1, ptr addrspace(3) @longs
; CHECK: error: {{.*}} cannot reinterpret the bytes of ptr
; CHECK: help: only half, float, double and integers of up to 1024 bits
  %pointer = load ptr, ptr addrspace(3) @longs
; CHECK: error: {{.*}} an atomic access must lie within one scalar
  %past = atomicrmw add ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @fields, i32 4), i64 1 monotonic
  ret void
}

declare void @foreign(ptr addrspace(3), ptr addrspace(3), ptr addrspace(3), ptr addrspace(3))
