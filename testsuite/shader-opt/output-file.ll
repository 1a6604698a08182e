; -o keeps a link and the file's permissions, and leaves nothing else behind.
; RUN: rm -rf %t && mkdir %t && cd %t
; RUN: echo old > real.ll && chmod 640 real.ll && ln -s real.ll link.ll
; RUN: opt -S %s -o link.ll
; RUN: test -L link.ll && FileCheck %s < real.ll
; RUN: find . -perm 640 -name real.ll | count 1
; RUN: ls -A | count 2

; RUN: ln -s new.ll dangling.ll && opt -S %s -o dangling.ll
; RUN: test -L dangling.ll && FileCheck %s < new.ll

; RUN: chmod 440 real.ll
; RUN: not opt -S %s -o real.ll 2>&1 | FileCheck %s --check-prefix=READONLY
; READONLY: error: cannot write real.ll: the file is read-only

; CHECK: declare void @written()
declare void @written()
