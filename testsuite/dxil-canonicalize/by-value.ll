; RUN: opt -S -passes=dxil-canonicalize %s | FileCheck %s

; A `byval` argument is copied on whichever side of a module's border this module is.

target triple = "dxil-pc-shadermodel6.6-library"

@shared = internal global [2 x i32] zeroinitializer

; CHECK-LABEL: define void @writes(
; CHECK-NEXT:    [[COPY:%.*]] = alloca [2 x i32]
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i32(ptr [[COPY]], ptr %pair, i32 8, i1 false)
; CHECK-NEXT:    store i32 1, ptr [[COPY]]
define void @writes(ptr byval([2 x i32]) %pair) {
  store i32 1, ptr %pair
  ret void
}

; CHECK-LABEL: define i32 @reads(
; CHECK-NEXT:    %x = load i32, ptr %pair
define i32 @reads(ptr readonly byval([2 x i32]) %pair) {
  %x = load i32, ptr %pair
  ret i32 %x
}

; CHECK-LABEL: define void @calls(
; CHECK-NEXT:    [[COPY:%.*]] = alloca [2 x i32]
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i32(ptr [[COPY]], ptr @shared, i32 8, i1 false)
; CHECK-NEXT:    call void @foreign(ptr byval([2 x i32]) [[COPY]])
; CHECK-NEXT:    call void @writes(ptr byval([2 x i32]) @shared)
define void @calls() {
  call void @foreign(ptr byval([2 x i32]) @shared)
  call void @writes(ptr byval([2 x i32]) @shared)
  ret void
}

declare void @foreign(ptr byval([2 x i32]))
