; RUN: not opt -S -passes=dxil-cbuffer-access %s 2>&1 | FileCheck %s --implicit-check-not=error:

; Lists of members that say nothing useful.

target triple = "dxil-pc-shadermodel6.6-library"

%Layout = type <{ i32 }>

@handle = global target("dx.CBuffer", %Layout) poison
@old = global target("dx.CBuffer", target("dx.Layout", %Layout, 4, 0)) poison
@x = external addrspace(2) global i32
@y = external addrspace(2) global i32
@address = global ptr addrspace(2) @y

!hlsl.cbs = !{!0, !1, !2, !3}
; CHECK: error: an entry of !hlsl.cbs does not start with a global that holds a cbuffer's handle
!0 = !{ptr addrspace(2) @x}
; CHECK: error: the cbuffer in old is not laid out as a struct
; CHECK-NEXT: help: {{.*}}not dx.Layout
!1 = !{ptr @old, ptr addrspace(2) @x}
; CHECK: error: !hlsl.cbs does not list one global for each member of the cbuffer in handle
!2 = !{ptr @handle, ptr addrspace(2) @x, ptr addrspace(2) @y}
; CHECK: error: the address of the cbuffer member y is part of a constant
!3 = !{ptr @handle, ptr addrspace(2) @y}
