; RUN: not opt -S -passes=dxil-post-optimization-validation %s 2>&1 | FileCheck %s --implicit-check-not=error:

; Ranges overlap only within one class and space.

target triple = "dxil-pc-shadermodel6.6-library"

@a = private constant [2 x i8] c"A\00"
@b = private constant [2 x i8] c"B\00"
@c = private constant [2 x i8] c"C\00"

define void @main() {
; CHECK: error: resource A at register 2 overlaps with resource B at register 5 in space 0
; CHECK: error: resource B at register 5 overlaps with resource C at register 900 in space 0
  %a = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 4, i32 0, ptr @a)
  %b = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 5, i32 -1, i32 0, ptr @b)
  %c = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 900, i32 1, i32 0, ptr @c)

; CHECK: error: in function main: only a writable structured buffer has a counter
  %other.class = call target("dx.RawBuffer", i32, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 5, i32 1, i32 0, ptr null)
  %none = call i32 @llvm.dx.resource.updatecounter(target("dx.RawBuffer", i32, 0, 0) %other.class, i8 1)

; CHECK:      error: {{.*}} RWStructuredBuffers may increment or decrement their counters, but not both.
; CHECK-NEXT:   %up =
; CHECK:      error: {{.*}} but not both.
; CHECK-NEXT:   %down =
  %other.space = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 1, i32 5, i32 1, i32 0, ptr null)
  %up = call i32 @llvm.dx.resource.updatecounter(target("dx.RawBuffer", i32, 1, 0) %other.space, i8 1)
  %down = call i32 @llvm.dx.resource.updatecounter(target("dx.RawBuffer", i32, 1, 0) %other.space, i8 -1)
  ret void
}
