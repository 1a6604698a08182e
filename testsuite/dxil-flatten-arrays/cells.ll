; RUN: opt -S -passes=dxil-flatten-arrays %s | FileCheck %s -DSHORT="4 x i32" -DMIXED="4 x i32"
; RUN: sed 's/prec", i32 0/prec", i32 1/' %s | opt -S -passes=dxil-flatten-arrays | FileCheck %s -DSHORT="8 x i16" -DMIXED="8 x i16"

; A variable whose scalars do not suit its accesses becomes an array of some that do. Groupshared
; memory has 16-bit cells only if those are native.

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK-DAG: @shared.shorts.1dim = {{.*}} [[[SHORT]]]
@shared.shorts = internal addrspace(3) global [16 x i8] undef
; CHECK-DAG: @shared.mixed.1dim = {{.*}} [[[MIXED]]]
@shared.mixed = internal addrspace(3) global [16 x i8] undef
; CHECK-DAG: @shared.bytes.1dim = {{.*}} [4 x i32]
@shared.bytes = internal addrspace(3) global [16 x i8] undef
; CHECK-DAG: @shared.struct.1dim = {{.*}} [1 x i32]
@shared.struct = internal addrspace(3) global { i8, i8, i8, i8 } undef
; CHECK-DAG: @shared.longs = {{.*}} { i64, i32 }
@shared.longs = internal addrspace(3) global { i64, i32 } undef
; CHECK-DAG: @shorts.1dim = {{.*}} [8 x i16]
@shorts = internal global [16 x i8] undef
; CHECK-DAG: @mixed.1dim = {{.*}} [8 x i16]
@mixed = internal global [16 x i8] undef
; CHECK-DAG: @copied.1dim = {{.*}} [4 x i32]
@copied = internal global [16 x i8] undef
; CHECK-DAG: @longs.1dim = {{.*}} [2 x i64]
@longs = internal global { i32, i64 } undef
; CHECK-DAG: @huge.1dim = {{.*}} [8 x i32]
@huge = internal global [2 x i128] undef
; CHECK-DAG: @plain.longs = {{.*}} [2 x i64]
@plain.longs = internal global [2 x i64] undef

define void @accesses() {
  store i16 1, ptr addrspace(3) @shared.shorts
  store i16 1, ptr addrspace(3) @shared.mixed
  store float 1.0, ptr addrspace(3) @shared.mixed
  store i8 1, ptr addrspace(3) @shared.bytes
  store i8 1, ptr addrspace(3) @shared.struct
  store i64 1, ptr addrspace(3) @shared.longs
  store i16 1, ptr @shorts
  store i16 1, ptr @mixed
  store float 1.0, ptr @mixed
  store i64 1, ptr @copied
  store i64 1, ptr @longs
  store i32 1, ptr @huge
  store i32 1, ptr @plain.longs
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"dx.nativelowprec", i32 0}
