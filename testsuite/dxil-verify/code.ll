; RUN: not opt -S -passes=dxil-verify %s 2>&1 | FileCheck %s --implicit-check-not=error:

; Each instruction here breaks one rule.

target triple = "dxil-pc-shadermodel6.0-compute"

%dx.types.Handle = type { ptr }

@word = global i32 0

define void @main() {
entry:
; CHECK: error: {{.*}} DXIL has no such instruction
  %negated = fneg float 1.0
; CHECK: error: {{.*}} DXIL has no type i8
  %byte = add i8 1, 2
; CHECK: error: {{.*}} DXIL has no type <2 x float>
  %vector = load <2 x float>, ptr @word
; CHECK: error: {{.*}} DXIL has no type [2 x [2 x i32]]
  %grid = alloca [2 x [2 x i32]]
; CHECK: error: {{.*}} a pointer must lead into a variable
  %chosen = select i1 true, ptr @word, ptr @word
; CHECK: error: {{.*}} a pointer must lead into a variable
  store i32 0, ptr null
; CHECK: error: {{.*}} DXIL has no constant expression
  store i32 ptrtoint (ptr @word to i32), ptr @word
; CHECK: error: {{.*}} DXIL does not have some of the instruction's metadata
  %tagged = load i32, ptr @word, !noundef !{}
; CHECK: error: {{.*}} the first operand is not the number of a known op
  %unknown = call float @dx.op.unary.f32(i32 9999, float 1.0)
; CHECK: error: {{.*}} name or signature is not that of op FMax
  %mixed = call float @dx.op.unary.f32(i32 35, float 1.0)
; CHECK: error: {{.*}} DXIL does not have one of the call's attributes
  %promised = call noundef float @dx.op.unary.f32(i32 13, float 1.0)
; CHECK: error: {{.*}} Cannot create Discard operation: Invalid stage
  call void @dx.op.discard(i32 82, i1 true)
; CHECK: error: {{.*}} a store's mask must be 1, 3, 7 or 15
  call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle undef, i32 0, i32 0, i32 1, i32 2, i32 undef, i32 undef, i8 1)
; CHECK: error: {{.*}} DXIL has no intrinsic llvm.unknown
  call void @llvm.unknown()
  br label %later
later:
; CHECK: error: {{.*}} an alloca must make one value, in the entry block
  %late = alloca i32
  ret void
}

declare float @dx.op.unary.f32(i32, float)
declare void @dx.op.discard(i32, i1)
declare void @dx.op.bufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8)
declare void @llvm.unknown()

!dx.shaderModel = !{!0}
!dx.version = !{!1}
!dx.entryPoints = !{!2}
!0 = !{!"cs", i32 6, i32 0}
!1 = !{i32 1, i32 0}
!2 = !{ptr @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}
