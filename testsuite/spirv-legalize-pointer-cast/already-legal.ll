; RUN: opt -S -passes=verify %s -o %t.before
; RUN: opt -S -passes=spirv-legalize-pointer-cast %s | sed -e "/freeze/d" -e "s/%%zero/0/" > %t.after
; RUN: diff %t.before %t.after
; RUN: llc -O0 -filetype=obj %t.after -o %t.spv
; RUN: spirv-val --target-env vulkan1.3 %t.spv

; What SPIR-V can do as it stands is not touched, but for the first index of each GEP.

target triple = "spirv-unknown-vulkan"

@Items = private constant [6 x i8] c"Items\00"
@rows = internal addrspace(3) global [4 x <4 x i32>] undef
@word = internal addrspace(10) global i32 0

define internal i32 @second(ptr %pair) {
  %at = getelementptr [2 x i32], ptr %pair, i32 0, i32 1
  %x = load i32, ptr %at
  ret i32 %x
}

define void @main() #0 {
  %pair = alloca [2 x i32]
  call void @llvm.lifetime.start(ptr %pair)
  %i = call i32 @llvm.spv.thread.id.i32(i32 0)
  %row = getelementptr [4 x <4 x i32>], ptr addrspace(3) @rows, i32 0, i32 %i
  %whole = load volatile <4 x i32>, ptr addrspace(3) %row
  %lane = getelementptr inbounds <4 x i32>, ptr addrspace(3) %row, i32 0, i64 1
  %old = atomicrmw add ptr addrspace(3) %lane, i32 1 syncscope("workgroup") monotonic
  %items = call target("spirv.VulkanBuffer", [0 x <4 x i32>], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @Items)
  %item = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x <4 x i32>], 12, 1) %items, i32 %old)
  store <4 x i32> %whole, ptr addrspace(11) %item
  %x = call i32 @second(ptr %pair)
  store i32 %x, ptr addrspace(10) @word
  call void @llvm.lifetime.end(ptr %pair)
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
