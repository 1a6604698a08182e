; RUN: not opt -S -passes=dxil-forward-handle-accesses %s 2>&1 | FileCheck %s --implicit-check-not=error:

; A handle that was never stored, or that passes between modules.

target triple = "dxil-pc-shadermodel6.6-library"

@never_set = internal global target("dx.RawBuffer", i32, 1, 0) poison

; CHECK: error: in function give: a handle cannot be passed to another module
define void @give(ptr %result) {
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  store target("dx.RawBuffer", i32, 1, 0) %buffer, ptr %result
  ret void
}

; CHECK: error: in function unset: cannot find the resource that this handle stands for
; CHECK: help: a handle must come from handlefrombinding
define i32 @unset() {
  %buffer = load target("dx.RawBuffer", i32, 1, 0), ptr @never_set
  %size = call i32 @llvm.dx.resource.getdimensions.x(target("dx.RawBuffer", i32, 1, 0) %buffer)
  ret i32 %size
}

; CHECK: error: in function parameter: cannot find the resource
define i32 @parameter(ptr %given, i1 %theirs) {
  %foreign = load target("dx.RawBuffer", i32, 1, 0), ptr %given
  %own = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %buffer = select i1 %theirs, target("dx.RawBuffer", i32, 1, 0) %foreign, target("dx.RawBuffer", i32, 1, 0) %own
  %size = call i32 @llvm.dx.resource.getdimensions.x(target("dx.RawBuffer", i32, 1, 0) %buffer)
  ret i32 %size
}
