; RUN: opt -S -passes=dxil %s | FileCheck %s --implicit-check-not=dx.resources
; RUN: opt -passes=dxil -filetype=obj %s | obj2yaml | FileCheck %s --check-prefix=FEATURES

; A resource from a heap has no record, so its annotation says all.

target triple = "dxil-pc-shadermodel6.7-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %index = call i32 @llvm.dx.resource.nonuniformindex(i32 %id)
; CHECK: @dx.op.createHandleFromHeap(i32 218, i32 %id{{[0-9]*}}, i1 false, i1 true)
; CHECK-NEXT: { i32 2, i32 265 }
  %depth = call target("dx.Texture", float, 0, 0, 0, 2) @llvm.dx.resource.handlefromheap.depth(i32 %index)
; CHECK: @dx.op.createHandleFromHeap(i32 218, i32 1, i1 true, i1 false)
; CHECK-NEXT: { i32 32782, i32 0 }
  %shadow = call target("dx.Sampler", 0) @llvm.dx.resource.handlefromheap.sampler(i32 1)
; CHECK: @dx.op.createHandleFromHeap(i32 218, i32 2, i1 true, i1 false)
; CHECK-NEXT: { i32 14, i32 0 }
  %plain = call target("dx.Sampler", 0) @llvm.dx.resource.handlefromheap.sampler(i32 2)
  %image = call target("dx.Texture", <4 x float>, 1, 0, 0, 2) @llvm.dx.resource.handlefromheap.image(i32 3)
  %total = call target("dx.TypedBuffer", i64, 1, 0, 0) @llvm.dx.resource.handlefromheap.total(i32 4)
  %list = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromheap.list(i32 5)
  %constants = call target("dx.CBuffer", { i32 }) @llvm.dx.resource.handlefromheap.constants(i32 6)
  %lit = call float @llvm.dx.resource.samplecmplevelzero(target("dx.Texture", float, 0, 0, 0, 2) %depth, target("dx.Sampler", 0) %shadow, <2 x float> zeroinitializer, float 0.5, <2 x i32> zeroinitializer)
  %far = call float @llvm.dx.resource.samplelevel(target("dx.Texture", float, 0, 0, 0, 2) %depth, target("dx.Sampler", 0) %plain, <2 x float> zeroinitializer, float %lit, <2 x i32> zeroinitializer)
  %texel = call ptr @llvm.dx.resource.getpointer.v2i32(target("dx.Texture", <4 x float>, 1, 0, 0, 2) %image, <2 x i32> zeroinitializer)
  store float %far, ptr %texel
  %sum = call ptr @llvm.dx.resource.getpointer(target("dx.TypedBuffer", i64, 1, 0, 0) %total, i32 0)
  atomicrmw add ptr %sum, i64 1 monotonic
  %base = call ptr addrspace(2) @llvm.dx.resource.getbasepointer(target("dx.CBuffer", { i32 }) %constants)
  %value = load i32, ptr addrspace(2) %base
  %next = call i32 @llvm.dx.resource.updatecounter(target("dx.RawBuffer", i32, 1, 0) %list, i8 1)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %list, i32 %next)
  store i32 %value, ptr %slot
  ret void
}

; FEATURES: TypedUAVLoadAdditionalFormats: true
; FEATURES: AtomicInt64OnTypedResource: true
; FEATURES: ResourceDescriptorHeapIndexing: true
; FEATURES: SamplerDescriptorHeapIndexing: true
; FEATURES: AtomicInt64OnHeapResource: true

declare target("dx.Texture", float, 0, 0, 0, 2) @llvm.dx.resource.handlefromheap.depth(i32)
declare target("dx.Sampler", 0) @llvm.dx.resource.handlefromheap.sampler(i32)
declare target("dx.Texture", <4 x float>, 1, 0, 0, 2) @llvm.dx.resource.handlefromheap.image(i32)
declare target("dx.TypedBuffer", i64, 1, 0, 0) @llvm.dx.resource.handlefromheap.total(i32)
declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromheap.list(i32)
declare target("dx.CBuffer", { i32 }) @llvm.dx.resource.handlefromheap.constants(i32)
declare float @llvm.dx.resource.samplecmplevelzero(target("dx.Texture", float, 0, 0, 0, 2), target("dx.Sampler", 0), <2 x float>, float, <2 x i32>)
declare float @llvm.dx.resource.samplelevel(target("dx.Texture", float, 0, 0, 0, 2), target("dx.Sampler", 0), <2 x float>, float, <2 x i32>)
declare ptr @llvm.dx.resource.getpointer.v2i32(target("dx.Texture", <4 x float>, 1, 0, 0, 2), <2 x i32>)
declare ptr addrspace(2) @llvm.dx.resource.getbasepointer(target("dx.CBuffer", { i32 }))

!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
