; RUN: not opt -S -passes=dxil-translate-metadata %s 2>&1 | FileCheck %s --implicit-check-not=error:

; A thread group has up to 1024 threads, and is up to 64 deep.

target triple = "dxil-pc-shadermodel6.6-library"

define void @widest() "hlsl.shader"="compute" "hlsl.numthreads"="1024,1,1" {
  ret void
}

define void @deepest() "hlsl.shader"="compute" "hlsl.numthreads"="4,4,64" {
  ret void
}

; CHECK: error: in function too_deep: "hlsl.numthreads"="1,1,65" is not a size of thread group
define void @too_deep() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,65" {
  ret void
}

; CHECK: error: in function too_many: "hlsl.numthreads"="32,32,2" is not
define void @too_many() "hlsl.shader"="compute" "hlsl.numthreads"="32,32,2" {
  ret void
}

; CHECK: error: in function wraps: "hlsl.numthreads"="2147483649,2,1" is not
define void @wraps() "hlsl.shader"="compute" "hlsl.numthreads"="2147483649,2,1" {
  ret void
}

; CHECK: error: in function flat: "hlsl.numthreads"="8,8" is not
define void @flat() "hlsl.shader"="compute" "hlsl.numthreads"="8,8" {
  ret void
}
