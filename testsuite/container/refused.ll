; A container's digest says that it is valid, so none is written for what is not known to be.

; RUN: rm -f %t.dxil
; RUN: not opt -filetype=obj %s -o %t.dxil 2>&1 | FileCheck %s --check-prefix=UNLOWERED
; UNLOWERED:      error: DXIL needs !dx.entryPoints
; UNLOWERED-NEXT: help: -passes=dxil lowers

; RUN: not opt -passes=dxil,instcombine -filetype=obj %s -o %t.dxil 2>&1 | FileCheck %s --check-prefix=CHANGED
; CHANGED: error: in function negate: DXIL has no such instruction

; RUN: sed 's/{i32 1, i32 8}/{i32 0, i32 0}/' %s | not opt -passes=dxil -filetype=obj -o %t.dxil 2>&1 | FileCheck %s --check-prefix=OFF
; OFF: error: a container cannot be signed for validator version 0.0

; RUN: not opt -passes=dxil -filetype=obj -mtriple=dxil-pc-shadermodel6.2-library %s -o %t.dxil 2>&1 | FileCheck %s --check-prefix=OLD
; OLD: error: a container cannot hold a library of shader model 6.2

; RUN: not test -e %t.dxil

; lib_6_x stands for the newest shader model that the validator knows.
; RUN: opt -passes=dxil -filetype=obj -mtriple=dxilv1.9-pc-shadermodel6.15-library %s | obj2yaml | FileCheck %s --check-prefix=OPEN
; OPEN: {{ }}MinorVersion: 8
; OPEN: DXILMinorVersion: 8

target triple = "dxil-pc-shadermodel6.3-library"

define float @negate(float %x) {
  %r = fneg float %x
  ret float %r
}

!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
