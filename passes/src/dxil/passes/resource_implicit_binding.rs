//! `dxil-resource-implicit-binding`: gives each resource without a register the first free one.
//!
//! If `u0` and `u2` are taken, one UAV from `handlefromimplicitbinding` gets `u1`, and an array of two
//! gets `u3`. Resources are served in the order of their ids, which is that of their declarations.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::dxil::model::resources::{
    Binding, Class, FROM_BINDING, FROM_IMPLICIT_BINDING, Resources, UNBOUNDED,
};
use crate::ir::{Call, Module};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem, Report};

#[derive(Debug, thiserror::Error)]
#[error("resource cannot be allocated")]
struct NoRoom {
    space: u32,
}

impl Problem for NoRoom {
    const KIND: DiagnosticKind = DiagnosticKind::Resource;

    fn help(&self) -> Option<String> {
        let space = self.space;
        Some(format!(
            "space {space} has no free range that is long enough; bind it in another space"
        ))
    }
}

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    let mut requests = Vec::new();
    for call in module.intrinsic_calls(FROM_IMPLICIT_BINDING) {
        match Binding::read(call, module.layout()) {
            Ok(binding) => requests.push((binding, call)),
            Err(problem) => report.error_at(*call, problem),
        }
    }
    if requests.is_empty() {
        return;
    }
    let mut spaces: FxHashMap<(Class, u32), Registers> = FxHashMap::default();
    for binding in Resources::of(module, report).bindings() {
        let space = spaces.entry((binding.ty.class, binding.space)).or_default();
        space.reserve(binding.lower, binding.upper());
    }
    let resource = |it: &Binding<'_>| (it.lower, it.ty.class, it.space, it.size);
    requests.sort_by_key(|(binding, _)| resource(binding));
    for calls in requests.chunk_by(|(a, _), (b, _)| resource(a) == resource(b)) {
        let ((_, class, space, size), first) = (resource(&calls[0].0), calls[0].1);
        match spaces.entry((class, space)).or_default().allocate(size) {
            Some(register) => calls
                .iter()
                .for_each(|&(_, call)| bind(module, call, register)),
            None => report.error_at(*first, NoRoom { space }),
        }
    }
    module.erase_unused_intrinsics(|name| name == FROM_IMPLICIT_BINDING);
}

fn bind<'ir>(module: &Module<'ir>, call: Call<'ir>, register: u32) {
    let mut args: Vec<_> = call.all_args().collect();
    (args[0], args[1]) = (args[1], module.i32(register));
    let handle = module
        .before(*call)
        .call_intrinsic(FROM_BINDING, &[call.ty()], &args);
    call.replace_keeping_name(handle);
}

/// The free ranges of one class of register in one space, each as first and last.
struct Registers(BTreeMap<u32, u32>);

impl Default for Registers {
    fn default() -> Self {
        Self(BTreeMap::from([(0, u32::MAX)]))
    }
}

impl Registers {
    fn reserve(&mut self, lower: u32, upper: u32) {
        while let Some((&first, &last)) = self.0.range(..=upper).next_back()
            && last >= lower
        {
            self.0.remove(&first);
            if first < lower {
                self.0.insert(first, lower - 1);
            }
            if upper < last {
                self.0.insert(upper + 1, last);
            }
        }
    }

    fn allocate(&mut self, size: u32) -> Option<u32> {
        let upper = |first: u32| match size {
            UNBOUNDED => Some(u32::MAX),
            _ => first.checked_add(size - 1),
        };
        let (first, upper) = self.0.iter().find_map(|(&first, &last)| {
            Some((first, upper(first).filter(|&upper| upper <= last)?))
        })?;
        self.reserve(first, upper);
        Some(first)
    }
}
