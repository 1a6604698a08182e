; RUN: not opt -S -passes=dxil-data-scalarization %s 2>&1 | FileCheck %s --implicit-check-not=error:

; A store of too many members.

target triple = "dxil-pc-shadermodel6.6-library"

@large = internal global [70000 x i32] zeroinitializer

define void @clear() {
; CHECK: error: in function clear: the stored value has more than the limit of 65536 members
; CHECK: help: copy large objects with memcpy
  store [70000 x i32] zeroinitializer, ptr @large
  ret void
}
