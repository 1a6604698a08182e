; RUN: not opt -S -passes=dxil-flatten-arrays %s 2>&1 | FileCheck %s --implicit-check-not=error:

; An atomic cannot be split or converted.

target triple = "dxil-pc-shadermodel6.6-library"

@pair = addrspace(3) global { i32, i32 } undef

; CHECK: error: in function main: an atomic access must lie within one scalar
define void @main() {
  %old = atomicrmw add ptr addrspace(3) @pair, i64 1 monotonic
  ret void
}
