; RUN: opt -S -passes=dxil-forward-handle-accesses %s | FileCheck %s

; A source that reaches a choice late, by a longer way, still reaches all that follow it.

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK-LABEL: define i32 @late_source(
; CHECK:       then:
; CHECK-NEXT:    handlefrombinding{{.*}}(i32 0, i32 0,
; CHECK:       then{{[0-9]+}}:
; CHECK-NEXT:    handlefrombinding{{.*}}(i32 0, i32 1,
define i32 @late_source(i1 %c) {
  %near = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %far = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %far1 = freeze target("dx.RawBuffer", i32, 1, 0) %far
  %far2 = freeze target("dx.RawBuffer", i32, 1, 0) %far1
  %far3 = freeze target("dx.RawBuffer", i32, 1, 0) %far2
  %either = select i1 %c, target("dx.RawBuffer", i32, 1, 0) %near, target("dx.RawBuffer", i32, 1, 0) %far3
  %last = freeze target("dx.RawBuffer", i32, 1, 0) %either
  %count = call i32 @llvm.dx.resource.getdimensions.x(target("dx.RawBuffer", i32, 1, 0) %last)
  ret i32 %count
}
