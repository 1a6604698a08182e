; RUN: opt -S -passes=spirv-inline %s | FileCheck %s --implicit-check-not=define --implicit-check-not=optnone

; Only the entry point is left, even of functions that nothing calls.

target triple = "spirv-unknown-vulkan"

@out = internal global i32 0

define i32 @double(i32 %x) {
  %y = shl i32 %x, 1
  ret i32 %y
}

define void @uncalled() {
  ret void
}

; CHECK-LABEL: define void @main(
; CHECK-NEXT:    store i32 6, ptr @out
define void @main() noinline optnone #0 {
  %six = call i32 @double(i32 3)
  store i32 %six, ptr @out
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
