; RUN: opt -S -passes=dxil-op-lower %s | FileCheck %s

; The names and fields of DXIL's structs, which generated checks leave open.

target triple = "dxil-pc-shadermodel6.6-compute"

; CHECK-DAG: %dx.types.Handle = type { ptr }
; CHECK-DAG: %dx.types.ResBind = type { i32, i32, i32, i8 }
; CHECK-DAG: %dx.types.ResourceProperties = type { i32, i32 }
; CHECK-DAG: %dx.types.ResRet.f16 = type { half, half, half, half, i32 }
; CHECK-DAG: %dx.types.CBufRet.i16.8 = type { i16, i16, i16, i16, i16, i16, i16, i16 }
; CHECK-DAG: %dx.types.CBufRet.f64 = type { double, double }
; CHECK-DAG: %dx.types.Dimensions = type { i32, i32, i32, i32 }
; CHECK-DAG: %dx.types.fouri32 = type { i32, i32, i32, i32 }
; CHECK-DAG: %dx.types.splitdouble = type { i32, i32 }
; CHECK-DAG: %dx.types.i32c = type { i32, i1 }
define void @all(i32 %i, double %x) {
  %h = call target("dx.TypedBuffer", half, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %cb = call target("dx.CBuffer", <{ [4 x <4 x i32>] }>) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  call { half, i1 } @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", half, 1, 0, 0) %h, i32 %i)
  call { i16, i16, i16, i16, i16, i16, i16, i16 } @llvm.dx.resource.load.cbufferrow.8(target("dx.CBuffer", <{ [4 x <4 x i32>] }>) %cb, i32 %i)
  call { double, double } @llvm.dx.resource.load.cbufferrow.2(target("dx.CBuffer", <{ [4 x <4 x i32>] }>) %cb, i32 %i)
  call i32 @llvm.dx.resource.getdimensions.x(target("dx.TypedBuffer", half, 1, 0, 0) %h)
  call <4 x i32> @llvm.dx.wave.ballot(i1 true)
  call { i32, i32 } @llvm.dx.splitdouble(double %x)
  call { i32, i1 } @llvm.uadd.with.overflow(i32 %i, i32 %i)
  ret void
}
