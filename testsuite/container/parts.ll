; RUN: opt -passes=dxil -filetype=obj %s -o %t.dxil
; RUN: obj2yaml %t.dxil | FileCheck %s
; RUN: opt -passes=dxil -filetype=obj %s | cmp - %t.dxil

; Final DXIL that was kept as text gives the same container.
; RUN: opt -S -passes=dxil %s | opt -filetype=obj | cmp - %t.dxil

; Each validator has its own form of PSV0, and the first ones have no hash.
; RUN: sed 's/{i32 1, i32 8}/{i32 1, i32 0}/' %s | opt -passes=dxil -filetype=obj | obj2yaml | FileCheck %s --check-prefix=V0
; RUN: sed 's/{i32 1, i32 8}/{i32 1, i32 5}/' %s | opt -passes=dxil -filetype=obj | obj2yaml | FileCheck %s --check-prefix=V1
; RUN: sed 's/{i32 1, i32 8}/{i32 1, i32 6}/' %s | opt -passes=dxil -filetype=obj | obj2yaml | FileCheck %s --check-prefix=V2

; V0:     Version: 0
; V0:     ResourceStride: 16
; V0-NOT: HASH
; V1:     Version: 1
; V1:     ResourceStride: 16
; V1:     HASH
; V2:     Version: 2
; V2:     ResourceStride: 24

; CHECK:      PartCount: 6
; CHECK:      Name: SFI0
; CHECK-NOT:  true
; CHECK:        Doubles: true
; CHECK-NOT:  true
; CHECK:        Int64Ops: true
; CHECK-NOT:  true
; CHECK:      Name: ISG1
; CHECK-NEXT: Size: 8
; CHECK:      Name: OSG1
; CHECK-NEXT: Size: 8
; CHECK:      Name: PSV0
; CHECK:        Version: 3
; CHECK-NEXT:   ShaderStage: 5
; CHECK-NEXT:   MinimumWaveLaneCount: 32
; CHECK-NEXT:   MaximumWaveLaneCount: 32
; CHECK:        NumThreadsX: 8
; CHECK-NEXT:   NumThreadsY: 4
; CHECK-NEXT:   NumThreadsZ: 2
; CHECK-NEXT:   EntryName: accumulate
; CHECK:        Type: CBV
; CHECK-NEXT:     Space: 0
; CHECK-NEXT:     LowerBound: 3
; CHECK-NEXT:     UpperBound: 3
; CHECK:        Type: SRVTyped
; CHECK-NEXT:     Space: 2
; CHECK-NEXT:     LowerBound: 5
; CHECK-NEXT:     UpperBound: 4294967295
; CHECK-NEXT:     Kind: TypedBuffer
; CHECK:        Type: UAVRaw
; CHECK:          UsedByAtomic64: true
; CHECK:        Type: UAVStructuredWithCounter
; CHECK:          UsedByAtomic64: false
; CHECK:      Name: HASH
; CHECK:        IncludesSource: false
; CHECK:      Name: DXIL
; CHECK:        MajorVersion: 6
; CHECK-NEXT:   MinorVersion: 6
; CHECK-NEXT:   ShaderKind: 5
; CHECK:        DXILMajorVersion: 1
; CHECK-NEXT:   DXILMinorVersion: 6

target triple = "dxil-pc-shadermodel6.6-compute"

define void @accumulate() "hlsl.shader"="compute" "hlsl.numthreads"="8,4,2" "hlsl.wavesize"="32,0,0" {
  %params = call target("dx.CBuffer", <{ double }>) @llvm.dx.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr null)
  %scale.at = call ptr addrspace(2) @llvm.dx.resource.getpointer(target("dx.CBuffer", <{ double }>) %params, i32 0)
  %scale = load double, ptr addrspace(2) %scale.at
  %inputs = call target("dx.TypedBuffer", i32, 0, 0, 0) @llvm.dx.resource.handlefrombinding(i32 2, i32 5, i32 -1, i32 1, ptr null)
  %width = call i32 @llvm.dx.resource.getdimensions.x(target("dx.TypedBuffer", i32, 0, 0, 0) %inputs)
  %totals = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %total = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i8, 1, 0) %totals, i32 %width)
  %old = atomicrmw add ptr %total, i64 1 monotonic
  %queue = call target("dx.RawBuffer", double, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %place = call i32 @llvm.dx.resource.updatecounter(target("dx.RawBuffer", double, 1, 0) %queue, i8 1)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", double, 1, 0) %queue, i32 %place)
  store double %scale, ptr %slot
  ret void
}

!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
