//! Building instructions. As in LLVM, operations on constants fold.

use std::cell::Cell;
use std::ffi::c_char;
use std::ops::Deref;
use std::ptr;

use llvm_sys::core::*;
use llvm_sys::debuginfo::LLVMInstructionGetDebugLoc;
use llvm_sys::prelude::{LLVMBuilderRef, LLVMMetadataRef, LLVMValueRef};

use super::ffi::gaps::{
    lowerdeck_build_extract_path, lowerdeck_expression_as_instruction, lowerdeck_is_valid_cast,
};
use super::ffi::raw_parts;
use super::{
    Block, Call, FastMath, FloatPredicate, Function, Instruction, IntPredicate, Module, Opcode,
    Type, Value,
};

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

    /// An arithmetic or bitwise operation, such as [`Opcode::Add`].
    #[track_caller]
    pub fn binary(&self, opcode: Opcode, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
        assert!(opcode.is_binary() && opcode.is_float_binary() != left.ty().scalar().is_int());
        assert_eq!(left.ty(), right.ty());
        self.build(|raw| unsafe {
            LLVMBuildBinOp(raw, opcode.into(), left.raw(), right.raw(), UNNAMED)
        })
    }

    /// A cast to the value's own type returns the value.
    #[track_caller]
    pub fn cast(&self, opcode: Opcode, value: Value<'ir>, to: Type<'ir>) -> Value<'ir> {
        if value.ty() == to {
            return value;
        }
        let is_valid =
            unsafe { lowerdeck_is_valid_cast(opcode.into(), value.ty().raw(), to.raw()) };
        assert!(is_valid, "{opcode:?} cannot make {to} of {value}");
        self.build(|raw| unsafe {
            LLVMBuildCast(raw, opcode.into(), value.raw(), to.raw(), UNNAMED)
        })
    }

    /// Truncates or extends an integer, as its width and `to`'s demand.
    #[track_caller]
    pub(crate) fn resize(&self, value: Value<'ir>, to: Type<'ir>, signed: bool) -> Value<'ir> {
        assert!(
            to.scalar().is_int()
                && value.ty().scalar().is_int()
                && value.ty().lanes() == to.lanes()
        );
        if value.ty() == to {
            return value;
        }
        self.build(|raw| unsafe {
            LLVMBuildIntCast2(raw, value.raw(), to.raw(), signed.into(), UNNAMED)
        })
    }

    /// Compares integers or pointers.
    #[track_caller]
    pub fn icmp(&self, predicate: IntPredicate, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
        assert!(left.ty().scalar().is_int() || left.ty().scalar().is_pointer());
        assert_eq!(left.ty(), right.ty());
        self.build(|raw| unsafe {
            LLVMBuildICmp(raw, predicate.into(), left.raw(), right.raw(), UNNAMED)
        })
    }

    /// Compares floating-point values.
    #[track_caller]
    pub fn fcmp(
        &self,
        predicate: FloatPredicate,
        left: Value<'ir>,
        right: Value<'ir>,
    ) -> Value<'ir> {
        assert!(left.ty().scalar().is_float());
        assert_eq!(left.ty(), right.ty());
        self.build(|raw| unsafe {
            LLVMBuildFCmp(raw, predicate.into(), left.raw(), right.raw(), UNNAMED)
        })
    }

    /// Chooses `then` where `condition` is true.
    #[track_caller]
    pub fn select(
        &self,
        condition: Value<'ir>,
        then: Value<'ir>,
        otherwise: Value<'ir>,
    ) -> Value<'ir> {
        assert!([self.int(1), then.ty().with_scalar(self.int(1))].contains(&condition.ty()));
        assert_eq!(then.ty(), otherwise.ty());
        self.build(|raw| unsafe {
            LLVMBuildSelect(raw, condition.raw(), then.raw(), otherwise.raw(), UNNAMED)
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

    /// Inserts an instruction that does what a constant expression does.
    pub(crate) fn expression_as_instruction(&self, expression: Value<'ir>) -> Instruction<'ir> {
        assert!(expression.is_a(LLVMIsAConstantExpr));
        self.insert(unsafe { lowerdeck_expression_as_instruction(expression.raw()) })
    }

    #[track_caller]
    pub(crate) fn fneg(&self, value: Value<'ir>) -> Value<'ir> {
        assert!(value.ty().scalar().is_float());
        self.build(|raw| unsafe { LLVMBuildFNeg(raw, value.raw(), UNNAMED) })
    }

    pub(crate) fn freeze(&self, value: Value<'ir>) -> Instruction<'ir> {
        Instruction(self.build(|raw| unsafe { LLVMBuildFreeze(raw, value.raw(), UNNAMED) }))
    }
}

/// Vectors and aggregates.
impl<'ir> Builder<'_, 'ir> {
    /// One lane of a vector.
    #[track_caller]
    pub fn extract_element(&self, vector: Value<'ir>, lane: Value<'ir>) -> Value<'ir> {
        assert!(vector.ty().is_vector() && lane.ty().is_int());
        self.build(|raw| unsafe { LLVMBuildExtractElement(raw, vector.raw(), lane.raw(), UNNAMED) })
    }

    /// `vector` with `element` in one lane.
    #[track_caller]
    pub fn insert_element(
        &self,
        vector: Value<'ir>,
        element: Value<'ir>,
        lane: Value<'ir>,
    ) -> Value<'ir> {
        assert!(vector.ty().is_vector() && vector.ty().scalar() == element.ty());
        assert!(lane.ty().is_int());
        self.build(|raw| unsafe {
            LLVMBuildInsertElement(raw, vector.raw(), element.raw(), lane.raw(), UNNAMED)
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
        assert!(
            lanes
                .iter()
                .all(|&lane| Some(lane / 2) < first.ty().lanes())
        );
        let lanes: Vec<_> = lanes.iter().map(|&lane| self.i32(lane)).collect();
        let mask = self
            .int(32)
            .vector(lanes.len() as u32)
            .const_aggregate(&lanes);
        self.build(|raw| unsafe {
            LLVMBuildShuffleVector(raw, first.raw(), second.raw(), mask.raw(), UNNAMED)
        })
    }

    /// One member of a struct or an array.
    #[track_caller]
    pub fn extract_value(&self, aggregate: Value<'ir>, index: u32) -> Value<'ir> {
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
        self.build(|raw| unsafe {
            lowerdeck_build_extract_path(raw, aggregate.raw(), path.as_ptr(), path.len())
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
        self.build(|raw| unsafe {
            LLVMBuildInsertValue(raw, aggregate.raw(), member.raw(), index, UNNAMED)
        })
    }
}

/// Memory.
impl<'ir> Builder<'_, 'ir> {
    #[track_caller]
    pub(crate) fn alloca(&self, ty: Type<'ir>) -> Instruction<'ir> {
        assert!(ty.is_sized());
        Instruction(self.build(|raw| unsafe { LLVMBuildAlloca(raw, ty.raw(), UNNAMED) }))
    }

    /// Loads a `ty`.
    #[track_caller]
    pub fn load(&self, ty: Type<'ir>, pointer: Value<'ir>) -> Instruction<'ir> {
        assert!(ty.is_sized() && pointer.ty().is_pointer());
        Instruction(
            self.build(|raw| unsafe { LLVMBuildLoad2(raw, ty.raw(), pointer.raw(), UNNAMED) }),
        )
    }

    /// Stores `value`.
    #[track_caller]
    pub fn store(&self, value: Value<'ir>, pointer: Value<'ir>) -> Instruction<'ir> {
        assert!(value.ty().is_sized() && pointer.ty().is_pointer());
        Instruction(self.build(|raw| unsafe { LLVMBuildStore(raw, value.raw(), pointer.raw()) }))
    }

    /// A GEP, which folds to a constant when its base and indices are constants.
    #[track_caller]
    pub(crate) fn gep(
        &self,
        source: Type<'ir>,
        base: Value<'ir>,
        indices: &[Value<'ir>],
        inbounds: bool,
    ) -> Value<'ir> {
        let member =
            |ty: Type<'ir>, index: &Value<'ir>| ty.member(index.as_u64().unwrap_or(u64::MAX));
        assert!(source.is_sized() && base.ty().scalar().is_pointer());
        assert!(indices.iter().all(|it| it.ty().scalar().is_int()));
        assert!(indices.iter().skip(1).try_fold(source, member).is_some());
        let (indices, count) = raw_parts(indices);
        let build = if inbounds {
            LLVMBuildInBoundsGEP2
        } else {
            LLVMBuildGEP2
        };
        self.build(|raw| unsafe { build(raw, source.raw(), base.raw(), indices, count, UNNAMED) })
    }

    /// A bitcast of `pointer` to its own type, which the builder would otherwise leave out.
    pub(crate) fn pointer_bitcast(&self, pointer: Value<'ir>) -> Value<'ir> {
        assert!(pointer.ty().is_pointer());
        let stand_in = pointer.ty().vector(1).poison();
        let cast = self.unfolded(stand_in, |vector| self.bitcast(vector, pointer.ty()));
        unsafe { LLVMSetOperand(cast.raw(), 0, pointer.raw()) };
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
    pub(crate) fn move_to_end(&self, block: Block<'ir>) {
        self.place.set(InsertionPoint::End(block));
    }

    /// Calls `function`; see [`Module::declare`].
    #[track_caller]
    pub fn call(&self, function: Function<'ir>, args: &[Value<'ir>]) -> Call<'ir> {
        let types = args.iter().map(|arg| arg.ty());
        assert!(
            types.eq(function.parameters().map(Value::ty)),
            "wrong arguments for {function:?}"
        );
        let (signature, (args, count)) = (function.value_type().raw(), raw_parts(args));
        Call(Instruction(self.build(|raw| unsafe {
            LLVMBuildCall2(raw, signature, function.raw(), args, count, UNNAMED)
        })))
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

    /// Calls an intrinsic that came after LLVM 22, which accepts it if it is declared.
    pub(crate) fn call_newer_intrinsic(
        &self,
        name: &str,
        overloads: &[Type<'ir>],
        result: Type<'ir>,
        args: &[Value<'ir>],
    ) -> Call<'ir> {
        let signature = result.function(&Vec::from_iter(args.iter().map(|arg| arg.ty())));
        let name = name.to_owned() + &self.overload_suffix(overloads);
        let known = self
            .function(&name)
            .filter(|it| it.value_type() == signature);
        self.call(
            known.unwrap_or_else(|| self.add_function(&name, signature)),
            args,
        )
    }

    /// Inserts an unnamed copy of `instruction`.
    pub(crate) fn copy(&self, instruction: Instruction<'ir>) -> Instruction<'ir> {
        assert!(!instruction.is_erased());
        self.insert(unsafe { LLVMInstructionClone(instruction.raw()) })
    }

    pub(crate) fn phi(&self, ty: Type<'ir>) -> Instruction<'ir> {
        Instruction(self.build(|raw| unsafe {
            // Debug records belong to the instruction below them, and a phi may have none.
            if let InsertionPoint::Before(next) = self.place.get() {
                LLVMPositionBuilderBeforeInstrAndDbgRecords(raw, next.raw());
                LLVMSetCurrentDebugLocation2(raw, self.debug_location);
            }
            LLVMBuildPhi(raw, ty.raw(), UNNAMED)
        }))
    }

    pub(crate) fn ret(&self, result: Option<Value<'ir>>) {
        self.build(|raw| unsafe { LLVMBuildRet(raw, result.map_or(ptr::null_mut(), Value::raw)) });
    }

    pub(crate) fn branch(&self, to: Block<'ir>) {
        self.build(|raw| unsafe { LLVMBuildBr(raw, to.raw()) });
    }

    #[track_caller]
    pub(crate) fn branch_if(&self, condition: Value<'ir>, then: Block<'ir>, otherwise: Block<'ir>) {
        assert_eq!(condition.ty(), self.int(1));
        self.build(|raw| unsafe {
            LLVMBuildCondBr(raw, condition.raw(), then.raw(), otherwise.raw())
        });
    }
}
