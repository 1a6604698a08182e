//! `dxil-remove-unused-globals`: the validator refuses a variable that nothing uses.
//!
//! Lowering leaves such variables behind: the names of resources, the variables that held handles,
//! and with them the constructors that set those up, which now do nothing:
//!
//! ```text
//! @llvm.global_ctors = appending global [1 x {..}] [{ i32 65535, ptr @init, ptr null }]
//! define internal void @init() { ret void }
//! ```

use rustc_hash::FxHashSet;

use crate::dxil::model::resources::Resources;
use crate::dxil::model::target::{CONSTRUCTORS, Stage, Target};
use crate::ir::{Function, Global, Linkage, Module, Opcode, Value};
use crate::pipeline::diagnostic::Report;

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    let resources = match Resources::from_records(module) {
        Ok(resources) => resources,
        Err(problem) => return report.error(problem),
    };
    let placeholders: FxHashSet<_> = resources
        .bindings()
        .iter()
        .filter_map(|it| it.variable)
        .collect();
    let is_library = Target::of(module).is_ok_and(|it| it.stage == Stage::Library);
    let (lists, variables): (Vec<_>, Vec<_>) = module
        .variables()
        .into_iter()
        .partition(|it| it.name() == CONSTRUCTORS);
    // An entry point calls the constructors itself, so only a library's exports need the list.
    for list in lists {
        remove_constructors(list, |it| !is_library || does_nothing(it));
    }
    for variable in variables {
        let is_exported = is_library && variable.is_exported();
        if !is_exported && !placeholders.contains(&variable) && variable.is_dead() {
            variable.replace_and_erase(variable.ty().poison());
        }
    }
    module.erase_unused_declarations();
}

/// Removes the list, if `is_needless` holds for all its constructors, and those that only it names.
fn remove_constructors<'ir>(list: Global<'ir>, is_needless: impl Fn(Function<'ir>) -> bool) {
    let entries = list.initializer().into_iter().flat_map(Value::operands);
    let constructors: Vec<_> = entries
        .flat_map(Value::operands)
        .filter_map(Value::as_function)
        .collect();
    if !constructors.iter().copied().all(is_needless) {
        return;
    }
    list.erase();
    for constructor in constructors {
        let is_unused = !constructor.is_erased() && constructor.is_dead();
        if is_unused && constructor.linkage() != Linkage::External {
            constructor.replace_and_erase(constructor.ty().poison());
        }
    }
}

fn does_nothing(function: Function<'_>) -> bool {
    let instructions = function.instructions();
    !function.is_declaration() && instructions.iter().all(|it| it.opcode() == Opcode::Ret)
}
