; RUN: not opt -S -passes=dxil-resource-access %s 2>&1 | FileCheck %s --implicit-check-not=error:

; What cannot be done through a pointer into a resource.

target triple = "dxil-pc-shadermodel6.6-library"

define i32 @main() {
  %input = call target("dx.RawBuffer", i32, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %in = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 0, 0) %input, i32 0)
; CHECK:      error: in function main: the resource is read-only
; CHECK-NEXT:   store i32 1, ptr %in
  store i32 1, ptr %in

  %bytes = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i8, 1, 0) %bytes, i32 0)
; CHECK: error: {{.*}} DXIL has no such atomic operation on this resource
  %sum = atomicrmw fadd ptr %out, float 1.0 monotonic
; CHECK: error: {{.*}} DXIL has no such atomic operation on this resource
  %byte = atomicrmw add ptr %out, i8 1 monotonic
; CHECK: error: {{.*}} a pointer into a resource can only be loaded from and stored to
  %address = ptrtoint ptr %out to i32
  ret i32 %address
}
