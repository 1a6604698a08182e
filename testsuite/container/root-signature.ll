; RUN: opt -passes=dxil -filetype=obj %s | obj2yaml | FileCheck %s --check-prefixes=CHECK,FLAGS
; RUN: sed 's/!1, i32 2}/!1, i32 1}/' %s | opt -passes=dxil -filetype=obj | obj2yaml | FileCheck %s --implicit-check-not=DATA_

; The bindings are checked against it, whatever is written.
; RUN: sed 's/"RootUAV", i32 0, i32 5/"RootUAV", i32 0, i32 6/' %s > %t.ll
; RUN: not opt -passes=dxil -filetype=null %t.ll 2>&1 | FileCheck %s --check-prefix=UNBOUND
; UNBOUND: error: in function main: resource at u5, space1 is not fully bound in the root signature

; CHECK:      Name: RTS0
; CHECK:        NumRootParameters: 3
; CHECK:        NumStaticSamplers: 1
; CHECK:        ParameterType: Constants32Bit
; CHECK-NEXT:   ShaderVisibility: Pixel
; CHECK-NEXT:   Constants:
; CHECK-NEXT:     Num32BitValues: 4
; CHECK-NEXT:     RegisterSpace: 3
; CHECK-NEXT:     ShaderRegister: 2
; CHECK-NEXT:   ParameterType: UAV
; CHECK:          RegisterSpace: 1
; CHECK-NEXT:     ShaderRegister: 5
; FLAGS-NEXT:     DATA_VOLATILE: true
; CHECK-NEXT:   ParameterType: DescriptorTable
; CHECK:          RangeType: SRV
; CHECK-NEXT:     NumDescriptors: 7
; CHECK-NEXT:     BaseShaderRegister: 8
; CHECK-NEXT:     RegisterSpace: 9
; CHECK-NEXT:     OffsetInDescriptorsFromTableStart: 10
; FLAGS-NEXT:     DATA_STATIC: true
; CHECK:        Filter: Anisotropic
; CHECK:          MipLODBias: 1.5
; CHECK:          ShaderRegister: 11
; CHECK:        AllowInputAssemblerInputLayout: true

target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %out = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 1, i32 5, i32 1, i32 0, ptr null)
  %slot = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %out, i32 0)
  store i32 1, ptr %slot
  ret void
}

!dx.rootsignatures = !{!0}
!0 = !{ptr @main, !1, i32 2}
!1 = !{!2, !3, !4, !5, !6}
!2 = !{!"RootFlags", i32 1}
!3 = !{!"RootConstants", i32 5, i32 2, i32 3, i32 4}
!4 = !{!"RootUAV", i32 0, i32 5, i32 1, i32 2}
!5 = !{!"DescriptorTable", i32 0, !{!"SRV", i32 7, i32 8, i32 9, i32 10, i32 8}}
!6 = !{!"StaticSampler", i32 85, i32 1, i32 1, i32 1, float 1.5, i32 16, i32 4, i32 2, float 0.0, float 9.0, i32 11, i32 0, i32 0, i32 0}
