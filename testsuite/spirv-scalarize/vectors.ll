; RUN: opt -S -passes=spirv-scalarize %s | FileCheck %s
; RUN: sed 's/<6 x/<4 x/g' %s | opt -S -passes=spirv-scalarize | FileCheck %s --check-prefix=SHORT

target triple = "spirv-unknown-vulkan"

; CHECK-COUNT-6: fadd float
; CHECK-NOT: fadd
; SHORT: %sum = fadd <4 x float> %a, %b
define <6 x float> @add(<6 x float> %a, <6 x float> %b) {
  %sum = fadd <6 x float> %a, %b
  ret <6 x float> %sum
}
