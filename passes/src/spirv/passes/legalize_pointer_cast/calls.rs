//! Pointers that are passed to functions.
//!
//! SPIR-V can pass only a whole variable, to a parameter of that variable's type. A function
//! whose callers all do so keeps its parameters, as objects of those types. Any other is inlined.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::error::{CastError, MOST_INLINED};
use crate::ir::{AttributePlace, Function, Module, Type, Value};
use crate::memory::{Address, Offset};
use crate::pipeline::diagnostic::Report;

#[derive(Default)]
pub(super) struct ParameterTypes<'ir> {
    types: FxHashMap<Value<'ir>, Type<'ir>>,
    /// The functions that cannot be called as they are, callers first.
    untyped: Vec<Function<'ir>>,
}

impl<'ir> ParameterTypes<'ir> {
    pub(super) fn of(module: &Module<'ir>) -> Self {
        let mut this = Self::default();
        for function in callers_first(module)
            .into_iter()
            .filter(|&it| passes_pointers(it))
        {
            let calls = function.calls();
            let pointers = (0..)
                .zip(function.parameters())
                .filter(|it| it.1.ty().is_pointer());
            if calls.is_empty() {
                let types = pointers
                    .filter_map(|(n, it)| Some((it, copied(function, n).or_else(|| used_as(it))?)));
                this.types.extend(types);
                continue;
            }
            let agreed = pointers.map(|(number, parameter)| {
                let passed = calls
                    .iter()
                    .map(|call| this.object_type(call.operand(number)));
                Some((
                    parameter,
                    sole(passed).filter(|_| copied(function, number).is_none())?,
                ))
            });
            match agreed.collect::<Option<Vec<_>>>() {
                Some(types) if !function.return_type().is_pointer() => this.types.extend(types),
                _ => this.untyped.push(function),
            }
        }
        this
    }

    /// The type of a global, of an alloca, or of what a parameter points at.
    pub(super) fn object_type(&self, base: Value<'ir>) -> Option<Type<'ir>> {
        let offset = Offset::default();
        let variable = Address { base, offset }.in_variable().map(|place| place.ty);
        variable.or_else(|| self.types.get(&base).copied())
    }
}

fn passes_pointers(function: Function<'_>) -> bool {
    function.return_type().is_pointer() || function.parameters().any(|it| it.ty().is_pointer())
}

/// The type of a `byval` parameter.
fn copied(function: Function<'_>, number: u32) -> Option<Type<'_>> {
    let attributes = function.attributes(AttributePlace::Parameter(number));
    attributes.into_iter().find(|it| it.is("byval"))?.as_type()
}

/// The type that `llc` would deduce for a parameter that no call gives an argument.
fn used_as(parameter: Value<'_>) -> Option<Type<'_>> {
    let users = parameter.users();
    let mut geps = users.iter().rev().filter_map(|user| user.as_gep());
    let indexed = geps.find(|gep| gep.indices.len() > 1 && gep.indices[0].is_zero());
    let accessed = users
        .iter()
        .filter(|user| user.as_call().is_none())
        .map(|user| {
            let access = user.as_instruction()?;
            (access.operand(access.pointer_index()?) == parameter).then(|| access.accessed_type())
        });
    indexed.map(|gep| gep.source).or_else(|| sole(accessed))
}

/// The type that all of `types` are.
fn sole<'ir>(mut types: impl Iterator<Item = Option<Type<'ir>>>) -> Option<Type<'ir>> {
    types.all_equal_value().ok()?
}

/// The defined functions, each after all that call it. Recursive ones are left out.
fn callers_first<'ir>(module: &Module<'ir>) -> Vec<Function<'ir>> {
    let mut callees: FxHashMap<_, Vec<_>> = FxHashMap::default();
    let mut waiting = FxHashMap::default();
    for function in module.definitions() {
        let calls = function.calls();
        waiting.insert(function, calls.len());
        calls
            .iter()
            .for_each(|call| callees.entry(call.function()).or_default().push(function));
    }
    let mut order: Vec<_> = module.definitions().filter(|it| waiting[it] == 0).collect();
    let mut next = 0;
    while let Some(caller) = order.get(next) {
        for callee in callees.remove(caller).unwrap_or_default() {
            let calls = waiting.entry(callee).or_default();
            *calls -= 1;
            order.extend((*calls == 0).then_some(callee));
        }
        next += 1;
    }
    order
}

pub(super) fn inline_untyped(module: &Module<'_>, report: &mut Report) {
    let mut doomed = ParameterTypes::of(module).untyped;
    // Clang leaves the helpers that it has inlined, hidden, with parameters of no known type.
    if module
        .definitions()
        .any(|it| it.string_attribute("hlsl.shader").is_some())
    {
        let is_left_over =
            |it: &Function<'_>| it.is_hidden() && !it.is_used() && passes_pointers(*it);
        doomed.splice(0..0, module.definitions().filter(is_left_over));
    }
    let mut added: FxHashMap<_, u64> = FxHashMap::default();
    let mut total = 0;
    for &function in doomed.iter().rev() {
        let size = function.instructions().len() as u64 + added.get(&function).unwrap_or(&0);
        for call in function.calls() {
            *added.entry(call.function()).or_default() += size;
            total += size;
            if total > MOST_INLINED {
                return report.error_at(call.instruction(), CastError::InlinesTooMuch);
            }
        }
    }
    doomed
        .into_iter()
        .rev()
        .for_each(|function| module.inline_afterwards(function));
}
