//! Building instructions. As in LLVM, operations on constants fold.

use std::ffi::c_char;
use std::ops::Deref;

use llvm_sys::core::*;
use llvm_sys::debuginfo::LLVMInstructionGetDebugLoc;
use llvm_sys::prelude::{LLVMBuilderRef, LLVMValueRef};

use super::ffi::gaps::{lowerdeck_build_extract_path, lowerdeck_expression_as_instruction};
use super::ffi::raw_parts;
use super::{
    Block, Call, FloatPredicate, Function, Instruction, IntPredicate, Module, Opcode, Type, Value,
};

/// Inserts instructions at one place, and has the module's methods for types and constants.
///
/// Results are unnamed; [`Builder::named`] names one.
pub(crate) struct Builder<'m, 'ir> {
    pub(super) raw: LLVMBuilderRef,
    module: &'m Module<'ir>,
}

impl<'ir> Module<'ir> {
    /// A builder that inserts before `instruction` and takes over its debug location.
    /// `instruction` must not be erased while the builder still inserts there.
    pub(crate) fn before(&self, instruction: Instruction<'ir>) -> Builder<'_, 'ir> {
        let builder = self.folder();
        builder.move_before(instruction);
        unsafe {
            LLVMSetCurrentDebugLocation2(builder.raw, LLVMInstructionGetDebugLoc(instruction.raw()))
        };
        builder
    }

    /// A builder that inserts below the phis of `block`.
    pub(crate) fn after_phis(&self, block: Block<'ir>) -> Builder<'_, 'ir> {
        self.before(block.first_non_phi().unwrap_or(block.terminator()))
    }

    /// A builder that inserts at the top of a defined function.
    pub(crate) fn at_start(&self, function: Function<'ir>) -> Builder<'_, 'ir> {
        self.after_phis(function.blocks().next().expect("the function is defined"))
    }

    /// A builder with no place, for operations on constants.
    pub(crate) fn folder(&self) -> Builder<'_, 'ir> {
        Builder {
            raw: unsafe { LLVMCreateBuilderInContext(self.context()) },
            module: self,
        }
    }
}

impl Drop for Builder<'_, '_> {
    fn drop(&mut self) {
        unsafe { LLVMDisposeBuilder(self.raw) }
    }
}

impl<'ir> Deref for Builder<'_, 'ir> {
    type Target = Module<'ir>;

    fn deref(&self) -> &Self::Target {
        self.module
    }
}

macro_rules! binary_operations {
    ($($method:ident = $opcode:ident),* $(,)?) => {$(
        #[track_caller]
        pub(crate) fn $method(&self, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
            self.binary(Opcode::$opcode, left, right)
        }
    )*};
}

macro_rules! casts {
    ($($method:ident = $opcode:ident),* $(,)?) => {$(
        pub(crate) fn $method(&self, value: Value<'ir>, to: Type<'ir>) -> Value<'ir> {
            self.cast(Opcode::$opcode, value, to)
        }
    )*};
}

const UNNAMED: *const c_char = c"".as_ptr();

