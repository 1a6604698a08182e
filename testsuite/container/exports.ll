; RUN: opt -S -passes=dxil %s | FileCheck %s --implicit-check-not=store

; What another module can see of a library stays, and what it passes by value is not written.

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK: @scratch = addrspace(3) global i32 undef
@scratch = addrspace(3) global i32 undef

; CHECK-LABEL: define i32 @bump(
; CHECK: ret i32
define i32 @bump(ptr byval({ i32, i32 }) %pair) {
  %old = load i32, ptr %pair
  %new = add i32 %old, 1
  store i32 %new, ptr %pair
  ret i32 %new
}

; CHECK-LABEL: define void @binds(
; CHECK: dx.op.createHandleForLib
define void @binds() "hlsl.export" {
  %unused = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr null)
  ret void
}
