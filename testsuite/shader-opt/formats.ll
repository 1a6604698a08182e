; Text and bitcode, from a file or standard input, to a file or standard output.
; RUN: opt -S %s | FileCheck %s
; RUN: opt -S < %s | FileCheck %s
; RUN: opt --S - -o - < %s | FileCheck %s
; RUN: opt %s | opt -S | FileCheck %s
; RUN: opt %s | llvm-dis | FileCheck %s
; RUN: llvm-as %s -o %t.bc && opt -S %t.bc -o=%t.ll && FileCheck %s < %t.ll
; RUN: opt -disable-output %s | count 0
; RUN: opt %s -o /dev/null | count 0

; A byte-order mark and CRLF endings change nothing.
; RUN: printf '\357\273\277define i32 @same(i32 %%%%x) {\r\n  ret i32 %%%%x\r\n}' | opt -S | FileCheck %s

; CHECK:      define i32 @same(i32 %x) {
; CHECK-NEXT:   ret i32 %x
define i32 @same(i32 %x) {
  ret i32 %x
}
