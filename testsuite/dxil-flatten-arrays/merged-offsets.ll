; RUN: opt -S -passes=dxil-flatten-arrays %s | FileCheck %s

; Each base of a choice keeps its own offset.

target triple = "dxil-pc-shadermodel6.6-library"

@a = internal global [4 x i32] zeroinitializer
@b = internal global [4 x i32] zeroinitializer
@c = internal global [4 x i32] zeroinitializer

; CHECK-LABEL: define void @three_bases(
; CHECK-DAG:     store i32 7, ptr getelementptr inbounds ([4 x i32], ptr @a, i32 0, i32 1)
; CHECK-DAG:     store i32 7, ptr getelementptr inbounds ([4 x i32], ptr @b, i32 0, i32 2)
; CHECK-DAG:     store i32 7, ptr getelementptr inbounds ([4 x i32], ptr @c, i32 0, i32 3)
define void @three_bases(i1 %first, i1 %second) {
  %p = select i1 %first, ptr getelementptr (i8, ptr @a, i32 4), ptr getelementptr (i8, ptr @b, i32 8)
  %q = select i1 %second, ptr %p, ptr getelementptr (i8, ptr @c, i32 12)
  store i32 7, ptr %q
  ret void
}
