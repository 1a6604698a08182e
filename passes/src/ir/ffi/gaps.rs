//! The functions of `gaps.cpp` and `lanewise.cpp`, which say why each exists.

use std::ffi::{c_char, c_int, c_uint, c_void};

use llvm_sys::LLVMOpcode;
use llvm_sys::prelude::*;
use llvm_sys::target_machine::LLVMTargetMachineRef;

unsafe extern "C" {
    /// `data[size]` must be a NUL. On failure, returns null and fills in `message`.
    pub(in crate::ir) fn lowerdeck_parse(
        context: LLVMContextRef,
        data: *const c_char,
        size: usize,
        name: *const c_char,
        triple: *const c_char,
        line: *mut c_int,
        column: *mut c_int,
        message: *mut *mut c_char,
    ) -> LLVMModuleRef;
    pub(in crate::ir) fn lowerdeck_clear_fast_math(instruction: LLVMValueRef);
    pub(in crate::ir) fn lowerdeck_erase_named_metadata(node: LLVMNamedMDNodeRef);
    pub(in crate::ir) fn lowerdeck_lanewise_machine(
        ids: *const c_uint,
        count: usize,
    ) -> LLVMTargetMachineRef;
    pub(in crate::ir) fn lowerdeck_repeat_callee_attributes(call: LLVMValueRef);
    pub(in crate::ir) fn lowerdeck_without_convergence_control(call: LLVMValueRef) -> LLVMValueRef;
    pub(in crate::ir) fn lowerdeck_has_effect(instruction: LLVMValueRef) -> bool;
    pub(in crate::ir) fn lowerdeck_print(
        module: LLVMModuleRef,
        text: *mut c_void,
        append: extern "C" fn(*mut c_void, *const u8, usize),
    );
    pub(in crate::ir) fn lowerdeck_detach(value: LLVMValueRef);
    pub(in crate::ir) fn lowerdeck_free_detached(value: LLVMValueRef);
    pub(in crate::ir) fn lowerdeck_remove_dead_constant_users(constant: LLVMValueRef);
    pub(in crate::ir) fn lowerdeck_split_block_above(first: LLVMValueRef) -> LLVMBasicBlockRef;
    pub(in crate::ir) fn lowerdeck_expression_as_instruction(
        expression: LLVMValueRef,
    ) -> LLVMValueRef;
    pub(in crate::ir) fn lowerdeck_build_rmw_result(
        builder: LLVMBuilderRef,
        rmw: LLVMValueRef,
        old: LLVMValueRef,
    ) -> LLVMValueRef;
    pub(in crate::ir) fn lowerdeck_build_extract_path(
        builder: LLVMBuilderRef,
        aggregate: LLVMValueRef,
        path: *const u32,
        length: usize,
    ) -> LLVMValueRef;
    pub(in crate::ir) fn lowerdeck_promote_pointer_slots(function: LLVMValueRef);
    pub(in crate::ir) fn lowerdeck_remove_dead_blocks(function: LLVMValueRef);
    pub(in crate::ir) fn lowerdeck_attribute_list(call: LLVMValueRef) -> usize;
    pub(in crate::ir) fn lowerdeck_is_irreducible(function: LLVMValueRef) -> bool;
    pub(in crate::ir) fn lowerdeck_has_crossing_paths(function: LLVMValueRef) -> bool;
    pub(in crate::ir) fn lowerdeck_inline_calls(function: LLVMValueRef);
    pub(in crate::ir) fn lowerdeck_is_valid_cast(
        opcode: LLVMOpcode,
        from: LLVMTypeRef,
        to: LLVMTypeRef,
    ) -> bool;
    pub(in crate::ir) fn lowerdeck_is_scalable(ty: LLVMTypeRef) -> bool;
}
