//! Building instructions. As in LLVM, operations on constants fold.

mod arithmetic;
mod control;
mod members;
mod memory;

use std::cell::Cell;
use std::ffi::c_char;
use std::ops::Deref;
use std::ptr;

use llvm_sys::core::*;
use llvm_sys::debuginfo::LLVMInstructionGetDebugLoc;
use llvm_sys::prelude::{LLVMBuilderRef, LLVMMetadataRef, LLVMValueRef};

use super::ffi::gaps::lowerdeck_expression_as_instruction;
use super::{Block, FastMath, Function, Instruction, Module, Opcode, Value};

/// Inserts instructions at one place, and has the module's methods for types and constants.
///
/// Results are unnamed. Each method panics on operands of the wrong
/// types, and if the instruction that it would insert before has been erased.
pub struct Builder<'m, 'ir> {
    module: &'m Module<'ir>,
    place: Cell<InsertionPoint<'ir>>,
    debug_location: LLVMMetadataRef,
    fast_math: FastMath,
}

#[derive(Clone, Copy)]
enum InsertionPoint<'ir> {
    Before(Instruction<'ir>),
    End(Block<'ir>),
    /// Only constants can be built. What does not fold is erased at once.
    Nowhere,
}

impl<'ir> Module<'ir> {
    /// A builder that inserts before `instruction` and takes over its debug location.
    pub fn before(&self, instruction: Instruction<'ir>) -> Builder<'_, 'ir> {
        Builder {
            place: Cell::new(InsertionPoint::Before(instruction)),
            debug_location: unsafe { LLVMInstructionGetDebugLoc(instruction.raw()) },
            ..self.folder()
        }
    }

    /// A builder that inserts below the phis of `block`.
    pub(crate) fn after_phis(&self, block: Block<'ir>) -> Builder<'_, 'ir> {
        self.before(block.first_non_phi().unwrap_or(block.terminator()))
    }

    /// A builder for a value that is to replace `old`: before it, or for a phi, below the phis.
    pub fn in_place_of(&self, old: Instruction<'ir>) -> Builder<'_, 'ir> {
        match old.opcode() {
            Opcode::Phi => self.after_phis(old.block()),
            _ => self.before(old),
        }
    }

    /// A builder that inserts at the top of a defined function.
    pub(crate) fn at_start(&self, function: Function<'ir>) -> Builder<'_, 'ir> {
        self.after_phis(function.blocks().next().expect("the function is defined"))
    }

    /// A builder with no place, for operations on constants.
    pub(crate) fn folder(&self) -> Builder<'_, 'ir> {
        Builder {
            module: self,
            place: Cell::new(InsertionPoint::Nowhere),
            debug_location: ptr::null_mut(),
            fast_math: FastMath::default(),
        }
    }
}

impl<'ir> Builder<'_, 'ir> {
    /// The same builder, giving these flags to arithmetic, comparisons and calls.
    pub(crate) fn with_fast_math(self, fast_math: FastMath) -> Self {
        Self { fast_math, ..self }
    }

    /// Every instruction is made here. LLVM's builder is placed anew each time, since the block
    /// may have been split since the last.
    #[track_caller]
    pub(super) fn build(&self, make: impl FnOnce(LLVMBuilderRef) -> LLVMValueRef) -> Value<'ir> {
        let raw = self.module.builder;
        match self.place.get() {
            InsertionPoint::Before(next) => unsafe {
                LLVMPositionBuilder(raw, next.block().raw(), next.raw())
            },
            InsertionPoint::End(block) => unsafe { LLVMPositionBuilderAtEnd(raw, block.raw()) },
            InsertionPoint::Nowhere => unsafe { LLVMClearInsertionPosition(raw) },
        }
        unsafe { LLVMSetCurrentDebugLocation2(raw, self.debug_location) };
        let value = Value::new(make(raw));
        if matches!(self.place.get(), InsertionPoint::Nowhere) && !value.is_constant() {
            value.detach();
        }
        if self.fast_math != FastMath::default()
            && let Some(built) = value.as_instruction()
            && (built.opcode().is_float_binary()
                || matches!(built.opcode(), Opcode::FCmp | Opcode::Call))
        {
            built.set_fast_math(self.fast_math);
        }
        value
    }

    /// Names `value` if it is an instruction without a name, and returns it.
    pub(crate) fn named(&self, name: &str, value: Value<'ir>) -> Value<'ir> {
        let mut length = 0;
        unsafe { LLVMGetValueName2(value.raw(), &mut length) };
        if length == 0 && value.as_instruction().is_some() {
            value.set_name(name);
        }
        value
    }

    /// Inserts an unnamed copy of `instruction`.
    pub(crate) fn copy(&self, instruction: Instruction<'ir>) -> Instruction<'ir> {
        assert!(!instruction.is_erased());
        self.insert(unsafe { LLVMInstructionClone(instruction.raw()) })
    }

    /// Inserts an instruction that does what a constant expression does.
    pub(crate) fn expression_as_instruction(&self, expression: Value<'ir>) -> Instruction<'ir> {
        assert!(expression.is_a(LLVMIsAConstantExpr));
        self.insert(unsafe { lowerdeck_expression_as_instruction(expression.raw()) })
    }

    /// The C API's builder always folds constants, so `build` gets `operand` behind a `freeze`.
    fn unfolded(
        &self,
        operand: Value<'ir>,
        build: impl FnOnce(Value<'ir>) -> Value<'ir>,
    ) -> Instruction<'ir> {
        let frozen = self.freeze(operand);
        let built = Instruction(build(frozen.value()));
        frozen.replace_and_erase(operand);
        built
    }

    /// Inserts an instruction that has no parent yet.
    fn insert(&self, instruction: LLVMValueRef) -> Instruction<'ir> {
        Instruction(self.build(|raw| {
            unsafe { LLVMInsertIntoBuilder(raw, instruction) };
            instruction
        }))
    }
}

impl<'ir> Deref for Builder<'_, 'ir> {
    type Target = Module<'ir>;

    fn deref(&self) -> &Self::Target {
        self.module
    }
}

const UNNAMED: *const c_char = c"".as_ptr();
