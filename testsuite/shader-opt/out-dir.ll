; RUN: rm -rf %t && split-file %s %t && cd %t

; A bad file fails alone.
; RUN: not opt -S -passes=instsimplify --out-dir out one.ll bad.ll two.ll 2>&1 | FileCheck %s --check-prefix=BAD
; RUN: cat out/one.ll out/two.ll | FileCheck %s
; RUN: not test -e out/bad.ll
; BAD: bad.ll:1:1: error: expected top-level entity
; BAD: error: 1 of 3 files failed
; CHECK: ret i32 1
; CHECK: ret i32 2

; RUN: opt -passes=instsimplify --out-dir out one.ll two.ll
; RUN: opt -S out/one.bc > both.ll && opt -S out/two.bc >> both.ll && FileCheck %s < both.ll

; RUN: not opt -S --out-dir clash one.ll other/one.ll 2>&1 | FileCheck %s --check-prefix=CLASH
; RUN: not test -e clash
; CLASH: error: one.ll and other/one.ll would both be written to clash/one.ll

; RUN: not opt -S --out-dir . one.ll 2>&1 | FileCheck %s --check-prefix=SELF
; SELF: error: one.ll would be replaced by its own result

;--- one.ll
define i32 @one() {
  %r = add i32 0, 1
  ret i32 %r
}
;--- two.ll
define i32 @two() {
  %r = add i32 1, 1
  ret i32 %r
}
;--- other/one.ll
;--- bad.ll
nonsense
