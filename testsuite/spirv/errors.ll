; RUN: not opt -S -passes=spirv %s 2>&1 | FileCheck %s --implicit-check-not=error:

; What cannot be inlined.

target triple = "spirv1.6-unknown-vulkan1.3-compute"

declare void @elsewhere()

define void @main() #0 {
; CHECK: error: in function main: elsewhere is called but not defined
  call void @elsewhere()
  call void @again()
  ret void
}

define hidden void @again() {
; CHECK: error: in function again: a shader has no recursion
  call void @again()
  ret void
}

attributes #0 = { convergent "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" }
