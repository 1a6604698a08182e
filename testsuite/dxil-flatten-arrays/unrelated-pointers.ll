; RUN: opt -S -passes=dxil-flatten-arrays %s | FileCheck %s

; A parameter may point into any variable, so the comparison has no constant result.

target triple = "dxil-pc-shadermodel6.6-library"

@words = internal global [4 x i32] zeroinitializer

; CHECK-LABEL: define i1 @same(
; CHECK-NEXT:    %same = icmp eq ptr %p, @words
define i1 @same(ptr %p) {
  %same = icmp eq ptr %p, @words
  ret i1 %same
}
