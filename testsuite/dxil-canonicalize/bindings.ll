; RUN: opt -S -passes=dxil-canonicalize %s | FileCheck %s --implicit-check-not=resource.keep

; Only an export keeps a resource that it binds and does not use.

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK-LABEL: define void @exported(
; CHECK:         call void @llvm.dx.resource.keep{{.*}} %unused)
define void @exported() "hlsl.export" {
  %unused = call target("dx.RawBuffer", i32, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  ret void
}

; CHECK-LABEL: define void @helper(
define void @helper() {
  %unused = call target("dx.RawBuffer", i32, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  ret void
}

; CHECK: declare void @llvm.dx.resource.keep
