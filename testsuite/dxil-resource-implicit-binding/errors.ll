; RUN: not opt -S -passes=dxil-resource-implicit-binding %s 2>&1 | FileCheck %s --implicit-check-not=error:

; Bindings that cannot be made.

target triple = "dxil-pc-shadermodel6.6-library"

define void @main(i32 %space) {
  %rest = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 -1, i32 0, ptr null)
; CHECK-DAG: error: in function main: a resource's space, register and range must be constants
  %variable = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding(i32 0, i32 %space, i32 1, i32 0, ptr null)
; CHECK-DAG: error: in function main: a resource's range runs past the last register
  %long = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 1, i32 -2, i32 3, i32 0, ptr null)
; CHECK-DAG: error: in function main: {{.*}} is not a type of resource
  %unsized = call target("dx.RawBuffer", <vscale x 2 x i32>, 1, 0) @llvm.dx.resource.handlefromimplicitbinding(i32 3, i32 0, i32 1, i32 0, ptr null)
; CHECK:      error: in function main: resource cannot be allocated
; CHECK-NEXT:   %two =
; CHECK-NEXT: help: space 0 has no free range
  %two = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding(i32 2, i32 0, i32 2, i32 0, ptr null)
  ret void
}
