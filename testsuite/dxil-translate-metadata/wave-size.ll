; RUN: opt -S -passes=dxil-translate-metadata %s | FileCheck %s

; Before shader model 6.8, a wave has one size, in a node of its own.

target triple = "dxil-pc-shadermodel6.6-compute"

; CHECK: !{i32 4, [[THREADS:![0-9]+]], i32 11, [[WAVE:![0-9]+]]}
; CHECK: [[THREADS]] = !{i32 1, i32 1, i32 1}
; CHECK: [[WAVE]] = !{i32 32}
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" "hlsl.wavesize"="32,0,0" {
  ret void
}
