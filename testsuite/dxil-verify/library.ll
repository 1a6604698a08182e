; RUN: not opt -disable-output -passes=dxil-verify %s 2>&1 | FileCheck %s --implicit-check-not=error:

; What a library may keep and pass, and the hints and pointers in its code.

target triple = "dxil-pc-shadermodel6.6-library"

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @hints, ptr null }]
@offered = global i32 0
; CHECK: error: variable idle is never used
@idle = internal global i32 0
; CHECK: error: variable used must have internal linkage
@used = global i32 0
; CHECK: error: variable Unused is never used
@Unused = external constant { i32 }
@Open = external constant [0 x { i32 }]
@Pair = external constant [2 x { i32 }]

; These two are exactly at the limit, and private memory does not count.
@tile = addrspace(3) global [8190 x i32] undef
@long = addrspace(3) global i64 undef
@private = internal global [2 x i32] zeroinitializer
@padded = internal global { i32, [4 x i8] } zeroinitializer

; CHECK: error: in function dx.mine: names that start with dx. are DXIL's
define void @dx.mine() {
  ret void
}

; CHECK: error: in function dx.op.mine: names that start with dx. are DXIL's
define void @dx.op.mine() {
  ret void
}

; CHECK: error: in function takes_byte: DXIL has no type i8, in its signature
define void @takes_byte(i8 %byte) {
  ret void
}

; CHECK: error: in function takes_odd: DXIL has no type i24, in its signature
define void @takes_odd(ptr byval(i24) %odd) {
  ret void
}

; CHECK: error: in function takes_struct: DXIL has no type { i24 }, in its signature
define void @takes_struct({ i24 } %odd) {
  ret void
}

define void @takes_any(ptr %unused, <2 x float> %vector) {
  ret void
}

declare void @variadic(i32, ...)

define void @hints() {
entry:
; CHECK: error: {{.*}} !dx.nonuniform is malformed, or has no place
; CHECK-NEXT: %sum =
  %sum = add i32 1, 2, !dx.nonuniform !{i32 1}
; CHECK: error: {{.*}} !dx.nonuniform is malformed, or has no place
; CHECK-NEXT: %two =
  %two = getelementptr [2 x i32], ptr @private, i32 0, i32 %sum, !dx.nonuniform !{i32 2}
  br label %empty, !llvm.loop !10
empty:
  br label %full, !llvm.loop !11
full:
; CHECK: error: {{.*}} !llvm.loop is malformed, or has no place
; CHECK-NEXT: br label %other
  br label %other, !llvm.loop !12
other:
  ret void
}

define void @code(i32 %i) {
  store i32 1, ptr @used
  %old = atomicrmw add ptr addrspace(3) @long, i64 1 seq_cst
; CHECK: error: {{.*}} DXIL has no calls with a variable number of arguments
  call void (i32, ...) @variadic(i32 1, i32 2)
; CHECK: error: {{.*}} DXIL has no type { i24 }
  %odd = select i1 true, { i24 } zeroinitializer, { i24 } zeroinitializer

  %word = getelementptr [8190 x i32], ptr addrspace(3) @tile, i32 0, i32 %i
  %float = bitcast ptr addrspace(3) %word to ptr addrspace(3)
  store float 0.0, ptr addrspace(3) %float
; CHECK: error: {{.*}} must be one GEP away from its variable
; CHECK-NEXT: %again =
  %again = bitcast ptr addrspace(3) %float to ptr addrspace(3)
  store i32 0, ptr addrspace(3) %again
  %local = alloca i32
  %cast = bitcast ptr %local to ptr
  store float 0.0, ptr %cast
; CHECK: error: {{.*}} a pointer to { i32, [4 x i8] } cannot be cast to one to double
  %whole = bitcast ptr @padded to ptr
  store double 0.0, ptr %whole

  %any = getelementptr [0 x { i32 }], ptr @Open, i32 0, i32 9
; CHECK: error: {{.*}} constant indices lead outside the variable
; CHECK-NEXT: %third =
  %third = getelementptr [2 x { i32 }], ptr @Pair, i32 0, i32 2
  ret void
}

!dx.resources = !{!3}
!dx.shaderModel = !{!0}
!dx.version = !{!1}
!dx.entryPoints = !{!2}
!0 = !{!"lib", i32 6, i32 6}
!1 = !{i32 1, i32 6}
!2 = !{null, !"", null, !3, !{i32 0, i64 269484052}}
!3 = !{!{!4, !5, !6}, null, null, null}
!4 = !{i32 0, ptr @Unused, !"Unused", i32 0, i32 0, i32 1, i32 11, i32 0, null}
!5 = !{i32 1, ptr @Open, !"Open", i32 1, i32 0, i32 -1, i32 11, i32 0, null}
!6 = !{i32 2, ptr @Pair, !"Pair", i32 2, i32 0, i32 2, i32 11, i32 0, null}
!10 = distinct !{!10}
!11 = distinct !{!11, !{!"llvm.loop.unroll.full"}}
!12 = distinct !{!12, !{!"llvm.loop.mustprogress"}}
