; RUN: opt -S -passes=dxil-prepare %s | FileCheck %s

; A GEP is added only to reach a member, and only steps from a parameter itself make it an array.

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK-LABEL: define void @scalar(
; CHECK-NEXT:    %word = alloca i32
; CHECK-NEXT:    [[CAST:%.*]] = bitcast ptr %word to ptr
; CHECK-NEXT:    store float 0.000000e+00, ptr [[CAST]]
define void @scalar() {
  %word = alloca i32
  store float 0.0, ptr %word
  ret void
}

; CHECK-LABEL: define void @nested(
; CHECK-NEXT:    %all = alloca
; CHECK-NEXT:    [[FIRST:%.*]] = getelementptr inbounds { { i64 }, i32 }, ptr %all, i32 0, i32 0, i32 0
; CHECK-NEXT:    [[CAST:%.*]] = bitcast ptr [[FIRST]] to ptr
; CHECK-NEXT:    store double 0.000000e+00, ptr [[CAST]]
; CHECK-NEXT:    store { { i64 }, i32 } zeroinitializer, ptr %all
define void @nested() {
  %all = alloca { { i64 }, i32 }
  store double 0.0, ptr %all
  store { { i64 }, i32 } zeroinitializer, ptr %all
  ret void
}

; CHECK-LABEL: define void @no_step(
; CHECK-NEXT:    %same = getelementptr i32, ptr %p{{$}}
define void @no_step(ptr %p) {
  %same = getelementptr i32, ptr %p
  store i32 0, ptr %same
  ret void
}