/// Arithmetic, comparisons and casts.
impl<'ir> Builder<'_, 'ir> {
    /// Names `value` if it is an instruction without a name, and returns it.
    pub(crate) fn named(&self, name: &str, value: Value<'ir>) -> Value<'ir> {
        let mut length = 0;
        unsafe { LLVMGetValueName2(value.raw(), &mut length) };
        if length == 0 && value.as_instruction().is_some() {
            value.set_name(name);
        }
        value
    }

    binary_operations! {
        add = Add, sub = Sub, mul = Mul, udiv = UDiv, urem = URem, shl = Shl, lshr = LShr,
        ashr = AShr, and = And, or = Or, xor = Xor, fadd = FAdd, fsub = FSub, fmul = FMul,
        fdiv = FDiv,
    }

    casts! { trunc = Trunc, zext = ZExt, sext = SExt, bitcast = BitCast }

    #[track_caller]
    pub(crate) fn binary(&self, opcode: Opcode, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
        assert_eq!(left.ty(), right.ty());
        Value::new(unsafe {
            LLVMBuildBinOp(self.raw, opcode.into(), left.raw(), right.raw(), UNNAMED)
        })
    }

    /// A cast to the value's own type returns the value.
    pub(crate) fn cast(&self, opcode: Opcode, value: Value<'ir>, to: Type<'ir>) -> Value<'ir> {
        Value::new(unsafe {
            LLVMBuildCast(self.raw, opcode.into(), value.raw(), to.raw(), UNNAMED)
        })
    }

    /// Truncates or extends an integer, as its width and `to`'s demand.
    pub(crate) fn resize(&self, value: Value<'ir>, to: Type<'ir>, signed: bool) -> Value<'ir> {
        Value::new(unsafe {
            LLVMBuildIntCast2(self.raw, value.raw(), to.raw(), signed.into(), UNNAMED)
        })
    }

    #[track_caller]
    pub(crate) fn icmp(
        &self,
        predicate: IntPredicate,
        left: Value<'ir>,
        right: Value<'ir>,
    ) -> Value<'ir> {
        assert_eq!(left.ty(), right.ty());
        Value::new(unsafe {
            LLVMBuildICmp(self.raw, predicate.into(), left.raw(), right.raw(), UNNAMED)
        })
    }

    #[track_caller]
    pub(crate) fn fcmp(
        &self,
        predicate: FloatPredicate,
        left: Value<'ir>,
        right: Value<'ir>,
    ) -> Value<'ir> {
        assert_eq!(left.ty(), right.ty());
        Value::new(unsafe {
            LLVMBuildFCmp(self.raw, predicate.into(), left.raw(), right.raw(), UNNAMED)
        })
    }

    #[track_caller]
    pub(crate) fn select(
        &self,
        condition: Value<'ir>,
        then: Value<'ir>,
        otherwise: Value<'ir>,
    ) -> Value<'ir> {
        assert_eq!(then.ty(), otherwise.ty());
        Value::new(unsafe {
            LLVMBuildSelect(
                self.raw,
                condition.raw(),
                then.raw(),
                otherwise.raw(),
                UNNAMED,
            )
        })
    }

    /// A select that stays an instruction, even if all its operands are constants.
    pub(crate) fn select_instruction(
        &self,
        condition: Value<'ir>,
        then: Value<'ir>,
        otherwise: Value<'ir>,
    ) -> Instruction<'ir> {
        self.unfolded(condition, |condition| {
            self.select(condition, then, otherwise)
        })
    }

    /// The C API's builder always folds, so `build` gets a disguise in place of `operand`.
    fn unfolded(
        &self,
        operand: Value<'ir>,
        build: impl FnOnce(Value<'ir>) -> Value<'ir>,
    ) -> Instruction<'ir> {
        let disguise = self.freeze(operand);
        let built = Instruction(build(disguise.value()));
        disguise.replace_and_erase(operand);
        built
    }

    /// Inserts an instruction that does what a constant expression does.
    pub(crate) fn expression_as_instruction(&self, expression: Value<'ir>) -> Instruction<'ir> {
        assert!(expression.is_a(LLVMIsAConstantExpr));
        let instruction = built(unsafe { lowerdeck_expression_as_instruction(expression.raw()) });
        unsafe { LLVMInsertIntoBuilder(self.raw, instruction.raw()) };
        instruction
    }

    #[track_caller]
    pub(crate) fn fneg(&self, value: Value<'ir>) -> Value<'ir> {
        assert!(value.ty().scalar().is_float());
        Value::new(unsafe { LLVMBuildFNeg(self.raw, value.raw(), UNNAMED) })
    }

    pub(crate) fn freeze(&self, value: Value<'ir>) -> Instruction<'ir> {
        built(unsafe { LLVMBuildFreeze(self.raw, value.raw(), UNNAMED) })
    }
}

/// Vectors and aggregates.
impl<'ir> Builder<'_, 'ir> {
    #[track_caller]
    pub(crate) fn extract_element(&self, vector: Value<'ir>, lane: Value<'ir>) -> Value<'ir> {
        assert!(vector.ty().is_vector());
        Value::new(unsafe { LLVMBuildExtractElement(self.raw, vector.raw(), lane.raw(), UNNAMED) })
    }

    #[track_caller]
    pub(crate) fn insert_element(
        &self,
        vector: Value<'ir>,
        element: Value<'ir>,
        lane: Value<'ir>,
    ) -> Value<'ir> {
        assert!(vector.ty().is_vector() && vector.ty().scalar() == element.ty());
        Value::new(unsafe {
            LLVMBuildInsertElement(self.raw, vector.raw(), element.raw(), lane.raw(), UNNAMED)
        })
    }

    /// An `extractelement` with the `i64` index that LLVM's own passes use.
    #[track_caller]
    pub(crate) fn lane(&self, vector: Value<'ir>, index: u32) -> Value<'ir> {
        self.extract_element(vector, self.int(64).const_int(index.into()))
    }

    /// A vector, an array or a struct of these members, inserted one by one.
    #[track_caller]
    pub(crate) fn aggregate(&self, ty: Type<'ir>, members: &[Value<'ir>]) -> Value<'ir> {
        (0u32..)
            .zip(members)
            .fold(ty.poison(), |whole, (index, &member)| {
                if ty.is_vector() {
                    self.insert_element(whole, member, self.int(64).const_int(index.into()))
                } else {
                    self.insert_value(whole, member, index)
                }
            })
    }

    #[track_caller]
    pub(crate) fn shuffle(
        &self,
        first: Value<'ir>,
        second: Value<'ir>,
        lanes: &[u32],
    ) -> Value<'ir> {
        assert!(first.ty().is_vector() && first.ty() == second.ty());
        let lanes: Vec<_> = lanes.iter().map(|&lane| self.i32(lane)).collect();
        let mask = self
            .int(32)
            .vector(lanes.len() as u32)
            .const_aggregate(&lanes);
        Value::new(unsafe {
            LLVMBuildShuffleVector(self.raw, first.raw(), second.raw(), mask.raw(), UNNAMED)
        })
    }

    #[track_caller]
    pub(crate) fn extract_value(&self, aggregate: Value<'ir>, index: u32) -> Value<'ir> {
        self.extract_path(aggregate, &[index])
    }

    /// One `extractvalue` for a member that may be nested.
    #[track_caller]
    pub(crate) fn extract_path(&self, aggregate: Value<'ir>, path: &[u32]) -> Value<'ir> {
        let member = |ty: Type<'ir>, &index: &u32| {
            let exists = ty.is_aggregate() && u64::from(index) < ty.member_count();
            ty.member(index.into()).filter(|_| exists)
        };
        assert!(!path.is_empty() && path.iter().try_fold(aggregate.ty(), member).is_some());
        Value::new(unsafe {
            lowerdeck_build_extract_path(self.raw, aggregate.raw(), path.as_ptr(), path.len())
        })
    }

    /// A lane, an element or a field.
    pub(crate) fn extract_member(&self, whole: Value<'ir>, index: u32) -> Value<'ir> {
        match whole.ty().is_vector() {
            true => self.extract_element(whole, self.i32(index)),
            false => self.extract_value(whole, index),
        }
    }

    #[track_caller]
    pub(crate) fn insert_value(
        &self,
        aggregate: Value<'ir>,
        member: Value<'ir>,
        index: u32,
    ) -> Value<'ir> {
        assert!(
            aggregate.ty().is_aggregate()
                && aggregate.ty().member(index.into()) == Some(member.ty())
        );
        Value::new(unsafe {
            LLVMBuildInsertValue(self.raw, aggregate.raw(), member.raw(), index, UNNAMED)
        })
    }
}

