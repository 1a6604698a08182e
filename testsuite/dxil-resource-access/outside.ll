; RUN: opt -S -passes=dxil-resource-access %s | FileCheck %s --implicit-check-not="call {{.*}}store"

; Unrolling leaves accesses beyond a texel on paths that are never taken.

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK-LABEL: define float @beyond(
; CHECK:         ret float 0.000000e+00
define float @beyond(i32 %i) {
  %line = call target("dx.Texture", float, 1, 0, 0, 1) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %texel = call ptr @llvm.dx.resource.getpointer(target("dx.Texture", float, 1, 0, 0, 1) %line, i32 %i)
  %next = getelementptr float, ptr %texel, i32 1
  store float 1.0, ptr %next
  %x = load float, ptr %next
  ret float %x
}
