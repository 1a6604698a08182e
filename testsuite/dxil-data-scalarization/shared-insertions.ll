; RUN: opt -S -passes=dxil-data-scalarization %s | FileCheck %s

; Two values that go on from one chain of insertions each have their own members.

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK-LABEL: define void @forks(
; CHECK-NEXT:    call void @use(i32 %b, i32 %a, i32 %a, i32 %c, i32 %b, i32 %d)
define void @forks(i32 %a, i32 %b, i32 %c, i32 %d) {
  %base = insertvalue [2 x i32] poison, i32 %a, 0
  %both = insertvalue [2 x i32] %base, i32 %b, 1
  %left = insertvalue [2 x i32] %both, i32 %b, 0
  %right = insertvalue [2 x i32] %both, i32 %c, 1
  %longer = insertvalue [2 x i32] %left, i32 %d, 1
  %frozen = freeze [2 x i32] %longer
  %left0 = extractvalue [2 x i32] %left, 0
  %both0 = extractvalue [2 x i32] %both, 0
  %right0 = extractvalue [2 x i32] %right, 0
  %right1 = extractvalue [2 x i32] %right, 1
  %left1 = extractvalue [2 x i32] %left, 1
  %frozen1 = extractvalue [2 x i32] %frozen, 1
  call void @use(i32 %left0, i32 %both0, i32 %right0, i32 %right1, i32 %left1, i32 %frozen1)
  ret void
}

declare void @use(i32, i32, i32, i32, i32, i32)
