; RUN: opt -S -passes=dxil-intrinsic-expansion %s | FileCheck %s

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK-LABEL: define <2 x double> @two_doubles(
; CHECK:         call <4 x i32> @llvm.dx.resource.load.level
; CHECK-COUNT-2: call double @llvm.dx.asdouble
define <2 x double> @two_doubles() {
  %line = call target("dx.Texture", <2 x double>, 0, 0, 0, 1) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %texel = call <2 x double> @llvm.dx.resource.load.level(target("dx.Texture", <2 x double>, 0, 0, 0, 1) %line, i32 0, i32 0, i32 0)
  ret <2 x double> %texel
}

declare <2 x double> @llvm.dx.resource.load.level(target("dx.Texture", <2 x double>, 0, 0, 0, 1), i32, i32, i32)
