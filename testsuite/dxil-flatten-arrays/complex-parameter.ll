; RUN: opt -S -passes=dxil-flatten-arrays %s | FileCheck %s

; A parameter keeps its type if that has too many fields to rebuild. These are 8 to the power of 6.

target triple = "dxil-pc-shadermodel6.6-library"

%L0 = type { [2 x [2 x float]] }
%L1 = type { %L0, %L0, %L0, %L0, %L0, %L0, %L0, %L0 }
%L2 = type { %L1, %L1, %L1, %L1, %L1, %L1, %L1, %L1 }
%L3 = type { %L2, %L2, %L2, %L2, %L2, %L2, %L2, %L2 }
%L4 = type { %L3, %L3, %L3, %L3, %L3, %L3, %L3, %L3 }
%L5 = type { %L4, %L4, %L4, %L4, %L4, %L4, %L4, %L4 }
%L6 = type { %L5, %L5, %L5, %L5, %L5, %L5, %L5, %L5 }

; CHECK: declare void @small(ptr sret({ [4 x float] }))
declare void @small(ptr sret(%L0))

; CHECK: declare void @huge(ptr sret(%L6))
declare void @huge(ptr sret(%L6))
