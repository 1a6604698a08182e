//! Giving global and local variables other types.
//!
//! A pass [`collect`]s the objects that it cares about and chooses a type for each. A [`Rebuild`]
//! then makes the new objects, and points every access at their scalars.

mod fit;
mod rebuild;
mod scalars;

use rustc_hash::FxHashMap;

use super::pointers::remove_pointer_choices;
use crate::dxil::model::resources::as_creator;
use crate::ir::{Attribute, AttributePlace, Function, Instruction, Module, Type, Value};
use crate::memory::{Offset, Resolver};
use crate::pipeline::diagnostic::Report;
use crate::transform::types::check_complexity;
use crate::transform::variables::Variable;
pub(crate) use fit::fitted;
pub(crate) use rebuild::Rebuild;

/// A global variable, an alloca or what a parameter points at, and how it is used.
pub(crate) struct Object<'ir> {
    pub base: Value<'ir>,
    pub ty: Type<'ir>,
    /// Its loads, stores and atomics, from top to bottom.
    pub accesses: Vec<(Instruction<'ir>, Offset<'ir>)>,
    /// Whether its address has any other use, which pins its layout.
    pub escapes: bool,
    /// The pointers into it, and the markers of its lifetime.
    derived: Vec<Instruction<'ir>>,
}

impl<'ir> Object<'ir> {
    fn variable(&self) -> Variable<'ir> {
        Variable {
            base: self.base,
            ty: self.ty,
        }
    }
}

/// The objects whose type is `wanted`. They hold values that no one may replace until the
/// [`Rebuild`] has finished.
pub(crate) fn collect<'ir>(
    module: &Module<'ir>,
    report: &mut Report,
    wanted: impl Fn(Type<'ir>) -> bool,
) -> Vec<Object<'ir>> {
    // The names of resources are no memory.
    let is_name = |base: Value<'_>| base.users().into_iter().any(|it| as_creator(it).is_some());
    let find = || {
        let mut found = Variable::all(module);
        let parameters = module.definitions().flat_map(Function::parameters);
        found.extend(parameters.filter_map(|it| Variable::behind(it, module.int(8))));
        found.retain(|it| it.ty.has_fixed_size() && wanted(it.ty) && !is_name(it.base));
        found
    };
    if find().is_empty() {
        return Vec::new();
    }
    for function in module.functions() {
        remove_pointer_choices(module, function, report);
    }
    let mut objects = Vec::new();
    for Variable { base, ty } in find() {
        match check_complexity(ty) {
            Ok(()) => objects.push(Object {
                base,
                ty,
                accesses: Vec::new(),
                escapes: is_in_constant(base),
                derived: Vec::new(),
            }),
            Err(problem) => report.error(problem),
        }
    }
    find_uses(module, &mut objects);
    objects
}

/// Passes the types in `sret` and `byval` through `change`, which must keep their layout, so that
/// callers and callees still agree with the variables that are passed.
pub(crate) fn retype_parameters<'ir>(
    module: &Module<'ir>,
    change: impl Fn(Type<'ir>) -> Type<'ir>,
) {
    let retyped = |(place, attribute): (AttributePlace, Attribute<'ir>)| {
        let old = attribute
            .as_type()
            .filter(|&it| it.has_fixed_size() && check_complexity(it).is_ok())?;
        Some((place, attribute.with_type(change(old))))
    };
    let functions = module.functions().into_iter();
    for function in functions.filter(|it| it.intrinsic_name().is_none()) {
        for (place, attribute) in function.all_attributes().filter_map(retyped) {
            function.add_attribute(place, attribute);
        }
        for call in function.calls() {
            call.all_attributes()
                .filter_map(retyped)
                .for_each(|(place, it)| call.add_attribute(place, it));
        }
    }
}

/// Whether the address of `base` is in a constant that is more than a pointer into it.
fn is_in_constant(base: Value<'_>) -> bool {
    let mut pending = vec![base];
    while let Some(pointer) = pending.pop() {
        for user in pointer.users().into_iter().filter(|it| it.is_constant()) {
            if !(user.ty().is_pointer() && user.operation().is_some()) {
                return true;
            }
            pending.push(user);
        }
    }
    false
}

fn find_uses<'ir>(module: &Module<'ir>, objects: &mut [Object<'ir>]) {
    let numbers: FxHashMap<_, usize> = objects.iter().map(|it| it.base).zip(0..).collect();
    let mut resolver = Resolver::new(module);
    let mut locate = |pointer: Value<'ir>| {
        let address = resolver.resolve_if_pointer(pointer)?;
        Some((*numbers.get(&address.base)?, address.offset))
    };
    for user in module.instructions() {
        if let Some((number, _)) = locate(user.value()) {
            let object = &mut objects[number];
            object
                .derived
                .extend((user.value() != object.base).then_some(user));
            continue;
        }
        for (index, operand) in user.indexed_operands() {
            let Some((number, offset)) = locate(operand) else {
                continue;
            };
            let object = &mut objects[number];
            if user.pointer_index() == Some(index) {
                object.accesses.push((user, offset));
            } else if user.marks_lifetime() {
                object.derived.push(user);
            } else {
                object.escapes = true;
            }
        }
    }
    resolver.keep_sums();
}
