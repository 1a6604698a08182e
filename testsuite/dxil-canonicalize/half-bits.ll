; RUN: not opt -S -passes=dxil-canonicalize %s 2>&1 | FileCheck %s --implicit-check-not=error:
; RUN: sed s/other/dx.nativelowprec/ %s | opt -disable-output -passes=dxil-canonicalize
; RUN: sed s/other/dx.nativelowprec/ %s | not opt -disable-output -passes=dxil-canonicalize -mtriple=dxil-pc-shadermodel6.1-library

; CHECK:      error: in function bits: without native 16-bit types a half has minimum precision
; CHECK-NEXT:   %bits = bitcast half %same to i16
; CHECK-NEXT: help: compile with -enable-16bit-types

target triple = "dxil-pc-shadermodel6.2-library"

define i16 @bits(half %x) {
  %same = bitcast half %x to half
  %unused = bitcast half %x to i16
  %bits = bitcast half %same to i16
  ret i16 %bits
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"other", i32 1}
