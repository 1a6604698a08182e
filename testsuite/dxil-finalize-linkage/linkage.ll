; RUN: opt -S -passes=dxil-finalize-linkage %s | FileCheck %s --implicit-check-not=define

; Only entry points and exports stay visible, and helpers that nothing needs go.

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK:      @table = internal constant
; CHECK-NEXT: @unused = internal global
; CHECK-NEXT: @used = hidden global
; CHECK-NEXT: @member = external hidden global
@table = private constant [2 x i32] [i32 1, i32 2]
@unused = hidden global i32 0
@used = hidden global i32 0
@member = external hidden global i32

define hidden void @only_needed_by_dead() {
  ret void
}

define hidden void @dead() {
  call void @only_needed_by_dead()
  ret void
}

; CHECK: define internal void @helper()
define linkonce_odr void @helper() {
  store i32 1, ptr @used
  ret void
}

; CHECK: define void @exported()
define void @exported() {
  ret void
}

; CHECK: define hidden void @main()
define hidden void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  call void @helper()
  ret void
}
