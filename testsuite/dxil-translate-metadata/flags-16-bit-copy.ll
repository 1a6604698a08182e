; RUN: opt -S -passes=dxil-translate-metadata %s | FileCheck %s

; A 16-bit vector counts even if it is only copied.

target triple = "dxil-pc-shadermodel6.6-compute"

; 2^4 + 2^5 + 2^23
; CHECK: !{i32 0, i64 8388656, i32 4,
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %buffer = call target("dx.RawBuffer", <2 x i16>, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", <2 x i16>, 1, 0) %buffer, i32 0, i32 0, <2 x i16> zeroinitializer)
  ret void
}

!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
!llvm.module.flags = !{!1}
!1 = !{i32 1, !"dx.nativelowprec", i32 1}
