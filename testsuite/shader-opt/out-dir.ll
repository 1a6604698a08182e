; RUN: rm -rf %t && split-file %s %t && cd %t && cp loop.ll loop.2.ll

; A bad file fails alone.
; RUN: not opt -S -passes=instsimplify --out-dir out one.ll bad.ll two.ll 2>&1 | FileCheck %s --check-prefix=BAD
; RUN: cat out/one.ll out/two.ll | FileCheck %s
; RUN: not test -e out/bad.ll
; BAD: bad.ll:1:1: error: expected top-level entity
; BAD: error: 1 of 3 files failed
; CHECK: ret i32 1
; CHECK: ret i32 2

; So does one on which LLVM gives up, as it does here for want of MemorySSA.
; RUN: not opt -S -passes='function(loop(licm))' --out-dir fatal loop.ll one.ll loop.2.ll two.ll 2>&1 | FileCheck %s --check-prefix=FATAL
; RUN: test -e fatal/one.ll && test -e fatal/two.ll
; FATAL-DAG: loop.ll: error: LLVM ERROR: LICM requires MemorySSA
; FATAL-DAG: loop.2.ll: error: LLVM ERROR:
; FATAL: error: 2 of 4 files failed

; And one that ends its process, which here is by writing more than it may.
; RUN: not sh -c 'ulimit -c 0; ulimit -f 0; exec shader-opt -S --out-dir killed one.ll' 2>&1 | FileCheck %s --check-prefix=CRASH
; CRASH: one.ll: error: shader-opt crashed on this file (signal: 25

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
;--- loop.ll
define void @spin(i1 %again) {
entry:
  br label %body
body:
  br i1 %again, label %body, label %done
done:
  ret void
}
;--- other/one.ll
;--- bad.ll
nonsense
