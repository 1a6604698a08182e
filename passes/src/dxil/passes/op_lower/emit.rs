//! Building calls to ops, each checked against its row of the table.

use std::cell::RefCell;
use std::ops::Deref;

use rustc_hash::FxHashMap;

use super::problem::CannotLower;
use super::stages::Stages;
use crate::dxil::model::metadata::PRECISE;
use crate::dxil::model::ops::{Cause, Memory, Op, Scalar, Shape, Unavailable};
use crate::dxil::model::target::Target;
use crate::ir::{AttributePlace, Builder, Call, Function, Module, Type, Value};

/// What lowering knows about the whole module.
pub(super) struct Emitter<'m, 'ir> {
    pub module: &'m Module<'ir>,
    target: Target,
    stages: Stages<'ir>,
    /// The kind of `!dx.precise`.
    precise: u32,
    /// By opcode and overload, the ops that have passed the checks which need no call.
    declared: RefCell<FxHashMap<(u32, Type<'ir>), Declared<'ir>>>,
    /// The `%dx.types.Handle` that stands for each handle of a `target(...)` type.
    handles: RefCell<FxHashMap<Value<'ir>, Value<'ir>>>,
}

#[derive(Clone, Copy)]
struct Declared<'ir> {
    function: Function<'ir>,
    opcode: Value<'ir>,
}

impl<'m, 'ir> Emitter<'m, 'ir> {
    pub(super) fn new(module: &'m Module<'ir>, target: Target) -> Self {
        Self {
            module,
            target,
            stages: Stages::of(module, target),
            precise: module.metadata_kind(PRECISE),
            declared: RefCell::default(),
            handles: RefCell::default(),
        }
    }

    pub(super) fn at(&self, call: Call<'ir>) -> Site<'_, 'ir> {
        Site {
            builder: self.module.before(call.instruction()),
            emitter: self,
            call,
        }
    }

    fn declared(&self, op: &'static Op, overload: Type<'ir>) -> Result<Declared<'ir>, CannotLower> {
        let key = (op.code, overload);
        if let Some(&found) = self.declared.borrow().get(&key) {
            return Ok(found);
        }
        let scalar = Scalar::of(overload).filter(|it| op.overloads.contains(it));
        let refuse = |cause| Unavailable { op, cause };
        op.check_model(self.target, scalar).map_err(refuse)?;
        if scalar.is_none() && !op.overloads.is_empty() {
            let (found, is_vector) = (overload.to_string(), overload.is_vector());
            return Err(refuse(Cause::Overload { found, is_vector }).into());
        }
        let signature = op.class.ty(self.module, scalar)?;
        let declared = Declared {
            function: declare(self.module, op, &op.function_name(scalar), signature)?,
            opcode: self.module.i32(op.code),
        };
        self.declared.borrow_mut().insert(key, declared);
        Ok(declared)
    }
}

/// A call that is being lowered, and a builder that inserts before it.
pub(crate) struct Site<'m, 'ir> {
    builder: Builder<'m, 'ir>,
    emitter: &'m Emitter<'m, 'ir>,
    pub call: Call<'ir>,
}

impl<'m, 'ir> Deref for Site<'m, 'ir> {
    type Target = Builder<'m, 'ir>;

    fn deref(&self) -> &Self::Target {
        &self.builder
    }
}

impl<'ir> Site<'_, 'ir> {
    pub(super) fn target(&self) -> Target {
        self.emitter.target
    }

    /// Calls `op`, and names the result after the intrinsic's. An op without overloads ignores
    /// `overload`.
    pub(super) fn emit(
        &self,
        op: &'static Op,
        overload: Type<'ir>,
        operands: &[Value<'ir>],
    ) -> Result<Value<'ir>, CannotLower> {
        self.emit_suffixed("", op, overload, operands)
    }

    /// As [`Site::emit`], with `suffix` after the name.
    pub(super) fn emit_suffixed(
        &self,
        suffix: &str,
        op: &'static Op,
        overload: Type<'ir>,
        operands: &[Value<'ir>],
    ) -> Result<Value<'ir>, CannotLower> {
        let declared = self.emitter.declared(op, overload)?;
        self.check(op, declared.function, operands)
            .map_err(|cause| Unavailable { op, cause })?;
        let new = self
            .builder
            .call(declared.function, &[&[declared.opcode], operands].concat());
        // Sharing the declaration's group keeps the numbers `#0`, `#1` that LLVM's tests spell out.
        if matches!(op.memory, Memory::None | Memory::Read) {
            new.repeat_callee_attributes();
        }
        if let Some(mark) = self.call.metadata(self.emitter.precise) {
            new.set_metadata(self.emitter.precise, Some(mark));
        }
        let name = self.call.name();
        if !name.is_empty() && op.class.result != Shape::Void {
            new.set_name(&(name + suffix));
        }
        Ok(new.value())
    }

    fn check(
        &self,
        op: &Op,
        function: Function<'ir>,
        operands: &[Value<'ir>],
    ) -> Result<(), Cause> {
        for (operand, parameter) in operands.iter().zip(function.parameters().skip(1)) {
            if operand.ty() != parameter.ty() {
                let (found, wanted) = (operand.ty().to_string(), parameter.ty().to_string());
                return Err(Cause::Operand { found, wanted });
            }
        }
        let stages = self.emitter.stages.running(self.call.function());
        stages.iter().try_for_each(|&stage| op.check_stage(stage))
    }

    /// Notes that `lowered` stands for the handle that the call returns.
    pub(super) fn define_handle(&self, lowered: Value<'ir>) {
        self.emitter
            .handles
            .borrow_mut()
            .insert(self.call.value(), lowered);
    }

    /// The `%dx.types.Handle` that stands for `handle`.
    pub(super) fn handle(&self, handle: Value<'ir>) -> Result<Value<'ir>, CannotLower> {
        let cast = handle
            .as_call()
            .filter(|call| call.is_intrinsic(CAST_HANDLE));
        let source = cast.map_or(handle, |cast| cast.operand(0));
        match self.emitter.handles.borrow().get(&source) {
            Some(&lowered) => Ok(lowered),
            None if source.ty() == Shape::Handle.ty(self, None)? => Ok(source),
            None => Err(CannotLower::UnknownHandle),
        }
    }
}

pub(super) const CAST_HANDLE: &str = "llvm.dx.resource.casthandle";

/// Declares a function of `op`.
pub(super) fn declare<'ir>(
    module: &Module<'ir>,
    op: &Op,
    name: &str,
    signature: Type<'ir>,
) -> Result<Function<'ir>, CannotLower> {
    let function = module.function_or_add(name, signature);
    // LLVM renames a new function if a variable has its name.
    if function.value_type() != signature || !function.is_declaration() || function.name() != name {
        return Err(CannotLower::Clash(format!("@{name}")));
    }
    let memory = match op.memory {
        Memory::None => Some(module.memory_attribute(false)),
        Memory::Read => Some(module.memory_attribute(true)),
        Memory::Any => None,
        Memory::Barrier => Some(module.attribute("noduplicate", 0)),
    };
    for attribute in memory.into_iter().chain([module.attribute("nounwind", 0)]) {
        function.add_attribute(AttributePlace::Function, attribute);
    }
    Ok(function)
}
