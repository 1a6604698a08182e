; RUN: opt -S -passes=scalarizer,dxil-op-lower %s | FileCheck %s

; Wave ops, quad ops and barriers whose intrinsics LLVM 22 does not know.

target triple = "dxil-pc-shadermodel6.6-compute"

define void @main(i32 %x, float %f, i1 %c) {
; CHECK: @dx.op.waveActiveOp.f32(i32 119, float %f, i8 1, i8 0)
  call float @llvm.dx.wave.product(float %f)
; CHECK: @dx.op.waveActiveOp.i32(i32 119, i32 %x, i8 1, i8 1)
  call i32 @llvm.dx.wave.uproduct(i32 %x)
; CHECK: @dx.op.waveActiveBit.i32(i32 120, i32 %x, i8 0)
  call i32 @llvm.dx.wave.reduce.and(i32 %x)
; CHECK: @dx.op.waveActiveBit.i32(i32 120, i32 %x, i8 1)
  call i32 @llvm.dx.wave.reduce.or(i32 %x)
; CHECK: @dx.op.waveActiveBit.i32(i32 120, i32 %x, i8 2)
  call i32 @llvm.dx.wave.reduce.xor(i32 %x)
; CHECK: @dx.op.wavePrefixOp.i32(i32 121, i32 %x, i8 0, i8 0)
  call i32 @llvm.dx.wave.prefix.sum(i32 %x)
; CHECK: @dx.op.wavePrefixOp.i32(i32 121, i32 %x, i8 0, i8 1)
  call i32 @llvm.dx.wave.prefix.usum(i32 %x)
; CHECK: @dx.op.wavePrefixOp.i32(i32 121, i32 %x, i8 1, i8 0)
  call i32 @llvm.dx.wave.prefix.product(i32 %x)
; CHECK: @dx.op.wavePrefixOp.i32(i32 121, i32 %x, i8 1, i8 1)
  call i32 @llvm.dx.wave.prefix.uproduct(i32 %x)
; CHECK: @dx.op.quadOp.f32(i32 123, float %f, i8 0)
  call float @llvm.dx.quad.read.across.x(float %f)
; CHECK: @dx.op.quadOp.f32(i32 123, float %f, i8 1)
  call float @llvm.dx.quad.read.across.y(float %f)
; CHECK: @dx.op.quadOp.f32(i32 123, float %f, i8 2)
  call float @llvm.dx.quad.read.across.diagonal(float %f)
; CHECK: call i1 @dx.op.waveActiveAllEqual.f32(i32 115, float %f)
  call i1 @llvm.dx.wave.all.equal(float %f)
; CHECK: call i32 @dx.op.wavePrefixOp(i32 136, i1 %c)
  call i32 @llvm.dx.wave.prefix.bit.count(i1 %c)
; CHECK: call %dx.types.fouri32 @dx.op.waveActiveBallot(i32 116, i1 %c)
  call { i32, i32, i32, i32 } @llvm.dx.wave.ballot.i32(i1 %c)
; CHECK: call %dx.types.twoi32 @dx.op.binaryWithTwoOuts.i32(i32 41, i32 %x, i32 3)
  call { i32, i32 } @llvm.dx.imul.i32(i32 %x, i32 3)
; CHECK: call %dx.types.twoi32 @dx.op.binaryWithTwoOuts.i32(i32 42, i32 %x, i32 3)
  call { i32, i32 } @llvm.dx.umul.i32(i32 %x, i32 3)
; CHECK: @dx.op.barrier(i32 80, i32 8)
  call void @llvm.dx.group.memory.barrier()
; CHECK: @dx.op.barrier(i32 80, i32 2)
  call void @llvm.dx.device.memory.barrier()
; CHECK: @dx.op.barrier(i32 80, i32 3)
  call void @llvm.dx.device.memory.barrier.with.group.sync()
; CHECK: @dx.op.barrier(i32 80, i32 10)
  call void @llvm.dx.all.memory.barrier()
; CHECK: @dx.op.barrier(i32 80, i32 11)
  call void @llvm.dx.all.memory.barrier.with.group.sync()
  ret void
}

; CHECK-LABEL: @lanes(
; CHECK-COUNT-2: @dx.op.wavePrefixOp.f32(i32 121,
define <2 x float> @lanes(<2 x float> %v) {
  %sums = call <2 x float> @llvm.dx.wave.prefix.sum.v2f32(<2 x float> %v)
  ret <2 x float> %sums
}

declare float @llvm.dx.wave.product(float)
declare i32 @llvm.dx.wave.uproduct(i32)
declare i32 @llvm.dx.wave.reduce.and(i32)
declare i32 @llvm.dx.wave.reduce.or(i32)
declare i32 @llvm.dx.wave.reduce.xor(i32)
declare i32 @llvm.dx.wave.prefix.sum(i32)
declare i32 @llvm.dx.wave.prefix.usum(i32)
declare i32 @llvm.dx.wave.prefix.product(i32)
declare i32 @llvm.dx.wave.prefix.uproduct(i32)
declare float @llvm.dx.quad.read.across.x(float)
declare float @llvm.dx.quad.read.across.y(float)
declare float @llvm.dx.quad.read.across.diagonal(float)
declare i1 @llvm.dx.wave.all.equal(float)
declare i32 @llvm.dx.wave.prefix.bit.count(i1)
declare { i32, i32, i32, i32 } @llvm.dx.wave.ballot.i32(i1)
declare { i32, i32 } @llvm.dx.imul.i32(i32, i32)
declare { i32, i32 } @llvm.dx.umul.i32(i32, i32)
declare void @llvm.dx.group.memory.barrier()
declare void @llvm.dx.device.memory.barrier()
declare void @llvm.dx.device.memory.barrier.with.group.sync()
declare void @llvm.dx.all.memory.barrier()
declare void @llvm.dx.all.memory.barrier.with.group.sync()
declare <2 x float> @llvm.dx.wave.prefix.sum.v2f32(<2 x float>)
