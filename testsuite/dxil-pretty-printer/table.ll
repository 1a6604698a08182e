; RUN: opt -disable-output -passes='print<dxil-resources>' %s 2>&1 | FileCheck %s --strict-whitespace --match-full-lines
; RUN: opt -disable-output -passes=dxil-pretty-printer %s 2>&1 | FileCheck %s --strict-whitespace --match-full-lines
; RUN: opt -disable-output -passes='dxil-translate-metadata,dxil-op-lower,print<dxil-resources>' %s 2>&1 | FileCheck %s --strict-whitespace --match-full-lines

; The table has the columns that DXC prints, and is the same before and after lowering.

target triple = "dxil-pc-shadermodel6.6-library"

@input = private constant [6 x i8] c"Input\00"
@queue = private constant [6 x i8] c"Queue\00"

;      CHECK:; Resource Bindings:
; CHECK-NEXT:;
; CHECK-NEXT:; Name                                 Type  Format         Dim      ID      HLSL Bind     Count
; CHECK-NEXT:; ------------------------------ ---------- ------- ----------- ------- -------------- ---------
; CHECK-NEXT:; Input                                 SRV  struct         r/o      T0      t3,space2         4
; CHECK-NEXT:;                                       SRV     u32       2dMS8      T1      t0,space5         1
; CHECK-NEXT:; Queue                                 UAV  struct     r/w+cnt      U0             u0         1
; CHECK-NEXT:;                                       UAV    byte         r/w      U1             u1         1
; CHECK-NEXT:;                                       UAV     f32         buf      U2             u2 unbounded
; CHECK-NEXT:;                                   cbuffer      NA          NA     CB0            cb7         1
; CHECK-NEXT:;
define void @main() {
  %params = call target("dx.CBuffer", <{ float }>) @llvm.dx.resource.handlefrombinding(i32 0, i32 7, i32 1, i32 0, ptr null)
  %colors = call target("dx.TypedBuffer", <4 x float>, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 -1, i32 0, ptr null)
  %bytes = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %queue = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @queue)
  %place = call i32 @llvm.dx.resource.updatecounter(target("dx.RawBuffer", i32, 1, 0) %queue, i8 1)
  %image = call target("dx.MSTexture", i32, 0, 8, 0, 3) @llvm.dx.resource.handlefrombinding(i32 5, i32 0, i32 1, i32 0, ptr null)
  %input = call target("dx.RawBuffer", i32, 0, 0) @llvm.dx.resource.handlefrombinding(i32 2, i32 3, i32 4, i32 0, ptr @input)
  ret void
}
