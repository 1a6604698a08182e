; RUN: not opt -S -passes=dxil %s 2>&1 | FileCheck %s

target triple = "dxil-pc-shadermodel6.6-compute"

@out = private constant [4 x i8] c"Out\00"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %out = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @out)
  %p = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", float, 1, 0) %out, i32 0)
; CHECK: error: in function main: this always stores NaN to Out
  store float 0x7FF8000000000000, ptr %p
  ret void
}
