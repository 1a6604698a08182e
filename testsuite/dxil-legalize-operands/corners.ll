; RUN: opt -S -passes=dxil-legalize-operands %s | FileCheck %s

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK-LABEL: define float @finite(
; CHECK-NEXT:    call float @llvm.asin.f32(float 5.000000e-01)
define float @finite() {
  %x = call float @llvm.asin.f32(float 0.5)
  ret float %x
}

; CHECK-LABEL: define i32 @dead_dividend(
; CHECK-NEXT:    ret i32 -1
define i32 @dead_dividend(i32 %x) {
  %sum = add i32 %x, 1
  %quotient = udiv i32 %sum, 0
  ret i32 %quotient
}

; CHECK-LABEL: define void @only_numbers(
; CHECK-NEXT:    call void @take(ptr poison, <1024 x i1> zeroinitializer, <1025 x i1> poison)
define void @only_numbers() {
  call void @take(ptr poison, <1024 x i1> poison, <1025 x i1> poison)
  ret void
}

declare void @take(ptr, <1024 x i1>, <1025 x i1>)
