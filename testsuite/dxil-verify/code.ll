; RUN: not opt -S -passes=dxil-verify %s 2>&1 | FileCheck %s --implicit-check-not=error:

; Each instruction here breaks one rule.

target triple = "dxil-pc-shadermodel6.0-compute"

@word = internal global i32 0
@shared = addrspace(3) global [4 x i32] undef
@long = addrspace(3) global i64 undef

define void @main() {
entry:
; CHECK: error: {{.*}} DXIL has no such instruction
  %negated = fneg float 1.0
; CHECK: error: {{.*}} DXIL has no type i8
; CHECK: help: it computes with i1, i16, i32, i64, half, float and double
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
; CHECK: help: Discard is for pixel
  call void @dx.op.discard(i32 82, i1 true)
; CHECK: error: {{.*}} DXIL has no such instruction
  fence seq_cst
; CHECK: error: {{.*}} an operand is undefined
  %sum = add i32 undef, 1
; CHECK: error: {{.*}} this divides by zero
  %quotient = udiv i32 %sum, 0
; CHECK: error: {{.*}} the operand is an infinite constant
  %log = call float @dx.op.unary.f32(i32 23, float 0x7FF0000000000000)
; CHECK: error: {{.*}} a 16-bit type has no certain bits to cast
; CHECK: help: the module flag dx.nativelowprec
  %bits = bitcast half 1.0 to i16
; CHECK: error: {{.*}} cannot take a 16-bit operand
  %exact = fadd half 1.0, 2.0, !dx.precise !{i32 1}
; CHECK: error: {{.*}} !dx.controlflow.hints is malformed, or has no place
  %hinted = add i32 1, 2, !dx.controlflow.hints !{!"dx.controlflow.hints", i32 1}
; CHECK: error: {{.*}} only the result of an op or of a cmpxchg can be taken apart
  %field = extractvalue { i32 } { i32 1 }, 0
; CHECK: error: {{.*}} a barrier must have a fence
  call void @dx.op.barrier(i32 80, i32 1)
; CHECK: error: {{.*}} and only one for UAVs
  call void @dx.op.barrier(i32 80, i32 6)
; CHECK: error: {{.*}} a pointer to i32 is used as one to float
  %punned = load float, ptr @word
  %wide = alloca double
; CHECK: error: {{.*}} a pointer to double cannot be cast to one to i32
  %narrow = bitcast ptr %wide to ptr
  store i32 0, ptr %narrow
  %last = getelementptr [4 x i32], ptr addrspace(3) @shared, i32 0, i32 3
; CHECK: error: {{.*}} constant indices lead outside the variable
  %beyond = getelementptr [4 x i32], ptr addrspace(3) @shared, i32 0, i32 4
  %some = getelementptr [4 x i32], ptr addrspace(3) @shared, i32 0, i32 %hinted
; CHECK: error: {{.*}} must be one GEP away from its variable
  %next = getelementptr i32, ptr addrspace(3) %some, i32 %hinted
; CHECK: error: {{.*}} an atomic instruction needs groupshared memory
  %private = atomicrmw add ptr @word, i32 1 seq_cst
; CHECK: error: {{.*}} DXIL's atomic operations are those on i32 and i64 that LLVM 3.7 has
  %wrapped = atomicrmw uinc_wrap ptr addrspace(3) %last, i32 1 seq_cst
; CHECK: error: {{.*}} a 64-bit atomic operation needs shader model 6.6
  %long = atomicrmw add ptr addrspace(3) @long, i64 1 seq_cst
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
declare void @dx.op.barrier(i32, i32)
declare void @llvm.unknown()

!dx.shaderModel = !{!0}
!dx.version = !{!1}
!dx.entryPoints = !{!2}
!0 = !{!"cs", i32 6, i32 0}
!1 = !{i32 1, i32 0}
!2 = !{ptr @main, !"main", null, null, !{i32 0, i64 269484064, i32 4, !{i32 1, i32 1, i32 1}}}
