; RUN: opt -S -passes=dxil-op-lower %s | FileCheck %s

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK-LABEL: define float @no_such_lane(
; CHECK:         ret float poison
define float @no_such_lane() {
  %buffer = call target("dx.TypedBuffer", <4 x float>, 0, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %loaded = call { <4 x float>, i1 } @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", <4 x float>, 0, 0, 0) %buffer, i32 0)
  %lanes = extractvalue { <4 x float>, i1 } %loaded, 0
  %x = extractelement <4 x float> %lanes, i32 4
  ret float %x
}

; CHECK-LABEL: define i16 @resized(
; CHECK-NEXT:    %1 = call i32 @dx.op.unaryBits.i16
; CHECK-NEXT:    %ctpop.cast = trunc i32 %1 to i16
define i16 @resized(i16 %x) {
  %1 = call i16 @llvm.ctpop(i16 %x)
  ret i16 %1
}
