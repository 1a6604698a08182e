//! How `float` arithmetic treats denormal numbers.

use crate::dxil::model::attributes::DENORMAL_MODE;
use crate::dxil::model::target::Target;
use crate::ir::{AttributePlace, Function, Module};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem};

#[derive(Debug, thiserror::Error)]
pub(super) enum BadMode {
    #[error("DXIL has no denormal mode \"{0}\"")]
    Unknown(String),
    #[error("a denormal mode needs shader model 6.2")]
    TooEarly,
}

impl Problem for BadMode {
    const KIND: DiagnosticKind = DiagnosticKind::Target;

    fn help(&self) -> Option<String> {
        matches!(self, Self::Unknown(_))
            .then(|| "inputs and results must both be ieee, preserve-sign or dynamic".into())
    }
}

/// Gives `function` DXIL's attribute for the mode that it states in LLVM's. Without either, the
/// GPU may keep denormals or flush them.
pub(super) fn translate<'ir>(module: &Module<'ir>, function: Function<'ir>) -> Result<(), BadMode> {
    let names = ["denormal-fp-math-f32", "denormal-fp-math"];
    let stated = names
        .into_iter()
        .find_map(|name| function.string_attribute(name));
    let Some(stated) = stated.filter(|_| !function.is_declaration()) else {
        return Ok(());
    };
    let mode = match stated.split_once(',').unwrap_or((&stated, &stated)) {
        ("dynamic", "dynamic") => return Ok(()),
        ("ieee", "ieee") => "preserve",
        ("preserve-sign", "preserve-sign") => "ftz",
        _ => return Err(BadMode::Unknown(stated.into())),
    };
    if Target::of(module).is_ok_and(|target| !target.at_least(2)) {
        return Err(BadMode::TooEarly);
    }
    function.add_attribute(
        AttributePlace::Function,
        module.string_attribute(DENORMAL_MODE, mode),
    );
    Ok(())
}
