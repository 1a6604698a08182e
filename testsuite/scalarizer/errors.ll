; RUN: not opt -S -passes=scalarizer %s 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=define

; What cannot be split is refused, and does not crash LLVM's pass.

target triple = "dxil-pc-shadermodel6.6-compute"

; CHECK: error: in function record: Cannot create WaveActiveOp operation: Invalid overload type
; CHECK: help: WaveActiveOp takes half, float,
define { <2 x i32>, <2 x i32> } @record({ <2 x i32>, <2 x i32> } %x) {
  %r = call { <2 x i32>, <2 x i32> } @llvm.dx.wave.reduce.sum({ <2 x i32>, <2 x i32> } %x)
  ret { <2 x i32>, <2 x i32> } %r
}

; CHECK: error: in function lanes: this call does not have the intrinsic's signature
; CHECK: help: it takes one exponent
define <4 x float> @lanes(<4 x float> %x, <2 x i32> %y) {
  %r = call <4 x float> @llvm.ldexp(<4 x float> %x, <2 x i32> %y)
  ret <4 x float> %r
}

; CHECK: error: in function long: the target has no type <2048 x i1>
; CHECK: help: use half,
define <64 x i32> @long(<2048 x i1> %x) {
  %r = bitcast <2048 x i1> %x to <64 x i32>
  ret <64 x i32> %r
}
