; RUN: opt -S -passes=instcombine %s | FileCheck %s
; RUN: sed 's/^;mistake//' %s | not opt -disable-output 2>&1 | FileCheck %s --check-prefix=LINE
; RUN: sed 's/^;unnamed//' %s | not opt -disable-output 2>&1 | FileCheck %s --check-prefix=PLACE

; The text of Clang 23, which its data layout gives away.

target datalayout = "e-m:e-ve-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxilv1.2-unknown-shadermodel6.2-library"

%Mixed = type { half, <4 x half>, <2 x float>, [2 x <3 x half>], <2 x double> }
%Packed = type <{ half, <9 x float>, i32 }>

; CHECK: @pair = constant { half, [2 x float], [2 x i32] } { half 0xH2E66, [2 x float] [float 0x3FB99999A0000000, float 0xFFF0000000000000], [2 x i32] [i32 7, i32 7] }
@pair = constant { half, <2 x float>, <2 x i32> } { half 9.997550e-02, <2 x float> <float 1.000000e-01, float -inf>, <2 x i32> splat (i32 7) }
; CHECK: @text = constant [13 x i8] c"float 1.1 {;}"
@text = constant [13 x i8] c"float 1.1 {;}"

declare void @offsets(i32, i32, i32, i32, i32, i32)
declare void @numbers(float, float, float, half, double, <2 x half>)

define void @layout() {
; CHECK: @offsets(i32 2, i32 12, i32 26, i32 32, i32 48, i32 38)
  call void @offsets(i32 ptrtoint (ptr getelementptr (%Mixed, ptr null, i32 0, i32 1) to i32), i32 ptrtoint (ptr getelementptr (%Mixed, ptr null, i32 0, i32 2) to i32), i32 ptrtoint (ptr getelementptr (%Mixed, ptr null, i32 0, i32 3, i32 1) to i32), i32 ptrtoint (ptr getelementptr (%Mixed, ptr null, i32 0, i32 4) to i32), i32 ptrtoint (ptr getelementptr (%Mixed, ptr null, i32 1) to i32), i32 ptrtoint (ptr getelementptr (%Packed, ptr null, i32 0, i32 2) to i32))
  ret void
}

define float @literals(i32 %i) convergent memory(write, target_mem: none) {
  %token = tail call token @llvm.experimental.convergence.entry()
; CHECK: @numbers(float 0x3810000000000000, float 0xFFFFFFFFE0000000, float 0x7FF0000020000000, half 0xH7E00, double 1.000000e-01, <2 x half> splat (half 0xH3555)){{$}}
  call void @numbers(float f0x00800000, float -nan(0x3FFFFF), float +snan(0x1), half +qnan, double 1.000000e-01, <2 x half> splat (half 3.332520e-01)) [ "convergencectrl"(token %token) ]
; CHECK: uitofp nneg i32 %i to float
  %x = uitofp reassoc nnan afn nneg i32 %i to float
; CHECK: fmul float %x, 0x3FD3333340000000
  %y = fmul float %x, 3.000000e-01
; LINE: :[[@LINE+1]]:{{.*}}error: expected instruction opcode
;mistake  fancy float %y
; LINE: help: this is LLVM 23's text
; PLACE: :[[@LINE+1]]:24: error: LLVM 22 cannot lay out this vector as LLVM 23 does
;unnamed  %z = alloca { float, <2 x float> }
  ret float %y
}
