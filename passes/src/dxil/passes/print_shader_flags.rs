//! `print-dx-shader-flags`: the flags of the module and of each function, as LLVM prints them.
//!
//! ```text
//! ; Combined Shader Flags for Module
//! ; Shader Flags Value: 0x00000004
//! ;
//! ; Note: shader requires additional functionality:
//! ;       Double-precision floating point
//! ```

use std::ops::BitOr;

use crate::dxil::model::shader_flags::{FEATURES, Flags, spread_to_callers};
use crate::dxil::model::shader_info::ShaderInfo;
use crate::ir::Module;
use crate::pipeline::diagnostic::{DiagnosticKind, Problem, Report};

/// The flags that ask for no feature, in LLVM's words.
#[rustfmt::skip]
const OTHERS: &[(Flags, &str)] = &[
    (Flags::OPTIMIZATION_DISABLED, "Disable shader optimizations"),
    (Flags::RAW_AND_STRUCTURED_BUFFERS, "Raw and structured buffers"),
    (Flags::LOW_PRECISION, "Low-precision data types present"),
    (Flags::ALL_RESOURCES_BOUND, "All resources bound for the duration of shader execution"),
    (Flags::NATIVE_LOW_PRECISION, "Enable native low-precision data types"),
    (Flags::RESOURCES_DO_NOT_ALIAS, "Any UAV may not alias any other UAV"),
];

/// LLVM's test matches the first three words.
#[derive(Debug, thiserror::Error)]
#[error(
    "Inconsistent optnone attribute: flag 0 turns optimisation off for all entry points or none"
)]
struct MixedOptimization;

impl Problem for MixedOptimization {
    const KIND: DiagnosticKind = DiagnosticKind::Target;
}

pub(crate) fn print(module: &Module<'_>, report: &mut Report) {
    let Some(mut info) = ShaderInfo::of(module, report) else {
        return;
    };
    let entries = info.entry_points.iter().map(|it| it.function);
    for (before, entry) in entries.clone().zip(entries.skip(1)) {
        if before.has_attribute("optnone") != entry.has_attribute("optnone") {
            return report.error_in(entry, MixedOptimization);
        }
    }

    report.printed += "; Combined Shader Flags for Module\n";
    report.printed += &describe(info.flags);
    report.printed += "; Shader Flags for Module Functions\n";
    let of_module = info.flags - info.function_flags.values().copied().collect();
    spread_to_callers(&mut info.function_flags, Flags::bitor);
    for function in module.definitions() {
        let flags = of_module | (info.function_flags[&function] - Flags::OF_FUNCTIONS_ONLY);
        report.printed += &format!(
            "; Function {} : {:#010x}\n;\n",
            function.name(),
            flags.bits()
        );
    }
}

fn describe(flags: Flags) -> String {
    let value = format!("; Shader Flags Value: {:#010x}\n;\n", flags.bits());
    if flags.is_empty() {
        return value;
    }
    let line = |words: &str| format!(";       {words}\n");
    let features = FEATURES
        .iter()
        .filter(|row| flags.features() >> row.0 & 1 != 0);
    let features: String = features.map(|row| line(row.2)).collect();
    let others: String = OTHERS
        .iter()
        .filter(|row| flags.contains(row.0))
        .map(|row| line(row.1))
        .collect();
    format!(
        "{value}; Note: shader requires additional functionality:\n{features}\
         ; Note: extra DXIL module flags:\n{others};\n"
    )
}
