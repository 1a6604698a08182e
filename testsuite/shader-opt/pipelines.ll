; Our passes and LLVM's run in the order given, however the list is spelled.
; RUN: opt -S -passes=instsimplify,dxil-intrinsic-expansion %s | FileCheck %s --check-prefixes=CHECK,FOLDED
; RUN: opt -S --passes 'module(function(instsimplify,dxil-intrinsic-expansion))' %s | FileCheck %s --check-prefixes=CHECK,FOLDED
; RUN: opt -S -passes=dxil-intrinsic-expansion,dce %s | FileCheck %s --check-prefixes=CHECK,EXPANDED
; RUN: opt -S -dxil-intrinsic-expansion %s | FileCheck %s --check-prefixes=CHECK,EXPANDED
; RUN: opt -S --dxil-intrinsic-expansion %s | FileCheck %s --check-prefixes=CHECK,EXPANDED
; RUN: opt -S -O1 %s | FileCheck %s --check-prefixes=CHECK,FOLDED

; opt refuses a module pass after a function pass.
; RUN: opt -S -passes=instsimplify,globaldce %s | FileCheck %s --check-prefixes=CHECK,FOLDED --implicit-check-not=@unused

target triple = "dxil-pc-shadermodel6.3-library"

@unused = internal global i32 0

; CHECK-LABEL:   @distance(
; FOLDED-NEXT:     ret i32 7
; EXPANDED-NEXT:   call i32 @llvm.smax.i32(i32 -7, i32 7)
define i32 @distance() {
  %r = call i32 @llvm.abs.i32(i32 -7, i1 false)
  ret i32 %r
}
