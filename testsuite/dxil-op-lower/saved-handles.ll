; RUN: opt -S -passes=dxil-op-lower %s | FileCheck %s --implicit-check-not=@Out --implicit-check-not=store --implicit-check-not=@llvm

; The variable that a handle was saved in goes with it, and so does its name.

target triple = "dxil-pc-shadermodel6.0-compute"

%dx.types.Handle = type { ptr }

@Out = internal global { target("dx.TypedBuffer", float, 1, 0, 0) } poison
@Out.name = private constant [4 x i8] c"Out\00"

; CHECK-LABEL: define void @saved(
; CHECK-NEXT: call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
; CHECK-NEXT: ret void
define void @saved() {
  %h = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @Out.name)
  store target("dx.TypedBuffer", float, 1, 0, 0) %h, ptr @Out
  ret void
}

; CHECK-LABEL: define %dx.types.Handle @cast_out(
; CHECK-NEXT: [[H:%.*]] = call %dx.types.Handle @dx.op.createHandle(
; CHECK-NEXT: ret %dx.types.Handle [[H]]
define %dx.types.Handle @cast_out() {
  %h = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @Out.name)
  %r = call %dx.types.Handle @llvm.dx.resource.casthandle(target("dx.TypedBuffer", float, 1, 0, 0) %h)
  ret %dx.types.Handle %r
}

; CHECK-LABEL: define i32 @cast_in(
; CHECK-NEXT: @dx.op.getDimensions(i32 72, %dx.types.Handle %handle, i32 undef)
define i32 @cast_in(%dx.types.Handle %handle) {
  %h = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.casthandle(%dx.types.Handle %handle)
  %r = call i32 @llvm.dx.resource.getdimensions.x(target("dx.TypedBuffer", float, 1, 0, 0) %h)
  ret i32 %r
}

; Only a load of a handle loses its value with the store.
; CHECK-LABEL: define i32 @other_load(
; CHECK-NEXT:    %x = load i32, ptr %p
define i32 @other_load(ptr %p) {
  %x = load i32, ptr %p
  ret i32 %x
}
