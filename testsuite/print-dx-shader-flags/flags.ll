; RUN: opt -disable-output -passes=print-dx-shader-flags %s 2>&1 | FileCheck %s --match-full-lines
; RUN: sed 's/{i32 1, i32 8}/{i32 1, i32 0}/' %s | opt -disable-output -passes=print-dx-shader-flags 2>&1 | FileCheck %s --check-prefix=FIRST
; RUN: sed 's/@plain() /&noinline optnone /' %s | not opt -disable-output -passes=print-dx-shader-flags 2>&1 | FileCheck %s --check-prefix=MIXED

; A function has the flags of the module, its own, and those of its callees.

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK:      ; Combined Shader Flags for Module
; CHECK-NEXT: ; Shader Flags Value: 0x18900020
; CHECK-NEXT: ;
; CHECK-NEXT: ; Note: shader requires additional functionality:
; CHECK-NEXT: ;       64-Bit integer
; CHECK-NEXT: ;       Native low-precision data types
; CHECK-NEXT: ;       64-bit Atomics on Typed Resources
; CHECK-NEXT: ;       64-bit Atomics on Group Shared
; CHECK-NEXT: ; Note: extra DXIL module flags:
; CHECK-NEXT: ;       Low-precision data types present
; CHECK-NEXT: ;       Enable native low-precision data types
; CHECK-NEXT: ;
; CHECK-NEXT: ; Shader Flags for Module Functions

@total = addrspace(3) global i64 undef

; CHECK: ; Function plain : 0x00800000
; Validator 1.0 takes any load from a UAV for one of several lanes.
; FIRST: ; Function plain : 0x00812000
define void @plain() "hlsl.shader"="pixel" {
  %buffer = call target("dx.TypedBuffer", i32, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %x = call { i32, i1 } @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", i32, 1, 0, 0) %buffer, i32 0)
  ret void
}

; CHECK: ; Function shared : 0x10900000
define void @shared() {
  %old = atomicrmw add ptr addrspace(3) @total, i64 1 monotonic
  ret void
}

; CHECK: ; Function typed : 0x08900000
define void @typed() {
  %buffer = call target("dx.TypedBuffer", i64, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %old = call i64 @llvm.dx.resource.atomic.binop.i64(target("dx.TypedBuffer", i64, 1, 0, 0) %buffer, i32 0, i32 0, i32 poison, i32 poison, i64 1)
  ret void
}

; CHECK: ; Function caller : 0x10900020
; MIXED: error: in function caller: Inconsistent optnone attribute
define void @caller() "hlsl.shader"="compute" {
  %sum = fadd half 1.0, 2.0
  call void @shared()
  ret void
}

declare i64 @llvm.dx.resource.atomic.binop.i64(target("dx.TypedBuffer", i64, 1, 0, 0), i32, i32, i32, i32, i64)

!llvm.module.flags = !{!0}
!dx.valver = !{!1}
!0 = !{i32 1, !"dx.nativelowprec", i32 1}
!1 = !{i32 1, i32 8}
