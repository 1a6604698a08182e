; The triple decides the data layout before the body is read, and so the default alignments.
; RUN: opt -S %s | FileCheck %s --check-prefix=NONE
; RUN: opt -S -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s --check-prefix=DXIL
; RUN: opt -S --mtriple spirv-unknown-vulkan %s | FileCheck %s --check-prefix=SPIRV

; NONE-NOT: {{^}}target
; NONE:     load i64, ptr %p, align 4

; DXIL: target datalayout = "e-m:e-p:32:32-{{.*}}"
; DXIL: target triple = "dxilv1.3-pc-shadermodel6.3-library"
; DXIL: load i64, ptr %p, align 8

; SPIRV: target datalayout = "e-i64:64-{{.*}}"
; SPIRV: target triple = "spirv-unknown-vulkan"
define i64 @read(ptr %p) {
  %value = load i64, ptr %p
  ret i64 %value
}
