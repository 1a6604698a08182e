; RUN: not opt -S -passes=dxil-verify %s 2>&1 | FileCheck %s --implicit-check-not=error:

; Ops that do not fit their resources.

target triple = "dxil-pc-shadermodel6.2-compute"

%dx.types.Handle = type { ptr }
%dx.types.ResRet.i32 = type { i32, i32, i32, i32, i32 }
%dx.types.CBufRet.i32 = type { i32, i32, i32, i32 }
%dx.types.CBufRet.f16.8 = type { half, half, half, half, half, half, half, half }
%Element = type { i32 }

@Typed = external constant %Element
@Items = external constant [2 x %Element]
@Bytes = external constant %Element
@Params = external constant %Element

define void @main() {
  %typed = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
  %items = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 5, i1 false)
  %bytes = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 1, i32 0, i1 false)
  %params = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 2, i32 0, i32 0, i1 false)
; CHECK: error: {{.*}} the index is beyond resource Items (u4, space0), which has 2 elements
  %beyond = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 6, i1 false)
  %varies = icmp eq i32 0, 0
; CHECK: error: {{.*}} operand 4 must be a constant
  %undecided = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 5, i1 %varies)
; CHECK: error: {{.*}} the handle belongs to no record
  %unknown = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 3, i32 0, i1 false)

; CHECK: error: {{.*}} BufferStore cannot work on resource Typed (t0, space0), of class Srv
  call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %typed, i32 0, i32 undef, i32 1, i32 1, i32 1, i32 1, i8 15)
; CHECK: error: {{.*}} a structured buffer takes two coordinates
  call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %items, i32 0, i32 undef, i32 1, i32 undef, i32 undef, i32 undef, i8 1)
; CHECK: error: {{.*}} and another buffer one and undef
  call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %bytes, i32 0, i32 0, i32 1, i32 undef, i32 undef, i32 undef, i8 1)
; CHECK: error: {{.*}} a store's mask must be 1, 3, 7 or 15
  call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %items, i32 0, i32 0, i32 1, i32 2, i32 undef, i32 undef, i8 1)
; CHECK: error: {{.*}} an undefined value is stored to a UAV
  call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %items, i32 0, i32 0, i32 1, i32 undef, i32 undef, i32 undef, i8 3)

; CHECK: error: {{.*}} the status of a load is for CheckAccessFullyMapped
  %loaded = call %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32 68, %dx.types.Handle %typed, i32 0, i32 undef)
  %status = extractvalue %dx.types.ResRet.i32 %loaded, 4
  %sum = add i32 %status, 1
; CHECK: error: {{.*}} the struct that an op returns can only be taken apart
  %chosen = select i1 true, %dx.types.ResRet.i32 %loaded, %dx.types.ResRet.i32 %loaded

  %row = call %dx.types.CBufRet.i32 @dx.op.cbufferLoadLegacy.i32(i32 59, %dx.types.Handle %params, i32 1)
; CHECK: error: {{.*}} the row is beyond cbuffer Params (b0, space0), which has 32 bytes
  %no.row = call %dx.types.CBufRet.i32 @dx.op.cbufferLoadLegacy.i32(i32 59, %dx.types.Handle %params, i32 2)
; CHECK: error: {{.*}} holds eight 16-bit values only if those are native
; CHECK: help: the module flag dx.nativelowprec
  %halves = call %dx.types.CBufRet.f16.8 @dx.op.cbufferLoadLegacy.f16(i32 59, %dx.types.Handle %params, i32 0)

  %up = call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle %items, i8 1)
; CHECK: error: {{.*}} a counter may go up or down, but not both
  %down = call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle %items, i8 -1)
; CHECK: error: {{.*}} UpdateCounter cannot work on resource Bytes
  %none = call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle %bytes, i8 1)
; CHECK: error: {{.*}} a counter may go up or down, but not both
  %still = call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle %items, i8 0)

  %pixels = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 2, i32 8, i1 false)
  %image = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 1, i32 1, i1 false)
; CHECK: error: {{.*}} a store's mask must be 1, 3, 7 or 15, or 15 for a typed resource
  call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %pixels, i32 0, i32 undef, i32 1, i32 undef, i32 undef, i32 undef, i8 1)
; CHECK: error: {{.*}} RawBufferLoad cannot work on resource Typed
  %raw = call %dx.types.ResRet.i32 @dx.op.rawBufferLoad.i32(i32 139, %dx.types.Handle %typed, i32 0, i32 undef, i8 1, i32 4)
