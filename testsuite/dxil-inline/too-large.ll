; RUN: not opt -S -passes=dxil-inline %s 2>&1 | FileCheck %s --implicit-check-not=error:

; Each level calls the next eight times. That is refused before anything is copied.

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK: error: inlining would copy more than the limit of 4000000 instructions

define void @level0() {
  call void @level1()
  call void @level1()
  call void @level1()
  call void @level1()
  call void @level1()
  call void @level1()
  call void @level1()
  call void @level1()
  ret void
}

define void @level1() {
  call void @level2()
  call void @level2()
  call void @level2()
  call void @level2()
  call void @level2()
  call void @level2()
  call void @level2()
  call void @level2()
  ret void
}

define void @level2() {
  call void @level3()
  call void @level3()
  call void @level3()
  call void @level3()
  call void @level3()
  call void @level3()
  call void @level3()
  call void @level3()
  ret void
}

define void @level3() {
  call void @level4()
  call void @level4()
  call void @level4()
  call void @level4()
  call void @level4()
  call void @level4()
  call void @level4()
  call void @level4()
  ret void
}

define void @level4() {
  call void @level5()
  call void @level5()
  call void @level5()
  call void @level5()
  call void @level5()
  call void @level5()
  call void @level5()
  call void @level5()
  ret void
}

define void @level5() {
  call void @level6()
  call void @level6()
  call void @level6()
  call void @level6()
  call void @level6()
  call void @level6()
  call void @level6()
  call void @level6()
  ret void
}

define void @level6() {
  call void @level7()
  call void @level7()
  call void @level7()
  call void @level7()
  call void @level7()
  call void @level7()
  call void @level7()
  call void @level7()
  ret void
}

define void @level7() {
  call void @level8()
  call void @level8()
  call void @level8()
  call void @level8()
  call void @level8()
  call void @level8()
  call void @level8()
  call void @level8()
  ret void
}

define void @level8() {
  ret void
}
