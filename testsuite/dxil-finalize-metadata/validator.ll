; RUN: opt -S -passes=dxil-translate-metadata,dxil-op-lower,dxil-finalize-metadata %s | FileCheck %s -DMINOR=7
; RUN: opt -S -passes=dxil-translate-metadata,dxil-op-lower,dxil-finalize-metadata -mtriple=dxil-pc-shadermodel6.3-compute %s | FileCheck %s -DMINOR=3
; RUN: sed '/^!dx.rootsignatures/d' %s | opt -S -passes=dxil-translate-metadata,dxil-op-lower,dxil-finalize-metadata | FileCheck %s -DMINOR=3

; The validator is as old as the shader model, unless a library has a root signature.

target triple = "dxil-pc-shadermodel6.3-library"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}

!dx.rootsignatures = !{!0}
!0 = !{ptr @main, !{}, i32 2}

; CHECK: !dx.valver = !{[[VERSION:![0-9]+]]}
; CHECK: [[VERSION]] = !{i32 1, i32 [[MINOR]]}
