; RUN: opt -S -passes=dxil-translate-metadata %s | FileCheck %s --check-prefix=FEW
; RUN: sed 's/i32 1, i32 7,/i32 1, i32 8,/' %s | opt -S -passes=dxil-translate-metadata | FileCheck %s --check-prefix=MANY
; RUN: sed 's/i32 1, i32 7,/i32 1, i32 8,/; s/{i32 1, i32 6}/{i32 1, i32 5}/' %s | opt -S -passes=dxil-translate-metadata | FileCheck %s --check-prefix=FEW

; Eight UAVs need no flag, and nine do. Before validator 1.6, an array counts as one.

target triple = "dxil-pc-shadermodel6.0-compute"

; FEW: !{i32 4, !{{[0-9]+}}}
; MANY: !{i32 0, i64 32768, i32 4, !{{[0-9]+}}}
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %one = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %array = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 7, i32 0, ptr null)
  ret void
}

!dx.valver = !{!0}
!0 = !{i32 1, i32 6}
