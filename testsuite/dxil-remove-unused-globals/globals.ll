; RUN: opt -S -passes=dxil-remove-unused-globals %s | FileCheck %s --implicit-check-not=@
; RUN: opt -S -passes=dxil-remove-unused-globals -mtriple=dxil-pc-shadermodel6.3-compute %s | FileCheck %s --check-prefix=SHADER
; RUN: sed 's/; stores/store/' %s | opt -S -passes=dxil-remove-unused-globals | FileCheck %s --check-prefix=NEEDED

; Only a library exports variables, and only its constructors that do something stay.

target triple = "dxil-pc-shadermodel6.3-library"

; CHECK: @used =
@used = internal global [2 x i32] zeroinitializer
; CHECK: @exported =
; SHADER-NOT: @exported
@exported = addrspace(3) global i32 undef
@name = private constant [2 x i8] c"A\00"
@tile = external hidden addrspace(3) global [4 x i32]
; NEEDED: @llvm.global_ctors =
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @construct, ptr null }]

; NEEDED: define internal void @construct
define internal void @construct() {
  ; stores i32 1, ptr @used
  ret void
}

; CHECK:      define void @f
; CHECK-NEXT:   @used
define void @f() {
  store i32 1, ptr getelementptr ([2 x i32], ptr @used, i32 0, i32 1)
  ret void
}
