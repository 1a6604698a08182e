; RUN: rm -rf %t && mkdir %t

; Of -filetype and -S, the last one wins.
; RUN: opt -passes=dxil -filetype=obj -filetype=asm %s | FileCheck %s --check-prefix=TEXT
; RUN: opt -passes=dxil -filetype=obj -S %s | FileCheck %s --check-prefix=TEXT
; RUN: opt -passes=dxil -S --filetype obj %s | obj2yaml | FileCheck %s --check-prefix=CONTAINER
; RUN: opt -passes=dxil -filetype=asm -filetype=null %s | count 0
; TEXT: !dx.entryPoints =
; CONTAINER: --- !dxcontainer

; RUN: opt -passes=dxil -filetype=obj --out-dir %t %s
; RUN: obj2yaml %t/filetype.dxil | FileCheck %s --check-prefix=CONTAINER

target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}
