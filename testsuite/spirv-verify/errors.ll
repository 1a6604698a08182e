; RUN: not opt -S -passes=spirv-verify %s 2>&1 | FileCheck %s --implicit-check-not=error:

; Each of these crashes llc, or gives a module that is invalid or wrong.

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@name = private constant [2 x i8] c"B\00"

; CHECK: error: Vulkan allows workgroup memory no initial value, and five has one
@five = addrspace(3) global i32 5
@shared = addrspace(3) global i64 undef
; CHECK: error: llc would not put the members of pushed where HLSL does
@pushed = external addrspace(13) global <{ <3 x i32>, i32 }>

define void @resources(i32 %i, i1 %c, ptr %slot) {
; CHECK: error: in function resources: llc would not put the members of [0 x <3 x float>] where HLSL does
  %points = call target("spirv.VulkanBuffer", [0 x <3 x float>], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
; CHECK: error: {{.*}} must be constants
  %anywhere = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 %i, i32 1, i32 0, ptr @name)
; CHECK: error: {{.*}} which has no size
; CHECK-NEXT: %unbounded =
; CHECK-NEXT: help: give the array a size
  %unbounded = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 -1, i32 %i, ptr @name)
; CHECK: error: {{.*}} typed buffer of 64-bit values
  %longs = call target("spirv.Image", i64, 5, 2, 0, 0, 2, 40) @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr @name)
; CHECK: error: {{.*}} handle that is stored, loaded, passed on or chosen
; CHECK-NEXT: select
  %chosen = select i1 %c, target("spirv.VulkanBuffer", [0 x i32], 12, 1) %anywhere, target("spirv.VulkanBuffer", [0 x i32], 12, 1) %unbounded
; CHECK: error: {{.*}} handle that is stored
; CHECK-NEXT: store
  store target("spirv.VulkanBuffer", [0 x i32], 12, 1) %anywhere, ptr %slot
  ret void
}

define void @values(i64 %x) {
; CHECK: error: {{.*}} a value of type i128
  %wide = zext i64 %x to i128
; CHECK: error: {{.*}} a value of type <8 x i8>
  %bytes = bitcast i64 %x to <8 x i8>
; CHECK: error: {{.*}} llvm.spv.firstbitlow.i64, or computes it wrongly
  %low = call i32 @llvm.spv.firstbitlow(i64 %x)
  %fine = call i32 @llvm.spv.firstbitlow(i32 %low)
; CHECK: error: {{.*}} llvm.dx.thread.id
  %id = call i32 @llvm.dx.thread.id(i32 0)
; CHECK: error: {{.*}} llvm.canonicalize.f32
  %one = call float @llvm.canonicalize(float 1.0)
  ret void
}

define void @atomics() {
  %fine = atomicrmw add ptr addrspace(3) @five, i32 1 syncscope("workgroup") monotonic
; CHECK: error: {{.*}} an atomic without a scope
  %a = atomicrmw add ptr addrspace(3) @five, i32 1 monotonic
; CHECK: error: {{.*}} an atomic with this ordering
  %b = atomicrmw add ptr addrspace(3) @five, i32 1 syncscope("workgroup") seq_cst
; CHECK: error: {{.*}} an atomic on other than 32 bits
  %c = atomicrmw add ptr addrspace(3) @shared, i64 1 syncscope("workgroup") monotonic
; CHECK: error: {{.*}} no form of cmpxchg
  %d = cmpxchg ptr addrspace(3) @five, i32 1, i32 2 syncscope("workgroup") monotonic monotonic
; CHECK: error: {{.*}} no form of a fence
  fence acquire
  ret void
}
