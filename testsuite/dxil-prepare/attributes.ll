; RUN: opt -S -passes=dxil-prepare %s | FileCheck %s --implicit-check-not=@unused

; Only what LLVM 3.7 knows stays, and declarations that nothing calls go.

target triple = "dxil-pc-shadermodel6.6-library"

declare void @unused()

; CHECK: declare zeroext i1 @used(i32, ptr nonnull){{$}}
declare noundef zeroext i1 @used(i32 noundef, ptr nonnull dead_on_return) mustprogress

; CHECK:      define void @main(ptr %p) #0 {
; CHECK-NEXT:   call i1 @used(i32 1, ptr align 4 %p){{$}}
; CHECK:      attributes #0 = { noinline nounwind "fp32-denorm-mode"="ftz" }
define void @main(ptr %p) noinline nounwind willreturn "fp32-denorm-mode"="ftz" "exp-new" "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %r = call noundef i1 @used(i32 range(i32 0, 2) 1, ptr align 4 %p) nofree
  ret void
}
