; RUN: not opt -S -passes=spirv-legalize-pointer-cast %s 2>&1 | FileCheck %s --implicit-check-not=error:

; Accesses that would become too much code.

target triple = "spirv-unknown-vulkan"

%Eight = type { i32, float, i32, float, i32, float, i32, float }
%Sixtyfour = type { %Eight, %Eight, %Eight, %Eight, %Eight, %Eight, %Eight, %Eight }
%Many = type { %Sixtyfour, %Sixtyfour, %Sixtyfour, %Sixtyfour, %Sixtyfour, %Sixtyfour, %Sixtyfour, %Sixtyfour }

@fields = internal global { %Many, %Many, %Many, %Many, %Many } zeroinitializer
@words = internal global [70000 x i32] zeroinitializer

define i32 @any_field(i32 %i) {
  %p = getelementptr i32, ptr @fields, i32 %i
; CHECK: error: in function any_field: {{.*}}2048
; CHECK: help: declare the memory as an array, or mask the index
  %x = load i32, ptr %p
  ret i32 %x
}

define [70000 x float] @all_words() {
; CHECK: error: in function all_words: {{.*}}65536
; CHECK: help: copy large objects with memcpy
  %x = load [70000 x float], ptr @words
  ret [70000 x float] %x
}
