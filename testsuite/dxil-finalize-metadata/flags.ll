; RUN: opt -S -passes=dxil-translate-metadata,dxil-op-lower %s | FileCheck %s --check-prefix=BEFORE
; RUN: opt -S -passes=dxil-translate-metadata,dxil-op-lower,dxil-finalize-metadata %s | FileCheck %s

; No double is left in the final code, and only native mode allows a stride of 3. Options stay.

target triple = "dxil-pc-shadermodel6.3-library"

; Flags 2, 4 and 8.
; BEFORE: !{i32 0, i64 276}
; Flags 4, 8 and 23.
; CHECK: !dx.valver = !{[[VERSION:![0-9]+]]}
; CHECK: !llvm.ident = !{[[IDENT:![0-9]+]]}
; CHECK-DAG: !{i32 0, i64 8388880}
; CHECK-DAG: [[VERSION]] = !{i32 1, i32 3}
; CHECK-DAG: [[IDENT]] = !{!"Lowerdeck"}
define <2 x double> @identity(<2 x double> %v) {
  %bits = call target("dx.RawBuffer", [3 x i8], 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  ret <2 x double> %v
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"dx.allresourcesbound", i32 1}
