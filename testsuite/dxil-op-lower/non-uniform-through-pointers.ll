; RUN: opt -S -passes=dxil-op-lower %s | FileCheck %s

; A pointer of unknown origin may lead to any variable, and to no resource. A store through a
; non-uniform handle does not make what it stores an index.

; CHECK: createHandle(i32 57, i8 1, i32 1, i32 %{{.*}}, i1 true)
; CHECK: createHandle(i32 57, i8 1, i32 1, i32 %{{.*}}, i1 false)

target triple = "dxil-pc-shadermodel6.0-compute"

@slot = internal global i32 0

define void @main(i32 %i, ptr %unknown) {
  %uav = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %index = call i32 @llvm.dx.resource.nonuniformindex(i32 %i)
  store i32 %index, ptr %unknown
  %a = load i32, ptr @slot
  %from.slot = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 8, i32 %a, ptr null)
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i32, 1, 0) %from.slot, i32 0, i32 0, i32 1)
  %pair = call { i32, i1 } @llvm.dx.resource.load.rawbuffer(target("dx.RawBuffer", i32, 1, 0) %uav, i32 1, i32 0)
  %b = extractvalue { i32, i1 } %pair, 0
  %from.uav = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 8, i32 %b, ptr null)
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i32, 1, 0) %from.uav, i32 0, i32 0, i32 1)
  ret void
}
