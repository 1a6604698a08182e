; RUN: split-file %s %t
; RUN: not opt -disable-output -passes=dxil-verify %t/rays.ll 2>&1 | FileCheck %s --check-prefix=RAYS
; RUN: not opt -disable-output -passes=dxil-verify %t/sized.ll 2>&1 | FileCheck %s --check-prefix=SIZED
; RUN: not opt -disable-output -passes=dxil %t/derivatives.ll 2>&1 | FileCheck %s --check-prefix=OLD
; RUN: sed 's/i32 1, i32 7/i32 1, i32 8/' %t/derivatives.ll | opt -disable-output -passes=dxil

; RAYS: error: in function main: a raygeneration shader must be in a library
; SIZED: error: in function main: only a compute shader has a size of group or of wave
; OLD: error: in function main: derivatives in a compute shader need validator version 1.8

;--- rays.ll
target triple = "dxil-pc-shadermodel6.3-raygeneration"

define void @main() {
  ret void
}

!dx.entryPoints = !{!0}
!0 = !{ptr @main, !"main", null, null, null}

;--- sized.ll
target triple = "dxil-pc-shadermodel6.0-pixel"

define void @main() {
  ret void
}

!dx.entryPoints = !{!0}
!0 = !{ptr @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

;--- derivatives.ll
target triple = "dxil-pc-shadermodel6.6-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="2,2,1" {
  %out = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", float, 1, 0) %out, i32 0)
  %x = load float, ptr %slot
  %d = call float @llvm.dx.ddx.fine(float %x)
  store float %d, ptr %slot
  ret void
}

!dx.valver = !{!0}
!0 = !{i32 1, i32 7}
