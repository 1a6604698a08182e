//! The types that pointers would have in LLVM 3.7, where `ptr` is `float*` or `[4 x i32]*`.
//!
//! A variable or an alloca points to its type, and a GEP to the member that it reaches. Only two
//! kinds of pointer have to be typed by how they are used: a parameter, and the `bitcast` with
//! which `dxil-prepare` marks a change of type.

use rustc_hash::FxHashMap;

use crate::ir::{AttributePlace, Function, Instruction, Module, Opcode, Type, Value};

pub(crate) struct Pointees<'ir> {
    parameters: FxHashMap<Value<'ir>, Type<'ir>>,
    /// What a pointer points to when nothing says.
    byte: Type<'ir>,
}

impl<'ir> Pointees<'ir> {
    pub(crate) fn new(module: &Module<'ir>) -> Self {
        let mut pointees = Self {
            parameters: FxHashMap::default(),
            byte: module.int(8),
        };
        let pointers = module.functions().into_iter().flat_map(|function| {
            let parameters = (0..).zip(function.parameters());
            let pointers = parameters.filter(|(_, it)| it.ty().is_pointer());
            pointers.map(move |(index, parameter)| (function, index, parameter))
        });
        let mut unused = Vec::new();
        for (function, index, parameter) in pointers {
            match stated_type(function, index).or_else(|| used_type(module, parameter)) {
                Some(ty) => _ = pointees.parameters.insert(parameter, ty),
                None => unused.push((function, index, parameter)),
            }
        }
        // A function of another module takes what its first caller passes.
        for (function, index, parameter) in unused {
            if let Some(call) = function.calls().last() {
                let mut argument = call.operand(index);
                while let Some(cast) = argument.as_op(Opcode::BitCast) {
                    argument = cast.operand(0);
                }
                pointees.parameters.insert(parameter, pointees.of(argument));
            }
        }
        pointees
    }

    pub(crate) fn of(&self, pointer: Value<'ir>) -> Type<'ir> {
        self.known(pointer).unwrap_or(self.byte)
    }

    /// The type of a value, or for a pointer, the type behind it.
    pub(crate) fn seen_type(&self, value: Value<'ir>) -> Type<'ir> {
        match value.ty().is_pointer() {
            true => self.of(value),
            false => value.ty(),
        }
    }

    /// `None` for a pointer that DXIL cannot have, such as one that was loaded.
    pub(crate) fn known(&self, pointer: Value<'ir>) -> Option<Type<'ir>> {
        match pointer.operation() {
            Some(Opcode::Gep) => pointer.as_gep().and_then(|gep| {
                let mut steps = gep.indices.iter().skip(1);
                steps.try_fold(gep.source, |ty, index| {
                    ty.member(index.as_u64().unwrap_or(0))
                })
            }),
            Some(Opcode::Alloca) => pointer.as_instruction().map(Instruction::allocated_type),
            Some(Opcode::BitCast) => pointer.users().into_iter().find_map(|user| {
                let user = user.as_instruction()?;
                let mut demands = self.demands(user);
                demands
                    .find(|it| user.operand(it.0) == pointer)
                    .map(|it| it.1)
            }),
            _ => match pointer.as_variable() {
                Some(variable) => Some(variable.value_type()),
                None => pointer
                    .is_argument()
                    .then(|| *self.parameters.get(&pointer).unwrap_or(&self.byte)),
            },
        }
    }

    /// The operands of `instruction` that must point to a certain type, each with that type.
    pub(crate) fn demands(
        &self,
        instruction: Instruction<'ir>,
    ) -> impl Iterator<Item = (u32, Type<'ir>)> {
        let callee = instruction.as_call().and_then(|call| call.callee());
        let callee =
            callee.filter(|it| !self.parameters.is_empty() && it.intrinsic_name().is_none());
        let parameters = (0..).zip(callee.into_iter().flat_map(Function::parameters));
        let passed = parameters.filter_map(|(index, it)| Some((index, *self.parameters.get(&it)?)));
        own_demand(instruction).into_iter().chain(passed)
    }
}

/// The pointer that an access or a GEP takes, and the type that it sees there.
fn own_demand(instruction: Instruction<'_>) -> Option<(u32, Type<'_>)> {
    match instruction.pointer_index() {
        Some(index) => Some((index, instruction.accessed_type())),
        None => Some((0, instruction.as_gep()?.source)),
    }
}

/// The type in `sret` or `byval`.
fn stated_type(function: Function<'_>, index: u32) -> Option<Type<'_>> {
    let attributes = function.attributes(AttributePlace::Parameter(index));
    attributes.into_iter().find_map(|it| it.as_type())
}

/// The largest type that a GEP sees behind `parameter`, or else the largest that is accessed or
/// passed on.
fn used_type<'ir>(module: &Module<'ir>, parameter: Value<'ir>) -> Option<Type<'ir>> {
    let uses = parameter.users().into_iter().filter_map(|user| {
        let user = user.as_instruction()?;
        let passed = || {
            let index = user.as_call()?.all_args().position(|it| it == parameter)? as u32;
            Some((index, stated_type(user.as_call()?.callee()?, index)?))
        };
        let (index, ty) = own_demand(user).or_else(passed)?;
        (user.operand(index) == parameter && ty.has_fixed_size()).then_some((user, ty))
    });
    let rank = |&(user, ty): &(Instruction<'ir>, _)| {
        (
            user.opcode() == Opcode::Gep,
            module.layout().alloc_size(ty),
            Type::is_aggregate(ty),
        )
    };
    uses.max_by_key(rank).map(|(_, ty)| ty)
}
