; RUN: not opt -S -passes=dxil-op-lower %s 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=define

; One run reports every call, in the order of the text, and prints no module.

target triple = "dxil-pc-shadermodel6.6-compute"

; CHECK: error: shade.hlsl:7:12: in function shade: Cannot create Sin operation: Invalid overload type
; CHECK-NEXT: %r = call double @llvm.sin.f64(double %x)
; CHECK-NEXT: help: Sin takes half or float, and this call has double
define double @shade(double %x) !dbg !3 {
  %r = call double @llvm.sin(double %x), !dbg !4
  ret double %r
}

; CHECK: error: in function vector: Cannot create Frac operation: Invalid overload type
; CHECK: help: Frac takes half or float, and this call has <2 x float>; run scalarizer first
define <2 x float> @vector(<2 x float> %x) {
  %r = call <2 x float> @llvm.dx.frac(<2 x float> %x)
  ret <2 x float> %r
}

; CHECK: error: in function again: Cannot create Sin operation: Invalid overload type
; CHECK: help: Sin takes half or float
define double @again(double %x) {
  %r = call double @llvm.sin(double %x)
  ret double %r
}

; CHECK: error: in function unfused: Cannot create Fma operation: Invalid overload type
; CHECK: help: Fma takes double, and this call has float
define float @unfused(float %x, float %y, float %z) {
  %r = call float @llvm.fma(float %x, float %y, float %z)
  ret float %r
}

; CHECK: error: in function operand: Cannot create MakeDouble operation: Invalid overload type
; CHECK: help: MakeDouble takes i32, and this call has i16
define double @operand(i16 %x, i16 %y) {
  %r = call double @llvm.dx.asdouble(i16 %x, i16 %y)
  ret double %r
}

; CHECK: error: in function result: Type mismatch between intrinsic and DXIL op
; CHECK: help: the op returns { i32, i32 }
define { i64, i64 } @result(double %x) {
  %r = call { i64, i64 } @llvm.dx.splitdouble(double %x)
  ret { i64, i64 } %r
}

; CHECK: error: in function mask: Unsupported FPClassTest 96 for DXIL Op Lowering
; CHECK: help: ops test for NaN (3),
define i1 @mask(float %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 96)
  ret i1 %r
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_HLSL, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "shade.hlsl", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "shade", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 7, column: 12, scope: !3)
