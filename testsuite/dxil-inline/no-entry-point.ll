; RUN: not opt -S -passes=dxil-inline %s 2>&1 | FileCheck %s --implicit-check-not=error:

; Only a library may lack an entry point.

target triple = "dxil-pc-shadermodel6.6-compute"

; CHECK:      error: the module has no entry point
; CHECK-NEXT: help: give one function attributes like "hlsl.shader"="compute"
define void @main() {
  ret void
}
