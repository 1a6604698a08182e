; RUN: opt -S -passes=dxil-prepare %s | FileCheck %s
; RUN: not opt -S -passes=dxil-prepare -mtriple=dxil-pc-shadermodel6.1-library %s 2>&1 | FileCheck %s --check-prefix=EARLY
; RUN: sed 's/ieee,ieee/ieee,positive-zero/' %s | not opt -S -passes=dxil-prepare 2>&1 | FileCheck %s --check-prefix=UNKNOWN

target triple = "dxil-pc-shadermodel6.2-library"

; CHECK: define void @flush() [[FLUSH:#[0-9]+]]
; EARLY: error: in function flush: a denormal mode needs shader model 6.2
define void @flush() "denormal-fp-math"="preserve-sign" {
  ret void
}

; The mode for float comes before that for all types.
; CHECK: define void @keep() [[KEEP:#[0-9]+]]
; UNKNOWN: error: in function keep: DXIL has no denormal mode "ieee,positive-zero"
; UNKNOWN-NEXT: help: inputs and results must both be ieee
define void @keep() "denormal-fp-math"="preserve-sign" "denormal-fp-math-f32"="ieee,ieee" {
  ret void
}

; CHECK: define void @any() {
define void @any() "denormal-fp-math-f32"="dynamic,dynamic" {
  ret void
}

; CHECK: attributes [[FLUSH]] = { "fp32-denorm-mode"="ftz" }
; CHECK: attributes [[KEEP]] = { "fp32-denorm-mode"="preserve" }
