; RUN: opt -S -passes='dxil-resource-access<strict>' %s | FileCheck %s --implicit-check-not="call {{.*}}rawbuffer" --implicit-check-not="call {{.*}}atomic"

; With native 16-bit types, the buffer's own scalars say which widths its accesses may have.

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK-LABEL: define void @shorts(
; CHECK:         call {{.*}}@llvm.dx.resource.load.rawbuffer.i16.
define void @shorts(i32 %i) {
  %buffer = call target("dx.RawBuffer", [2 x half], 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", [2 x half], 1, 0) %buffer, i32 %i)
  %x = load i16, ptr %p
  ret void
}

; CHECK-LABEL: define void @no_shorts(
; CHECK:         call {{.*}}@llvm.dx.resource.load.rawbuffer.i32.
define void @no_shorts(i32 %i) {
  %buffer = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", float, 1, 0) %buffer, i32 %i)
  %x = load volatile i16, ptr %p
  ret void
}

; CHECK-LABEL: define void @longs(
; CHECK:         call {{.*}}@llvm.dx.resource.load.rawbuffer.i64.
define void @longs(i32 %i) {
  %buffer = call target("dx.RawBuffer", i64, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i64, 1, 0) %buffer, i32 %i)
  %x = load i64, ptr %p
  ret void
}

; CHECK-LABEL: define void @doubles(
; CHECK:         call {{.*}}@llvm.dx.resource.load.rawbuffer.f64.
define void @doubles(i32 %i) {
  %buffer = call target("dx.RawBuffer", [2 x i32], 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", [2 x i32], 1, 0) %buffer, i32 %i)
  %x = load double, ptr %p
  ret void
}

; CHECK-LABEL: define void @misaligned(
; CHECK:         call {{.*}}@llvm.dx.resource.load.rawbuffer.i32.
; CHECK:         call {{.*}}@llvm.dx.resource.load.rawbuffer.i32.
define void @misaligned() {
  %buffer = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i8, 1, 0) %buffer, i32 2)
  %x = load i32, ptr %p, align 2
  ret void
}

; CHECK-LABEL: define void @second_lane_across(
; CHECK:         call {{.*}}@llvm.dx.resource.load.rawbuffer.v3i32.
; CHECK:         call {{.*}}@llvm.dx.resource.load.rawbuffer.v1i32.
define void @second_lane_across(i32 %i) {
  %buffer = call target("dx.RawBuffer", [3 x i32], 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", [3 x i32], 1, 0) %buffer, i32 %i)
  %x = load <2 x double>, ptr %p, align 4
  ret void
}

; CHECK-LABEL: define void @byte_of_short(
; CHECK:         call {{.*}}@llvm.dx.resource.load.rawbuffer.i16.
; CHECK:         call void @llvm.dx.resource.store.rawbuffer.{{.*}}, i32 %i, i32 0, i16 %
define void @byte_of_short(i32 %i) {
  %buffer = call target("dx.RawBuffer", [3 x i16], 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", [3 x i16], 1, 0) %buffer, i32 %i)
  store i8 1, ptr %p
  ret void
}

; CHECK-LABEL: define void @byte_of_word(
; CHECK:         call i32 @llvm.dx.resource.atomic.binop{{.*}}, i32 -256)
; CHECK:         call i32 @llvm.dx.resource.atomic.binop{{.*}}, i32 1)
define void @byte_of_word(i32 %i) {
  %buffer = call target("dx.RawBuffer", [4 x i16], 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", [4 x i16], 1, 0) %buffer, i32 %i)
  store i8 1, ptr %p
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"dx.nativelowprec", i32 1}