; CHECK: error: {{.*}} a structured buffer takes two coordinates
  %half.way = call %dx.types.ResRet.i32 @dx.op.rawBufferLoad.i32(i32 139, %dx.types.Handle %items, i32 0, i32 undef, i8 1, i32 4)
; CHECK: error: {{.*}} BufferLoad cannot work on resource Image
  %flat = call %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32 68, %dx.types.Handle %image, i32 0, i32 undef)
; CHECK: error: {{.*}} TextureLoad cannot work on resource Typed
  %buffer = call %dx.types.ResRet.i32 @dx.op.textureLoad.i32(i32 66, %dx.types.Handle %typed, i32 0, i32 0, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef)
; CHECK: error: {{.*}} a Texture2D takes 2 defined operands as its Coordinate
; CHECK-NEXT: %too.few
  %too.few = call %dx.types.ResRet.i32 @dx.op.textureLoad.i32(i32 66, %dx.types.Handle %image, i32 0, i32 0, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef)
; CHECK: error: {{.*}} a Texture2D takes 2 defined operands as its Coordinate
; CHECK-NEXT: %too.many
  %too.many = call %dx.types.ResRet.i32 @dx.op.textureLoad.i32(i32 66, %dx.types.Handle %image, i32 0, i32 0, i32 0, i32 0, i32 undef, i32 undef, i32 undef)

  %checked = call %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32 68, %dx.types.Handle %typed, i32 1, i32 undef)
  %its.status = extractvalue %dx.types.ResRet.i32 %checked, 4
  %mapped = call i1 @dx.op.checkAccessFullyMapped.i32(i32 71, i32 %its.status)
; CHECK: error: {{.*}} the status of a load is for CheckAccessFullyMapped, which takes nothing else
; CHECK-NEXT: %no.status
  %no.status = call i1 @dx.op.checkAccessFullyMapped.i32(i32 71, i32 %sum)
; CHECK: error: {{.*}} the function's name or signature is not that of op Sin
  %misnamed = call float @dx.op.unary.f64(i32 13, float 1.0)
; CHECK: error: {{.*}} DXIL has no type i8
  %step = trunc i32 %sum to i8
; CHECK: error: {{.*}} operand 2 must be a constant
  %by.step = call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle %items, i8 %step)
  ret void
}

declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare void @dx.op.bufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8)
declare %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32, %dx.types.Handle, i32, i32)
declare %dx.types.CBufRet.i32 @dx.op.cbufferLoadLegacy.i32(i32, %dx.types.Handle, i32)
declare %dx.types.CBufRet.f16.8 @dx.op.cbufferLoadLegacy.f16(i32, %dx.types.Handle, i32)
declare i32 @dx.op.bufferUpdateCounter(i32, %dx.types.Handle, i8)
declare %dx.types.ResRet.i32 @dx.op.rawBufferLoad.i32(i32, %dx.types.Handle, i32, i32, i8, i32)
declare %dx.types.ResRet.i32 @dx.op.textureLoad.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i32)
declare i1 @dx.op.checkAccessFullyMapped.i32(i32, i32)
declare float @dx.op.unary.f64(i32, float)

!dx.shaderModel = !{!0}
!dx.version = !{!1}
!dx.resources = !{!2}
!dx.entryPoints = !{!3}
!0 = !{!"cs", i32 6, i32 2}
!1 = !{i32 1, i32 2}
!2 = !{!{!4, !8}, !{!5, !6, !9}, !{!7}, null}
!3 = !{ptr @main, !"main", null, !2, !{i32 0, i64 4112, i32 4, !{i32 1, i32 1, i32 1}}}
!4 = !{i32 0, ptr @Typed, !"Typed", i32 0, i32 0, i32 1, i32 10, i32 0, !{i32 0, i32 5}}
!5 = !{i32 0, ptr @Items, !"Items", i32 0, i32 4, i32 2, i32 12, i1 false, i1 true, i1 false, !{i32 1, i32 4}}
!6 = !{i32 1, ptr @Bytes, !"Bytes", i32 0, i32 0, i32 1, i32 11, i1 false, i1 false, i1 false, null}
!7 = !{i32 0, ptr @Params, !"Params", i32 0, i32 0, i32 1, i32 32, null}
!8 = !{i32 1, ptr @Typed, !"Image", i32 0, i32 1, i32 1, i32 2, i32 0, !{i32 0, i32 5}}
!9 = !{i32 2, ptr @Typed, !"Pixels", i32 0, i32 8, i32 1, i32 10, i1 false, i1 false, i1 false, !{i32 0, i32 5}}
