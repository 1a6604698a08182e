; RUN: not opt -S -passes=dxil %s 2>&1 | FileCheck %s --implicit-check-not=error:

; The pipeline never succeeds with what DXIL cannot express, and says where that is.

target triple = "dxil-pc-shadermodel6.6-compute"

; CHECK:      error: sample.hlsl:7:3: in function main: DXIL has no such instruction
; CHECK-NEXT:   %pointer = inttoptr i32 %id{{.*}} to ptr
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" !dbg !3 {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %pointer = inttoptr i32 %id to ptr, !dbg !4
  store i32 1, ptr %pointer
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "sample.hlsl", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "main", file: !1, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 7, column: 3, scope: !3)
