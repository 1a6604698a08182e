; RUN: opt -S -passes=dxil-op-lower %s | FileCheck %s --implicit-check-not=@llvm --implicit-check-not=@unused

; Calls and declarations say what an op does to memory, in one shared group. Unused declarations go.

target triple = "dxil-pc-shadermodel6.6-compute"

; CHECK: @dx.op.unary.f32(i32 13, float %x) #[[#NONE:]]
; CHECK: @dx.op.waveGetLaneIndex(i32 111) #[[#READ:]]
; CHECK: @dx.op.waveAnyTrue(i32 113, i1 %c){{$}}
define void @effects(float %x, i1 %c) {
  %sin = call float @llvm.sin(float %x)
  %lane = call i32 @llvm.dx.wave.getlaneindex()
  %any = call i1 @llvm.dx.wave.any(i1 %c)
  ret void
}

declare void @unused()
declare float @llvm.cos.f32(float)

; CHECK-DAG: declare float @dx.op.unary.f32(i32, float) #[[#NONE]]
; CHECK-DAG: declare i1 @dx.op.waveAnyTrue(i32, i1) #[[#ANY:]]
; CHECK-DAG: attributes #[[#NONE]] = { nounwind memory(none) }
; CHECK-DAG: attributes #[[#READ]] = { nounwind memory(read) }
; CHECK-DAG: attributes #[[#ANY]] = { nounwind }
