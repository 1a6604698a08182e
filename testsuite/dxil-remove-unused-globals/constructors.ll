; RUN: opt -S -passes=dxil-remove-unused-globals %s | FileCheck %s --implicit-check-not=global_ctors --implicit-check-not=@idle

; The list goes, and with it the constructors that nothing else can reach.

target triple = "dxil-pc-shadermodel6.6-compute"

@llvm.global_ctors = appending global [3 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 1, ptr @idle, ptr null },
  { i32, ptr, ptr } { i32 1, ptr @called, ptr null },
  { i32, ptr, ptr } { i32 1, ptr @visible, ptr null }]

define internal void @idle() {
  ret void
}

; CHECK: define internal void @called()
define internal void @called() {
  ret void
}

; CHECK: define void @visible()
define void @visible() {
  call void @called()
  ret void
}
