; RUN: opt -passes=dxil-prepare -filetype=obj %s -o %t.dxil
; RUN: llvm-objcopy --dump-section=DXIL=%t.bc %t.dxil %t.copy
; RUN: llvm-dis %t.bc -o - | FileCheck %s --implicit-check-not=lifetime --implicit-check-not=@Out
; RUN: llvm-bcanalyzer -dump %t.bc | FileCheck %s --check-prefix=BLOCKS --implicit-check-not=STRTAB

; Every kind of record, read back by today's LLVM.

; BLOCKS:      <MODULE_BLOCK
; BLOCKS-NEXT:   <VERSION op0=1/>
; BLOCKS:        <POINTER
; dxil-spirv would number a node wrongly after a name.
; BLOCKS:        <NAME
; BLOCKS-NOT:    {{<(NODE|DISTINCT_NODE|VALUE|STRING_OLD) }}
; BLOCKS:      </METADATA_BLOCK>

; CHECK: target triple = "dxil-ms-dx"
target triple = "dxil-pc-shadermodel6.6-compute"

%dx.types.Handle = type { ptr }
%dx.types.ResBind = type { i32, i32, i32, i8 }
%Element = type { i32 }

; CHECK: @floats = internal constant [3 x float] [float -0.000000e+00, float 0x7FF4000020000000, float 1.500000e+00], align 4
@floats = private constant [3 x float] [float -0.0, float 0x7FF4000020000000, float 1.5], align 4
; CHECK: @halves = internal global [2 x half] [half 0xH3C00, half undef]
@halves = internal global [2 x half] [half 1.0, half poison]
; CHECK: @pair = internal global { i64, double } { i64 -9223372036854775808, double 0.000000e+00 }
@pair = internal global { i64, double } { i64 -9223372036854775808, double 0.0 }
; CHECK: @tile = external addrspace(3) global [4 x i32]
@tile = internal addrspace(3) global [4 x i32] undef
@Out = external constant %Element

; CHECK: define void @main() [[MAIN:#[0-9]+]]
define void @main() noinline "fp32-denorm-mode"="ftz" {
entry:
; CHECK: [[LOCAL:%.*]] = alloca [2 x i32], align 8
  %local = alloca [2 x i32], align 8
  call void @llvm.lifetime.start.p0(ptr %local)
; CHECK: call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 true)
  %out = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 true)
  br label %defines

; This block uses a value that is defined further down.
uses:
; CHECK: [[I:%.*]] = phi i32 [ [[ID:%.*]], %{{.*}} ], [ [[NEXT:%.*]], %{{.*}} ]
  %i = phi i32 [ %id, %defines ], [ %next, %uses ]
; CHECK: [[NEXT]] = add nsw i32 [[ID]], [[I]]
  %next = add nsw i32 %id, %i
; CHECK: sdiv exact i32 [[NEXT]], -3
  %third = sdiv exact i32 %next, -3
; CHECK: [[SLOT:%.*]] = getelementptr inbounds [2 x i32], ptr [[LOCAL]], i32 0, i32 [[I]]
  %slot = getelementptr inbounds [2 x i32], ptr %local, i32 0, i32 %i
; CHECK: [[CAST:%.*]] = bitcast ptr [[SLOT]] to ptr
; CHECK: [[X:%.*]] = load volatile float, ptr [[CAST]], align 4
  %cast = bitcast ptr %slot to ptr
  %x = load volatile float, ptr %cast, align 4
; CHECK: [[Y:%.*]] = fmul fast float [[X]], [[X]]
  %y = fmul reassoc nnan ninf nsz arcp afn float %x, %x
; CHECK: fsub nnan arcp float [[Y]], 1.000000e+00, !dx.precise
  %z = fsub nnan arcp contract float %y, 1.0, !dx.precise !{i32 1}
; CHECK: [[MORE:%.*]] = fcmp ninf ult float [[Y]],
  %more = fcmp ninf ult float %y, %z
; CHECK: br i1 [[MORE]], {{.*}} !llvm.loop [[LOOP:![0-9]+]]
  br i1 %more, label %uses, label %choose, !llvm.loop !6

defines:
; CHECK: [[ID]] = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %id = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  br label %uses

choose:
; CHECK: [[OLD:%.*]] = atomicrmw umin ptr addrspace(3) getelementptr inbounds ([4 x i32], ptr addrspace(3) @tile, i32 0, i32 2), i32 [[ID]] monotonic
  %old = atomicrmw umin ptr addrspace(3) getelementptr inbounds ([4 x i32], ptr addrspace(3) @tile, i32 0, i32 2), i32 %id syncscope("workgroup") monotonic
  %first = getelementptr inbounds [4 x i32], ptr addrspace(3) @tile, i32 0, i32 0
; CHECK: [[SWAP:%.*]] = cmpxchg ptr addrspace(3) @tile, i32 [[OLD]], i32 7 seq_cst seq_cst
  %swap = cmpxchg ptr addrspace(3) %first, i32 %old, i32 7 monotonic seq_cst
; CHECK: [[DONE:%.*]] = extractvalue { i32, i1 } [[SWAP]], 1
  %done = extractvalue { i32, i1 } %swap, 1
; CHECK: [[CHOSEN:%.*]] = select i1 [[DONE]], i32 [[OLD]], i32 4
  %chosen = select i1 %done, i32 %old, i32 4
; CHECK: [[LONG:%.*]] = zext i32 [[CHOSEN]] to i64
  %long = zext nneg i32 %chosen to i64
; CHECK: store i64 [[LONG]], ptr @pair, align 8
  %field = getelementptr inbounds { i64, double }, ptr @pair, i32 0, i32 0
  store i64 %long, ptr %field, align 8
  %float = getelementptr [3 x float], ptr @floats, i32 0, i32 %id
  %half = getelementptr [2 x half], ptr @halves, i32 0, i32 %id
; CHECK:      switch i32 [[ID]], label %[[END:.*]] [
; CHECK-NEXT:   i32 5, label %[[FIVE:.*]]
; CHECK-NEXT: ], !dx.controlflow.hints [[HINT:![0-9]+]]
  switch i32 %id, label %end [ i32 5, label %five ], !dx.controlflow.hints !{!"dx.controlflow.hints", i32 2}

; CHECK: [[FIVE]]:
five:
  call void @dx.op.barrier(i32 80, i32 9)
  br label %end

; CHECK: [[END]]:
end:
  ret void
}

