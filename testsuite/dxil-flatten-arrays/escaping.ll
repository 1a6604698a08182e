; RUN: opt -S -passes=dxil-flatten-arrays %s | FileCheck %s

; A variable that other code can see keeps its layout, however it is accessed.

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK-DAG: @passed = internal global <{ i16, i32 }>
@passed = internal global <{ i16, i32 }> zeroinitializer
; CHECK-DAG: @listed = internal global <{ i16, i32 }>
@listed = internal global <{ i16, i32 }> zeroinitializer
@llvm.used = appending global [1 x ptr] [ptr @listed], section "llvm.metadata"
; CHECK-DAG: @numbered = internal global <{ i16, i32 }>
@numbered = internal global <{ i16, i32 }> zeroinitializer
; CHECK-DAG: @own.1dim = internal global { i16, i32 }
@own = internal global <{ i16, i32 }> zeroinitializer

define i32 @accesses() {
  call void @foreign(ptr @passed)
  store i16 1, ptr @passed
  store i16 1, ptr @listed
  store i16 1, ptr @numbered
  store i32 1, ptr getelementptr (i8, ptr @own, i32 2)
  ret i32 ptrtoint (ptr @numbered to i32)
}

; CHECK-LABEL: define void @takes(
; CHECK-NEXT:    getelementptr inbounds <{ i16, i32 }>, ptr %pair, i32 0, i32 1
define void @takes(ptr byval(<{ i16, i32 }>) %pair) {
  %second = getelementptr i8, ptr %pair, i32 2
  store i32 1, ptr %second, align 2
  ret void
}

declare void @foreign(ptr)
