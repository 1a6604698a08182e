; RUN: not opt -S -passes=dxil-op-lower %s 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=define

; A handle that leaves the reach of op lowering cannot change its type.

target triple = "dxil-pc-shadermodel6.6-compute"

@saved = internal global target("dx.TypedBuffer", float, 1, 0, 0) poison

; CHECK: error: in function wrapped: a resource handle escapes here
; CHECK-NEXT: %record = insertvalue
; CHECK-NEXT: help: a handle must go straight from
define void @wrapped() {
  %h = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %record = insertvalue { target("dx.TypedBuffer", float, 1, 0, 0) } poison, target("dx.TypedBuffer", float, 1, 0, 0) %h, 0
  ret void
}

; CHECK: error: in function reloaded: cannot tell which resource this handle stands for
; CHECK-NEXT: %again = load
; CHECK-NEXT: help: a handle must go straight from
define void @reloaded(ptr %out) {
  %h = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  store target("dx.TypedBuffer", float, 1, 0, 0) %h, ptr @saved
  %again = load target("dx.TypedBuffer", float, 1, 0, 0), ptr @saved
  store target("dx.TypedBuffer", float, 1, 0, 0) %again, ptr %out
  ret void
}
