; The steps of dxil, spelled out, give what dxil gives, even on an optnone function.
; RUN: opt -passes=dxil -print-pipeline-passes | sed s/^/-passes=/ > %t.steps
; RUN: xargs opt -S %s -o %t.spelled < %t.steps
; RUN: opt -S -passes=dxil %s | diff - %t.spelled

; RUN: opt -S -passes=dxil -stop-after=scalarizer %s | FileCheck %s --check-prefix=STOPPED
; STOPPED: call float @llvm.sqrt.f32(
; RUN: not opt -S -passes=dxil -stop-after=licm %s 2>&1 | FileCheck %s --check-prefix=NO-STEP
; NO-STEP: -stop-after: 'licm' is not among the passes to run: {{.*}}dxil-inline,
; RUN: not opt -S -passes=dxil -print-after=dxil %s 2>&1 | FileCheck %s --check-prefix=SEVERAL
; SEVERAL: help: dxil stands for several passes
; RUN: not opt -passes=dxl -print-pipeline-passes 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; UNKNOWN: did you mean 'dxil'?

; RUN: opt -disable-output -passes=dxil -print-before=dxil-op-lower -filter-print-funcs=root %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=BEFORE --implicit-check-not=@other
; BEFORE: IR Dump Before dxil-op-lower
; BEFORE: define <2 x float> @root(
; BEFORE: @llvm.sqrt.f32(

; RUN: echo 'define i32 @f() { %%x = add i32 %%x, 1 ret i32 %%x }' > %t.broken
; RUN: not opt -S %t.broken
; RUN: opt -S -disable-verify %t.broken | FileCheck %s --check-prefix=UNVERIFIED
; RUN: opt -S -disable-verify -verify-each -passes=no-op-module %t.broken | FileCheck %s --check-prefix=UNVERIFIED
; UNVERIFIED: %x = add i32 %x, 1

target triple = "dxil-pc-shadermodel6.6-library"

define <2 x float> @root(<2 x float> %x) noinline optnone {
  %slot = alloca <2 x float>
  store <2 x float> %x, ptr %slot
  %y = load <2 x float>, ptr %slot
  %r = call <2 x float> @llvm.sqrt(<2 x float> %y)
  ret <2 x float> %r
}

define void @other() {
  ret void
}
