; RUN: not opt -disable-output -passes=spirv-legalize-pointer-cast %s 2>&1 | FileCheck %s --implicit-check-not=error:

target triple = "spirv-unknown-vulkan"

@words = internal global [4 x i32] zeroinitializer

; CHECK: error: in function half_outside: out of bounds: 16 bytes at offset 8 of an object of 16 bytes
define <4 x i32> @half_outside() {
  %x = load <4 x i32>, ptr getelementptr (i8, ptr @words, i32 8)
  ret <4 x i32> %x
}

; CHECK: error: in function made_up: cannot find the object that this pointer points into
define i32 @made_up(i1 %c) {
  br label %later
later:
  %mine = call ptr @llvm.stacksave()
  %either = select i1 %c, ptr %mine, ptr @words
  %x = load i32, ptr %either
  ret i32 %x
}
