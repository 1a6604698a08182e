; RUN: opt -S -passes=dxil-intrinsic-expansion,dxil-op-lower %s | FileCheck %s

; Every new instruction has the location of the call that it came from.

target triple = "dxil-pc-shadermodel6.0-compute"

; CHECK-LABEL: define float @shade(
; CHECK-NEXT: @dx.op.createHandle({{.*}}, !dbg [[AT:![0-9]+]]
; CHECK-NEXT: @dx.op.bufferLoad.f32({{.*}}, !dbg [[AT]]
; CHECK-NEXT: extractvalue {{.*}}, !dbg [[AT]]
; CHECK-NEXT: fmul {{.*}}, !dbg [[AT]]
; CHECK-NEXT: @dx.op.unary.f32({{.*}}, !dbg [[AT]]
; CHECK: [[AT]] = !DILocation(line: 7, column: 12,
define float @shade() !dbg !3 {
  %h = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null), !dbg !4
  %load = call { float, i1 } @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", float, 1, 0, 0) %h, i32 0), !dbg !4
  %x = extractvalue { float, i1 } %load, 0
  %r = call float @llvm.exp(float %x), !dbg !4
  ret float %r
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_HLSL, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "shade.hlsl", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "shade", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 7, column: 12, scope: !3)