/// Memory.
impl<'ir> Builder<'_, 'ir> {
    pub(crate) fn alloca(&self, ty: Type<'ir>) -> Instruction<'ir> {
        built(unsafe { LLVMBuildAlloca(self.raw, ty.raw(), UNNAMED) })
    }

    pub(crate) fn load(&self, ty: Type<'ir>, pointer: Value<'ir>) -> Instruction<'ir> {
        built(unsafe { LLVMBuildLoad2(self.raw, ty.raw(), pointer.raw(), UNNAMED) })
    }

    pub(crate) fn store(&self, value: Value<'ir>, pointer: Value<'ir>) -> Instruction<'ir> {
        built(unsafe { LLVMBuildStore(self.raw, value.raw(), pointer.raw()) })
    }

    /// A GEP, which folds to a constant when its base and indices are constants.
    pub(crate) fn gep(
        &self,
        source: Type<'ir>,
        base: Value<'ir>,
        indices: &[Value<'ir>],
        inbounds: bool,
    ) -> Value<'ir> {
        let (indices, count) = raw_parts(indices);
        let build = if inbounds {
            LLVMBuildInBoundsGEP2
        } else {
            LLVMBuildGEP2
        };
        Value::new(unsafe { build(self.raw, source.raw(), base.raw(), indices, count, UNNAMED) })
    }

    /// A bitcast of `pointer` to its own type, which the builder would otherwise leave out.
    pub(crate) fn pointer_bitcast(&self, pointer: Value<'ir>) -> Value<'ir> {
        let stand_in = pointer.ty().vector(1).poison();
        let cast = self.unfolded(stand_in, |vector| self.bitcast(vector, pointer.ty()));
        cast.set_operand(0, pointer);
        cast.value()
    }

    /// A GEP that stays an instruction, even on a global with all indices zero.
    pub(crate) fn gep_instruction(
        &self,
        source: Type<'ir>,
        base: Value<'ir>,
        indices: &[Value<'ir>],
        inbounds: bool,
    ) -> Instruction<'ir> {
        self.unfolded(base, |base| self.gep(source, base, indices, inbounds))
    }
}

