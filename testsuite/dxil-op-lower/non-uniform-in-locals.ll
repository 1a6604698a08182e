; RUN: opt -S -passes='dxil-op-lower<strict>' %s | FileCheck %s -DMARK=true
; RUN: opt -S -passes=dxil-op-lower %s | FileCheck %s -DMARK=false

; CHECK: @dx.op.createHandle(i32 57, i8 1, i32 0, i32 %reloaded, i1 [[MARK]])

target triple = "dxil-pc-shadermodel6.0-compute"

declare void @llvm.dx.resource.keep(target("dx.RawBuffer", i32, 1, 0))

define void @main(i32 %i) {
  %local = alloca i32
  %index = call i32 @llvm.dx.resource.nonuniformindex(i32 %i)
  store i32 %index, ptr %local
  %reloaded = load i32, ptr %local
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 8, i32 %reloaded, ptr null)
  call void @llvm.dx.resource.keep(target("dx.RawBuffer", i32, 1, 0) %buffer)
  ret void
}
