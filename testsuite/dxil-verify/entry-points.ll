; RUN: not opt -S -passes=dxil-translate-metadata,dxil-op-lower,dxil-prepare,dxil-finalize-metadata,dxil-verify %s 2>&1 | FileCheck %s --implicit-check-not=error:
; RUN: not opt -S -passes=dxil-translate-metadata,dxil-op-lower,dxil-prepare,dxil-finalize-metadata,dxil-verify -mtriple=dxil-pc-shadermodel6.5-library %s 2>&1 | FileCheck %s --check-prefix=EARLY

; Control flow, and what each stage may do.

target triple = "dxil-pc-shadermodel6.6-library"

@shared = addrspace(3) global i32 undef

; CHECK:      error: in function endless: this loop has no way out
; CHECK-NEXT:   br label %spin
define void @endless(i1 %c) {
  br i1 %c, label %spin, label %done
spin:
  br label %spin
done:
  ret void
}

; CHECK: error: in function irreducible: a loop can be entered at two places
define void @irreducible(i1 %c) {
  br i1 %c, label %left, label %right
left:
  br label %right
right:
  br i1 %c, label %left, label %done
done:
  ret void
}

; CHECK: error: in function hull: hull shaders are not supported
; CHECK-NEXT: help: compute shaders and libraries are
define void @hull() "hlsl.shader"="hull" {
  ret void
}

; CHECK: error: in function mesh: mesh shaders are not supported
define void @mesh() "hlsl.shader"="mesh" {
  ret void
}

; CHECK: error: in function shares: a pixel shader has no thread group
define void @shares() "hlsl.shader"="pixel" {
  store i32 0, ptr addrspace(3) @shared
  ret void
}

; CHECK: error: in function waits: a vertex shader has no thread group
define void @waits() "hlsl.shader"="vertex" {
  call void @llvm.dx.group.memory.barrier.with.group.sync()
  ret void
}

; EARLY: error: in function square: derivatives in a compute shader need shader model 6.6
define void @square() "hlsl.shader"="compute" "hlsl.numthreads"="2,2,3" {
  %d = call float @llvm.dx.ddx.fine(float 1.0)
  ret void
}

; CHECK: error: in function line: derivatives need a thread group of whole quads
define void @line() "hlsl.shader"="compute" "hlsl.numthreads"="6,1,1" {
  %d = call float @llvm.dx.ddx.fine(float 1.0)
  ret void
}

; CHECK: error: in function odd_rows: derivatives need a thread group of whole quads
define void @odd_rows() "hlsl.shader"="compute" "hlsl.numthreads"="4,3,1" {
  %d = call float @llvm.dx.ddx.fine(float 1.0)
  ret void
}

define void @quads() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %d = call float @llvm.dx.ddx.fine(float 1.0)
  ret void
}

define void @rays() "hlsl.shader"="raygeneration" {
  ret void
}
