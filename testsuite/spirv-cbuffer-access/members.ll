; RUN: opt -S -passes=spirv-cbuffer-access %s | FileCheck %s --implicit-check-not=@scale --implicit-check-not=hlsl.cbs

; A member is known by the number of its field, padding included.

target triple = "spirv-unknown-vulkan"

@Params.cb = internal global target("spirv.VulkanBuffer", <{ i32, target("spirv.Padding", 12), float }>, 2, 0) poison
@count = external addrspace(12) global i32
@scale = external addrspace(12) global float

; CHECK-LABEL: define float @read(
; CHECK-NEXT:    %params = call
; CHECK-NEXT:    [[FIELD:%.*]] = call ptr addrspace(12) @llvm.spv.resource.getpointer{{.*}} %params, i32 2)
; CHECK-NEXT:    %x = load float, ptr addrspace(12) [[FIELD]]
define float @read() {
  %params = call target("spirv.VulkanBuffer", <{ i32, target("spirv.Padding", 12), float }>, 2, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  store target("spirv.VulkanBuffer", <{ i32, target("spirv.Padding", 12), float }>, 2, 0) %params, ptr @Params.cb
  %x = load float, ptr addrspace(12) @scale
  ret float %x
}

!hlsl.cbs = !{!0}
!0 = !{ptr @Params.cb, ptr addrspace(12) @count, ptr addrspace(12) @scale}
