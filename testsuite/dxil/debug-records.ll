; RUN: opt -S -passes=dxil %s | FileCheck %s

; A new phi goes above the debug records of the instruction that it stands before.

; CHECK:      = phi i32
; CHECK-NEXT: #dbg_value(i32 1,

target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" !dbg !3 {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %odd = trunc i32 %id to i1
  %left = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %right = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  br i1 %odd, label %change, label %done
change:
  br label %done
done:
  %chosen = phi target("dx.RawBuffer", i32, 1, 0) [ %left, %0 ], [ %right, %change ]
    #dbg_value(i32 1, !4, !DIExpression(), !5)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %chosen, i32 %id), !dbg !5
  store i32 7, ptr %slot, !dbg !5
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_HLSL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "shader.hlsl", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "main", file: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "x", scope: !3, file: !1, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))
!5 = !DILocation(line: 2, scope: !3)
