; RUN: opt -S -passes=dxil-translate-metadata,dxil-op-lower %s | FileCheck %s
; RUN: opt -S -passes=dxil-translate-metadata,dxil-op-lower -mtriple=dxil-pc-shadermodel6.6-library %s | FileCheck %s --check-prefixes=CHECK,ANNOTATED

; A library makes its handles from the variables that the records name.

target triple = "dxil-pc-shadermodel6.3-library"

@one = private constant [4 x i8] c"One\00"
@many = private constant [5 x i8] c"Many\00"

define void @f(i32 %i) {
; CHECK:          [[ONE:%.*]] = load %"RWBuffer<double>", ptr @One
; CHECK-NEXT:     [[HANDLE:%.*]] = call %dx.types.Handle @"dx.op.createHandleForLib.RWBuffer<double>"(i32 160, %"RWBuffer<double>" [[ONE]])
; One lane of u32, as for any 64-bit element.
; ANNOTATED-NEXT: @dx.op.annotateHandle(i32 216, %dx.types.Handle [[HANDLE]], %dx.types.ResourceProperties { i32 4106, i32 261 })
  %a = call target("dx.TypedBuffer", double, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @one)

; The index counts from the array's start, not from register 0.
; CHECK:          [[PLACE:%.*]] = getelementptr inbounds [0 x %"RWBuffer<double>"], ptr @Many, i32 0, i32 %i, !dx.nonuniform
; CHECK-NEXT:     load %"RWBuffer<double>", ptr [[PLACE]]
  %index = call i32 @llvm.dx.resource.nonuniformindex(i32 %i)
  %b = call target("dx.TypedBuffer", double, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 7, i32 -1, i32 %index, ptr @many)
  ret void
}

; CHECK: !{i32 0, ptr @One, {{.*}}, [[TAGS:![0-9]+]]}
; CHECK: [[TAGS]] = !{i32 0, i32 5}
