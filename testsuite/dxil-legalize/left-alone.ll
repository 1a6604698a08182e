; RUN: opt -S -passes=dxil-legalize %s | FileCheck %s

; What has no rewrite, or needs none, stays for dxil-verify to judge.

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK-LABEL: define fp128 @other_float(
; CHECK-NEXT:    fneg fp128 %x
define fp128 @other_float(fp128 %x) {
  %y = fneg fp128 %x
  ret fp128 %y
}

; CHECK-LABEL: define <2 x float> @same_lanes(
; CHECK-NEXT:    bitcast <2 x i32> %v to <2 x float>
define <2 x float> @same_lanes(<2 x i32> %v) {
  %y = bitcast <2 x i32> %v to <2 x float>
  ret <2 x float> %y
}

; CHECK-LABEL: define <64 x i32> @too_many_lanes(
; CHECK-NEXT:    bitcast <2048 x i1> %v to <64 x i32>
define <64 x i32> @too_many_lanes(<2048 x i1> %v) {
  %y = bitcast <2048 x i1> %v to <64 x i32>
  ret <64 x i32> %y
}

; CHECK-LABEL: define fp128 @not_a_double(
; CHECK-NOT:     @llvm.dx.
; CHECK:         bitcast fp128 %x to i128
; CHECK-NOT:     @llvm.dx.
; CHECK:         bitcast i128 {{.*}} to fp128
define fp128 @not_a_double(fp128 %x) {
  %bits = bitcast fp128 %x to i128
  %odd = or i128 %bits, 1
  %y = bitcast i128 %odd to fp128
  ret fp128 %y
}

; CHECK-LABEL: define bfloat @not_a_half(
; CHECK-NEXT:    bitcast i16 %x to bfloat
define bfloat @not_a_half(i16 %x) {
  %y = bitcast i16 %x to bfloat
  ret bfloat %y
}

; CHECK-LABEL: define i32 @through_no_pointer(
; CHECK-NEXT:    ret i32 undef
define i32 @through_no_pointer() {
  %x = load i32, ptr poison
  ret i32 %x
}
