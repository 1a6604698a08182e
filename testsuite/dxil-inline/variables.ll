; RUN: opt -S -passes=dxil-inline %s | FileCheck %s -DLINKAGE=
; RUN: opt -S -passes=dxil-inline -mtriple=dxil-pc-shadermodel6.6-compute %s | FileCheck %s -DLINKAGE='internal '

; Only a library exports a variable, and only one that it does not use.

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK: @offered = [[LINKAGE]]global
@offered = global i32 0
; CHECK: @used = internal global
@used = global i32 0
; CHECK: @llvm.global_ctors = appending global
@llvm.global_ctors = appending global [0 x { i32, ptr, ptr }] zeroinitializer

define void @main() "hlsl.shader"="compute" {
  store i32 1, ptr @used
  ret void
}
