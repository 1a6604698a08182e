; RUN: not opt -S -passes=spirv-legalize-pointer-cast %s 2>&1 | FileCheck %s --implicit-check-not=error:

target triple = "spirv-unknown-vulkan"

@Colours = private constant [8 x i8] c"Colours\00"
@words = internal addrspace(3) global [4 x i32] undef
@floats = internal addrspace(3) global [4 x float] undef
@longs = internal addrspace(3) global [4 x i64] undef
@other = internal addrspace(3) global [4 x i32] undef
@mixed = internal addrspace(3) global { [4 x i32], [4 x float] } undef
@pointers = internal addrspace(10) global [2 x ptr] undef
@huge = internal addrspace(10) global [100000 x i32] undef

declare void @opaque(ptr addrspace(3))

; CHECK:      error: in function from_an_integer: cannot find the object that this pointer points into
; CHECK-NEXT:   %x = load i32, ptr %p
; CHECK-NEXT: help: a pointer must come from a global, an alloca or a resource
define i32 @from_an_integer(i64 %address) {
  %p = inttoptr i64 %address to ptr
  %x = load i32, ptr %p
  ret i32 %x
}

; CHECK: error: in function untyped_parameter: cannot find the object
define void @untyped_parameter(ptr %p) {
  %at = getelementptr i8, ptr %p, i32 4
  store i32 1, ptr %at
  ret void
}

; CHECK:      error: in function copy_from_nowhere: cannot find the object
; CHECK-NEXT:   call void @llvm.memcpy
define void @copy_from_nowhere(ptr %p) {
  call void @llvm.memcpy(ptr addrspace(3) @words, ptr %p, i32 16, i1 false)
  ret void
}

; CHECK:      error: in function past_the_end: out of bounds: 8 bytes at offset 12 of an object of 16 bytes
; CHECK-NEXT:   store i64 1,
define void @past_the_end() {
  store i64 1, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @words, i32 12), align 4
  ret void
}

; CHECK: error: in function before_the_start: out of bounds: 4 bytes at offset -4 of
define void @before_the_start() {
  %at = getelementptr [4 x i32], ptr addrspace(3) @words, i32 0, i32 -1
  store i32 1, ptr addrspace(3) %at
  ret void
}

; CHECK: error: in function never_fits: out of bounds: 32 bytes at a variable offset of
define void @never_fits(i32 %i) {
  %at = getelementptr i32, ptr addrspace(3) @words, i32 %i
  store <4 x i64> zeroinitializer, ptr addrspace(3) %at
  ret void
}

; CHECK: error: in function long_fill: out of bounds: 1000 bytes at offset 0 of
define void @long_fill() {
  call void @llvm.memset(ptr addrspace(3) @words, i8 0, i32 1000, i1 false)
  ret void
}

; CHECK: error: in function wide_atomic: an atomic access must lie within one scalar
define void @wide_atomic() {
  atomicrmw add ptr addrspace(3) @words, i64 1 monotonic
  ret void
}

; CHECK: error: in function integer_atomic_on_a_float: SPIR-V has no atomic operation that does this to a shared float
define void @integer_atomic_on_a_float() {
  atomicrmw add ptr addrspace(3) @floats, i32 1 monotonic
  ret void
}

; CHECK: error: in function byte_offset_may_reach_a_float: SPIR-V has no atomic operation
define void @byte_offset_may_reach_a_float(i32 %i) {
  %at = getelementptr inbounds i8, ptr addrspace(3) @mixed, i32 %i
  atomicrmw add ptr addrspace(3) %at, i32 1 monotonic
  ret void
}

; CHECK: error: in function step_past_the_array: SPIR-V has no atomic operation
define void @step_past_the_array(i32 %i) {
  %at = getelementptr inbounds <4 x i32>, ptr addrspace(3) @mixed, i32 %i
  atomicrmw add ptr addrspace(3) %at, i32 1 monotonic
  ret void
}

; CHECK: error: in function choice_of_fields: SPIR-V has no atomic operation
define void @choice_of_fields(i1 %c) {
  %at = select i1 %c, ptr addrspace(3) @mixed, ptr addrspace(3) getelementptr inbounds (i8, ptr addrspace(3) @mixed, i32 16)
  atomicrmw add ptr addrspace(3) %at, i32 1 monotonic
  ret void
}

; CHECK: error: in function new_object_in_each_round: cannot find the object
define void @new_object_in_each_round() {
entry:
  br label %loop

loop:
  %last = phi ptr [ poison, %entry ], [ %this, %loop ]
  %this = alloca i32
  store i32 1, ptr %last
  br label %loop
}

; CHECK: error: in function narrow_add: SPIR-V has no atomic operation that does this to a shared i32
define void @narrow_add() {
  atomicrmw add ptr addrspace(3) @words, i16 1 monotonic
  ret void
}

; CHECK:      error: in function part_of_a_float: storing to part of a shared float would race
; CHECK-NEXT:   store i16 1,
; CHECK-NEXT: help: store all of it, or declare the memory as i32
define void @part_of_a_float() {
  store i16 1, ptr addrspace(3) @floats
  ret void
}

; CHECK: error: in function part_of_a_long: storing to part of a shared i64 would race
define void @part_of_a_long() {
  store i32 1, ptr addrspace(3) @longs
  ret void
}

; CHECK:      error: in function fill_of_part_of_a_float: storing to part of a shared float would race
; CHECK-NEXT:   call void @llvm.memset
define void @fill_of_part_of_a_float() {
  call void @llvm.memset(ptr addrspace(3) @floats, i8 0, i32 7, i1 false)
  ret void
}

; CHECK: error: in function bits_of_a_pointer: cannot reinterpret the bytes of ptr
define i64 @bits_of_a_pointer() {
  %x = load i64, ptr addrspace(10) @pointers
  ret i64 %x
}

; CHECK: error: in function passed_on: a cast pointer can be loaded from, stored to and compared, but not passed on
define void @passed_on() {
  %at = getelementptr i8, ptr addrspace(3) @words, i32 4
  call void @opaque(ptr addrspace(3) %at)
  ret void
}

; CHECK: error: in function two_buffers: these pointers cannot be compared
define i1 @two_buffers(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %one, target("spirv.VulkanBuffer", [0 x i32], 12, 1) %other) {
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %one, i32 0)
  %q = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %other, i32 0)
  %same = icmp eq ptr addrspace(11) %p, %q
  ret i1 %same
}

; CHECK: error: in function huge_value: the access touches more than 65536 scalars
define [100000 x i32] @huge_value() {
  %all = load [100000 x i32], ptr addrspace(10) @huge
  ret [100000 x i32] %all
}

; CHECK:      error: shader.hlsl:7:9: in function with_a_position: out of bounds
define void @with_a_position() !dbg !3 {
  store <8 x i32> zeroinitializer, ptr addrspace(3) @words, !dbg !5
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_HLSL, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "shader.hlsl", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "main", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 7, column: 9, scope: !3)
