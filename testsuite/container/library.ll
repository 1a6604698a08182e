; RUN: opt -passes=dxil -filetype=obj %s -o %t.dxil
; RUN: obj2yaml %t.dxil | FileCheck %s --check-prefix=PARTS --implicit-check-not=Name:
; RUN: llvm-objcopy --dump-section=DXIL=%t.bc --dump-section=RDAT=%t.rdat %t.dxil %t.copy
; RUN: llvm-dis %t.bc -o - | FileCheck %s
; RUN: od -An -v -w4 -tx4 %t.rdat | tr -d '\n' | FileCheck %s --check-prefix=RDAT

; A library has RDAT in place of signatures and PSV0, and keeps the variables of its resources.

; PARTS: Name: SFI0
; PARTS: Name: RDAT
; PARTS: Name: HASH
; PARTS: Name: DXIL

; The strings are "", "Log", "helper", "scale" and "main", at 0, 1, 5, 0xc and 0x12.
; RDAT:      00000010 00000004 00000018 00000038 00000068 000000e0
; RDAT-SAME: 00000001 00000018 676f4c00 6c656800 00726570 6c616373 616d0065 00006e69
; One resource: UAV, structured, id 0, space 0, registers 2 to 5, "Log", no flags.
; RDAT-SAME: 00000003 00000028 00000001 00000020
; RDAT-SAME:   00000001 0000000c 00000000 00000000 00000002 00000005 00000001 00000000
; RDAT-SAME: 00000004 00000070 00000002 00000034
; scale has no resources and one callee, needs doubles, and runs in any stage from 6.0.
; RDAT-SAME:   0000000c 0000000c ffffffff 00000000 00000006 00000000 00000000 00000001 00000000 0000ffff 00060060 00000000 ffffffff
; main has one resource, needs a thread group, and is a compute shader of 6.6 for waves of 16.
; RDAT-SAME:   00000012 00000012 00000002 ffffffff 00000005 00000000 00000000 00000000 00000200 00000020 00050066 00001010 ffffffff
; RDAT-SAME: 00000002 00000010 00000001 00000005 00000001 00000000

target triple = "dxil-pc-shadermodel6.6-library"

; CHECK: @Log = external constant [4 x %"RWStructuredBuffer<int32_t>"]
@name = private constant [4 x i8] c"Log\00"

; CHECK: declare void @helper(ptr)
declare void @helper(ptr sret(double))

; CHECK: define <2 x double> @scale(<2 x double> %0)
define <2 x double> @scale(<2 x double> %v) {
  %slot = alloca double
  call void @helper(ptr sret(double) %slot)
  %factor = load double, ptr %slot
  %r = insertelement <2 x double> %v, double %factor, i32 1
  ret <2 x double> %r
}

; CHECK: define void @main()
; CHECK:   getelementptr inbounds [4 x %"RWStructuredBuffer<int32_t>"], ptr @Log, i32 0, i32 %{{.*}}, !dx.nonuniform
; CHECK:   @"dx.op.createHandleForLib.RWStructuredBuffer<int32_t>"(i32 160,
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" "hlsl.wavesize"="16,0,0" {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %index = call i32 @llvm.dx.resource.nonuniformindex(i32 %id)
  %log = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 4, i32 %index, ptr @name)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %log, i32 0)
  store i32 1, ptr %slot
  call void @llvm.dx.group.memory.barrier.with.group.sync()
  ret void
}

; CHECK: !{i32 0, ptr @Log, !"Log",
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