declare %dx.types.Handle @dx.op.createHandleFromBinding(i32, %dx.types.ResBind, i32, i1)
; CHECK: declare i32 @dx.op.threadId.i32(i32, i32) [[PURE:#[0-9]+]]
declare i32 @dx.op.threadId.i32(i32, i32) nounwind memory(none)
declare void @dx.op.barrier(i32, i32) nounwind noduplicate
declare void @llvm.lifetime.start.p0(ptr)

; CHECK-DAG: attributes [[MAIN]] = { noinline "fp32-denorm-mode"="ftz" }
; CHECK-DAG: attributes [[PURE]] = { nounwind memory(none) }
; CHECK-DAG: attributes #{{[0-9]+}} = { noduplicate nounwind }

; CHECK-DAG: !{i32 0, ptr undef, !"Out", i32 0, i32 0, i32 1, i32 11,
; CHECK-DAG: [[LOOP]] = distinct !{[[LOOP]], [[UNROLL:![0-9]+]]}
; CHECK-DAG: [[UNROLL]] = !{!"llvm.loop.unroll.count", i32 4}
; CHECK-DAG: [[HINT]] = distinct !{[[HINT]], !"dx.controlflow.hints", i32 2}

!dx.shaderModel = !{!0}
!dx.version = !{!1}
!dx.valver = !{!2}
!dx.resources = !{!3}
!dx.entryPoints = !{!4}
!0 = !{!"cs", i32 6, i32 6}
!1 = !{i32 1, i32 6}
!2 = !{i32 1, i32 8}
!3 = !{null, !{!5}, null, null}
!4 = !{ptr @main, !"main", null, !3, !{i32 0, i64 1048592, i32 4, !{i32 1, i32 1, i32 1}}}
!5 = !{i32 0, ptr @Out, !"Out", i32 0, i32 0, i32 1, i32 11, i1 false, i1 false, i1 false, null}
!6 = distinct !{!6, !{!"llvm.loop.unroll.count", i32 4}}
