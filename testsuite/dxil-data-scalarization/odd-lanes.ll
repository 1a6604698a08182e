; RUN: opt -S -passes=dxil-data-scalarization %s | FileCheck %s

; Narrow lanes go through words and wide ones as they are. What no array can hold is left.

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK-LABEL: define i8 @narrow(
; CHECK-NEXT:    alloca [2 x i32]
define i8 @narrow(<2 x i8> %v, i32 %i) {
  %x = extractelement <2 x i8> %v, i32 %i
  ret i8 %x
}

; CHECK-LABEL: define i48 @wide(
; CHECK-NEXT:    alloca [2 x i48]
define i48 @wide(<2 x i48> %v, i32 %i) {
  %x = extractelement <2 x i48> %v, i32 %i
  ret i48 %x
}

; CHECK-LABEL: define i32 @longest(
; CHECK-NEXT:    alloca [1024 x i32]
define i32 @longest(<1024 x i32> %v, i32 %i) {
  %x = extractelement <1024 x i32> %v, i32 %i
  ret i32 %x
}

; CHECK-LABEL: define i32 @too_long(
; CHECK-NEXT:    %x = extractelement <1025 x i32> %v, i32 %i
define i32 @too_long(<1025 x i32> %v, i32 %i) {
  %x = extractelement <1025 x i32> %v, i32 %i
  ret i32 %x
}
