; RUN: opt -disable-output -passes=dxil-intrinsic-expansion,dxil-op-lower -print-after=dxil-intrinsic-expansion %s 2>&1 | FileCheck %s --check-prefix=AFTER
; RUN: opt -disable-output -passes=dce,dxil-intrinsic-expansion -print-changed=diff -verify-each %s 2>&1 | FileCheck %s --check-prefix=DIFF
; RUN: opt -disable-output -passes=dce,dxil-intrinsic-expansion -time-passes %s 2>&1 | FileCheck %s --check-prefix=TIME
; RUN: not opt -disable-output -passes=dce -print-after=gvn %s 2>&1 | FileCheck %s --check-prefix=ABSENT
; RUN: opt --print-passes | FileCheck %s --check-prefix=LIST

; AFTER:     ; *** IR Dump After dxil-intrinsic-expansion ***
; AFTER:     call i32 @llvm.smax.i32
; AFTER-NOT: IR Dump

; A pass that changes nothing prints nothing.
; DIFF-NOT:  dce
; DIFF:      ; *** IR Dump After dxil-intrinsic-expansion ***
; DIFF:      {{^}}- %r = call i32 @llvm.abs.i32
; DIFF-NEXT: {{^}}- ret i32 %r
; DIFF-NEXT: {{^}}+ %1 = sub i32 0, %x

; TIME:      Pass execution timing report
; TIME-NEXT: {{[0-9.]+}} ms {{.*}}% dce
; TIME-NEXT: {{[0-9.]+}} ms {{.*}}% dxil-intrinsic-expansion
; TIME-NEXT: {{[0-9.]+}} ms 100.0% Total

; ABSENT: error: -print-after: 'gvn' is not among the passes to run: dce

; LIST-DAG: dxil-op-lower
; LIST-DAG: spirv-legalize-pointer-cast

target triple = "dxil-pc-shadermodel6.3-library"

define i32 @distance(i32 %x) {
  %r = call i32 @llvm.abs.i32(i32 %x, i1 false)
  ret i32 %r
}
