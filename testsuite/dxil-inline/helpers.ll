; RUN: opt -S -passes=dxil-inline %s | FileCheck %s --implicit-check-not=define

; Every call is inlined, `noinline` or not. Outside a library, no helper is exported.

target triple = "dxil-pc-shadermodel6.6-compute"

define i32 @twice(i32 %x) noinline {
  %r = add i32 %x, %x
  ret i32 %r
}

define internal void @put(ptr %to, i32 %x) {
  %y = call i32 @twice(i32 %x)
  store i32 %y, ptr %to
  ret void
}

define void @never_called() {
  call void @never_called()
  ret void
}

@result = global i32 0

; CHECK-LABEL: define void @main()
; CHECK-NEXT:    %id = call i32 @llvm.dx.thread.id(i32 0)
; CHECK-NEXT:    [[SUM:%.+]] = add i32 %id, %id
; CHECK-NEXT:    store i32 [[SUM]], ptr @result
; CHECK-NEXT:    ret void
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  call void @put(ptr @result, i32 %id)
  ret void
}
