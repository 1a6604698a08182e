; RUN: not opt -S -passes=dxil-verify %s 2>&1 | FileCheck %s --implicit-check-not=error:

; Variables, functions and metadata that break a rule.

target triple = "dxil-pc-shadermodel6.0-compute"

; CHECK: error: variable member is in address space 2
; CHECK-NEXT: help: the members of a cbuffer must be listed in !hlsl.cbs
@member = external addrspace(2) global i32
; CHECK: error: DXIL has no type <4 x float>, in variable color
@color = global <4 x float> zeroinitializer
; CHECK: error: variable missing is not defined
@missing = external global i32

; CHECK: error: variable exported must have internal linkage
@exported = global i32 0
; CHECK: error: variable idle is never used
@idle = internal global i32 0
; CHECK: error: groupshared variable preset has an initial value
; CHECK-NEXT: help: store the value at the start of the shader
@preset = addrspace(3) global i32 7

; CHECK: error: unused is declared but not called
declare void @unused()

; CHECK: error: in function main: DXIL does not have one of the function's attributes
; CHECK: error: in function main: a shader has no recursion
define void @main(i64 %x) "hlsl.shader"="compute" {
  %y = add i64 %x, 1
  call void @main(i64 %y)
  store i32 1, ptr @exported
  store i32 1, ptr addrspace(3) @preset
  ret void
}

; CHECK: error: DXIL has no metadata !hlsl.cbs
; CHECK: error: !dx.shaderModel disagrees with the triple
; CHECK: error: DXIL needs !dx.version
; CHECK: error: !dx.valver must be one version from 1.0 to 1.9
; CHECK: error: the shader flags and the code disagree about doubles
; CHECK: error: the shader flags and the code disagree about int64
; CHECK: error: in function main: a compute shader must state its size
; CHECK: error: in function main: an entry point takes no arguments and returns nothing
!hlsl.cbs = !{}
!dx.valver = !{!2}
!dx.shaderModel = !{!0}
!dx.entryPoints = !{!1}
!0 = !{!"cs", i32 6, i32 5}
!1 = !{ptr @main, !"main", null, null, !{i32 0, i64 4}}
!2 = !{i32 1, i32 10}
