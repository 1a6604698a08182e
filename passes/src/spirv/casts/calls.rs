//! Pointers that are passed to functions.
//!
//! SPIR-V can pass only a whole variable, to a parameter of that variable's type. A function
//! whose callers all do so keeps its parameters, as objects of those types. Any other is inlined.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{AttributePlace, Function, Module, Type, Value};
use crate::pipeline::diagnostic::Report;
use crate::spirv::model::is_entry_point;
use crate::transform::variables::Variable;
use crate::transform::{CallGraph, inline};

#[derive(Default)]
pub(super) struct ParameterTypes<'ir> {
    types: FxHashMap<Value<'ir>, Type<'ir>>,
    /// The functions that cannot be called as they are.
    untyped: FxHashSet<Function<'ir>>,
}

impl<'ir> ParameterTypes<'ir> {
    pub(super) fn of(module: &Module<'ir>) -> Self {
        let mut this = Self::default();
        let graph = CallGraph::of(module, module.definitions());
        let callers_first = graph.callees_first.into_iter().rev();
        for function in callers_first.filter(|&it| passes_pointers(it)) {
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
                _ => _ = this.untyped.insert(function),
            }
        }
        this
    }

    /// The type of a global, of an alloca, or of what a parameter points at.
    pub(super) fn object_type(&self, base: Value<'ir>) -> Option<Type<'ir>> {
        let variable = Variable::at(base).map(|it| it.ty);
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
            (access.pointer()? == parameter).then(|| access.accessed_type())
        });
    indexed.map(|gep| gep.source).or_else(|| sole(accessed))
}

/// The type that all of `types` are.
fn sole<'ir>(mut types: impl Iterator<Item = Option<Type<'ir>>>) -> Option<Type<'ir>> {
    types.all_equal_value().ok()?
}

pub(super) fn inline_untyped(module: &Module<'_>, report: &mut Report) {
    let untyped = ParameterTypes::of(module).untyped;
    // Clang leaves the helpers that it has inlined, hidden, and `llc` breaks on many of them.
    let is_shader = module.definitions().any(is_entry_point);
    let is_root = |it: &Function<'_>| {
        !is_shader
            || !it.is_hidden()
            || is_entry_point(*it)
            || it.live_users().any(|it| it.is_constant())
    };
    let live = CallGraph::of(module, module.definitions().filter(is_root));
    let graph = CallGraph::of(module, module.definitions());
    let must_go = |it| untyped.contains(&it) || !live.reaches(it);
    inline(module, &graph, must_go, report);
}