/// Calls and control flow.
impl<'ir> Builder<'_, 'ir> {
    /// Keeps the debug location.
    pub(crate) fn move_before(&self, instruction: Instruction<'ir>) {
        unsafe { LLVMPositionBuilder(self.raw, instruction.block().raw(), instruction.raw()) }
    }

    /// Keeps the debug location.
    pub(crate) fn move_to_end(&self, block: Block<'ir>) {
        unsafe { LLVMPositionBuilderAtEnd(self.raw, block.raw()) }
    }

    pub(crate) fn call(&self, function: Function<'ir>, args: &[Value<'ir>]) -> Call<'ir> {
        let (signature, (args, count)) = (function.value_type().raw(), raw_parts(args));
        Call(built(unsafe {
            LLVMBuildCall2(self.raw, signature, function.raw(), args, count, UNNAMED)
        }))
    }

    /// Calls an intrinsic; see [`Module::intrinsic`].
    pub(crate) fn call_intrinsic(
        &self,
        name: &'static str,
        overloads: &[Type<'ir>],
        args: &[Value<'ir>],
    ) -> Value<'ir> {
        self.call(self.intrinsic(name, overloads), args).value()
    }

    /// Inserts an unnamed copy of `instruction`.
    pub(crate) fn copy(&self, instruction: Instruction<'ir>) -> Instruction<'ir> {
        assert!(!instruction.is_erased());
        let copy = built(unsafe { LLVMInstructionClone(instruction.raw()) });
        unsafe { LLVMInsertIntoBuilder(self.raw, copy.raw()) };
        copy
    }

    pub(crate) fn phi(&self, ty: Type<'ir>) -> Instruction<'ir> {
        built(unsafe { LLVMBuildPhi(self.raw, ty.raw(), UNNAMED) })
    }

    pub(crate) fn ret(&self, result: Option<Value<'ir>>) {
        unsafe { LLVMBuildRet(self.raw, result.map_or(std::ptr::null_mut(), Value::raw)) };
    }

    pub(crate) fn branch(&self, to: Block<'ir>) {
        unsafe { LLVMBuildBr(self.raw, to.raw()) };
    }

    pub(crate) fn branch_if(&self, condition: Value<'ir>, then: Block<'ir>, otherwise: Block<'ir>) {
        unsafe { LLVMBuildCondBr(self.raw, condition.raw(), then.raw(), otherwise.raw()) };
    }
}

fn built<'ir>(raw: LLVMValueRef) -> Instruction<'ir> {
    Instruction(Value::new(raw))
}
