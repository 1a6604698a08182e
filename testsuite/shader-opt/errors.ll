; RUN: split-file %s %t && cd %t

; RUN: not opt -S syntax.ll 2>&1 | FileCheck %s --check-prefix=SYNTAX --strict-whitespace
; SYNTAX:      syntax.ll:2:11: error: use of undefined value '%y'
; SYNTAX-NEXT: {{^}}  ret i32 %y
; SYNTAX-NEXT: {{^}}          ^

; A failure leaves the output file as it was.
; RUN: echo kept > out.ll
; RUN: not opt -S broken.ll -o out.ll 2>&1 | FileCheck %s --check-prefix=BROKEN
; RUN: grep -x kept out.ll
; BROKEN:      broken.ll: error: input module is broken:
; BROKEN-NEXT: Instruction does not dominate all uses!

; RUN: not opt -S absent.ll 2>&1 | FileCheck %s --check-prefix=ABSENT
; ABSENT: absent.ll: error: cannot read it: No such file

; RUN: not opt -S good.ll -o absent/out.ll 2>&1 | FileCheck %s --check-prefix=UNWRITABLE
; UNWRITABLE: error: cannot write absent/out.ll: No such file

; RUN: %if system-linux %{ not opt -S good.ll -o /dev/full 2>&1 | FileCheck %s --check-prefix=FULL %}
; FULL: error: cannot write /dev/full: No space left

; RUN: printf '\377\376d\0e\0' | not opt -S 2>&1 | FileCheck %s --check-prefix=UTF16
; UTF16: <stdin>: error: the file is UTF-16; save it as UTF-8

; RUN: opt good.ll | head -c 40 | not opt -S 2>&1 | FileCheck %s --check-prefix=BITCODE
; BITCODE: <stdin>: error: cannot read the bitcode:

; RUN: seq 100000 | sed 's|.*|[1 x|' | not opt -S 2>&1 | FileCheck %s --check-prefix=DEEP
; DEEP: <stdin>:257:1: error: brackets nest deeper than the limit of 256

; RUN: not opt -S -passes=dxil-op-lowr good.ll 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; UNKNOWN:      error: unknown pass name 'dxil-op-lowr'
; UNKNOWN-NEXT: help: did you mean 'dxil-op-lower'?

; RUN: not opt -S -passes='function(dce' good.ll 2>&1 | FileCheck %s --check-prefix=OPEN
; OPEN: error: invalid pipeline 'function(dce': a '(' has no ')'

; RUN: not opt -S good.ll good.ll 2>&1 | FileCheck %s --check-prefix=SEVERAL
; SEVERAL: error: several input files need --out-dir

;--- good.ll
define void @f() {
  ret void
}
;--- syntax.ll
define i32 @f(i32 %x) {
  ret i32 %y
}
;--- broken.ll
define i32 @f() {
  %a = add i32 %b, 1
  %b = add i32 1, 1
  ret i32 %a
}
