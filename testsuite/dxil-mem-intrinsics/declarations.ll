; RUN: opt -S -passes=dxil-mem-intrinsics %s | FileCheck %s --implicit-check-not=llvm.memset

; The pass erases the declarations of the transfers, and no others.

target triple = "dxil-pc-shadermodel6.6-library"

declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)

; CHECK: declare float @llvm.sqrt.f32(
declare float @llvm.sqrt.f32(float)
