; RUN: opt -S -passes=dxil-translate-metadata %s | FileCheck %s

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK-LABEL: define float @marks(
; CHECK-NEXT:    %loaded = load i32, ptr %p, align 4{{$}}
; CHECK-NEXT:    %fast = call fast float @llvm.sin.f32(float %x){{$}}
; CHECK-NEXT:    %half = call float @llvm.dx.legacyf16tof32.i32(i32 %loaded){{$}}
; CHECK-NEXT:    %exact = call float @llvm.sin.f32(float %half), !dx.precise
define float @marks(ptr %p, float %x) {
  %loaded = load i32, ptr %p, !noundef !{}
  %fast = call fast float @llvm.sin.f32(float %x)
  %half = call float @llvm.dx.legacyf16tof32.i32(i32 %loaded)
  %exact = call float @llvm.sin.f32(float %half)
  ret float %exact
}

; The last way of merging that LLVM 3.7 has stays, and the next becomes a warning.
; CHECK-DAG: !{i32 6, !"unique", !
; CHECK-DAG: !{i32 2, !"greatest", i32 1}
!llvm.module.flags = !{!0, !1}
!0 = !{i32 6, !"unique", !{}}
!1 = !{i32 7, !"greatest", i32 1}

; An entry point with no inputs and no outputs needs no signatures.
!dx.semantic.signatures = !{!2}
!2 = !{ptr @marks, !{}, !{}}
