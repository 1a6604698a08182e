; RUN: opt -S -passes=dxil-op-lower %s | FileCheck %s

; The mark follows an index into whatever memory it may be stored in, and into no other.

; CHECK: createHandle(i32 57, i8 1, i32 1, i32 %{{.*}}, i1 true)
; CHECK: createHandle(i32 57, i8 1, i32 1, i32 %{{.*}}, i1 false)
; CHECK: createHandle(i32 57, i8 1, i32 1, i32 %{{.*}}, i1 true)
; CHECK: createHandle(i32 57, i8 1, i32 1, i32 %{{.*}}, i1 true)
; CHECK: createHandle(i32 57, i8 1, i32 1, i32 %{{.*}}, i1 false)

target triple = "dxil-pc-shadermodel6.0-compute"

@marked = internal global [2 x i32] zeroinitializer
@plain = internal global i32 0

define void @main(i32 %i, ptr %unknown) {
  %uav = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %srv = call target("dx.RawBuffer", i32, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %index = call i32 @llvm.dx.resource.nonuniformindex(i32 %i)
  store i32 %index, ptr getelementptr (i8, ptr @marked, i32 4)
  %a = load i32, ptr @marked
  %from.marked = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 8, i32 %a, ptr null)
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i32, 1, 0) %from.marked, i32 0, i32 0, i32 1)
  %b = load i32, ptr @plain
  %from.plain = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 8, i32 %b, ptr null)
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i32, 1, 0) %from.plain, i32 0, i32 0, i32 1)
  %c = load i32, ptr %unknown
  %from.unknown = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 8, i32 %c, ptr null)
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i32, 1, 0) %from.unknown, i32 0, i32 0, i32 1)
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i32, 1, 0) %uav, i32 0, i32 0, i32 %a)
  %uav.pair = call { i32, i1 } @llvm.dx.resource.load.rawbuffer(target("dx.RawBuffer", i32, 1, 0) %uav, i32 1, i32 0)
  %d = extractvalue { i32, i1 } %uav.pair, 0
  %from.uav = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 8, i32 %d, ptr null)
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i32, 1, 0) %from.uav, i32 0, i32 0, i32 1)
  %srv.pair = call { i32, i1 } @llvm.dx.resource.load.rawbuffer(target("dx.RawBuffer", i32, 0, 0) %srv, i32 1, i32 0)
  %e = extractvalue { i32, i1 } %srv.pair, 0
  %from.srv = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 8, i32 %e, ptr null)
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i32, 1, 0) %from.srv, i32 0, i32 0, i32 1)
  ret void
}
