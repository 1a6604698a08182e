; RUN: opt -S -passes=dxil-resource-implicit-binding %s | FileCheck %s --implicit-check-not=handlefromimplicitbinding

; In the order of their ids, resources take the first range that is free in their class and space.

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK-LABEL: define void @main(
define void @main(i32 %i) {
  %u1 = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %u5 = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 5, i32 2, i32 0, ptr null)

; CHECK: %unbounded = call {{.*}}handlefrombinding{{.*}}(i32 0, i32 7, i32 -1, i32 %i,
  %unbounded = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding(i32 9, i32 0, i32 -1, i32 %i, ptr null)
; CHECK: %three = call {{.*}}(i32 0, i32 2, i32 3, i32 0,
  %three = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding(i32 1, i32 0, i32 3, i32 0, ptr null)
; CHECK: %three.again = call {{.*}}(i32 0, i32 2, i32 3, i32 2,
  %three.again = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding(i32 1, i32 0, i32 3, i32 2, ptr null)
; CHECK: %one = call {{.*}}(i32 0, i32 0, i32 1, i32 0,
  %one = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding(i32 2, i32 0, i32 1, i32 0, ptr null)
; CHECK: %other.class = call {{.*}}(i32 0, i32 0, i32 4, i32 0,
  %other.class = call target("dx.RawBuffer", i32, 0, 0) @llvm.dx.resource.handlefromimplicitbinding(i32 3, i32 0, i32 4, i32 0, ptr null)
; CHECK: %other.space = call {{.*}}(i32 8, i32 0, i32 4, i32 0,
  %other.space = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding(i32 4, i32 8, i32 4, i32 0, ptr null)
  ret void
}
