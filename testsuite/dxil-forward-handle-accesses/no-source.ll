; RUN: not opt -S -passes=dxil-forward-handle-accesses %s 2>&1 | FileCheck %s --implicit-check-not=error:

; A handle that was never stored, or that a caller passes in.

target triple = "dxil-pc-shadermodel6.6-library"

@never_set = internal global target("dx.RawBuffer", i32, 1, 0) poison

; CHECK: error: in function unset: cannot find the resource that this handle stands for
define i32 @unset() {
  %buffer = load target("dx.RawBuffer", i32, 1, 0), ptr @never_set
  %size = call i32 @llvm.dx.resource.getdimensions.x(target("dx.RawBuffer", i32, 1, 0) %buffer)
  ret i32 %size
}

; CHECK: error: in function parameter: cannot find the resource
define i32 @parameter(ptr %given) {
  %buffer = load target("dx.RawBuffer", i32, 1, 0), ptr %given
  %size = call i32 @llvm.dx.resource.getdimensions.x(target("dx.RawBuffer", i32, 1, 0) %buffer)
  ret i32 %size
}
