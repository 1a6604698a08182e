//! What each stage asks of its entry point.

use std::ops::BitOr;

use super::root_signature;
use crate::dxil::model::entry_point::EntryPoint;
use crate::dxil::model::shader_flags::{Flags, spread_to_callers};
use crate::dxil::model::shader_info::ShaderInfo;
use crate::dxil::model::target::Stage;
use crate::pipeline::diagnostic::{DiagnosticKind, Problem, Report};

#[derive(Debug, thiserror::Error)]
enum BadEntry {
    #[error("{0} shaders are not supported")]
    Stage(Stage),
    #[error("a {0} shader must be in a library [Sm.Name]")]
    NeedsLibrary(Stage),
    #[error("an entry point takes no arguments and returns nothing [Flow.FunctionCall]")]
    Signature,
    #[error(
        "a compute shader must state its size, as in \"hlsl.numthreads\"=\"8,8,1\" [Sm.ThreadGroupChannelRange]"
    )]
    NoThreads,
    #[error("only a compute shader has a size of group or of wave [Sm.WaveSizeOnComputeOrNode]")]
    NeedlessSize,
    #[error(
        "a {0} shader has no thread group, so it can have no groupshared memory, and no barrier \
         but one for the whole device [Sm.TGSMUnsupported, Instr.BarrierModeForNonCS]"
    )]
    NoGroup(Stage),
    #[error(
        "derivatives in a compute shader need shader model 6.6 [Sm.IncompatibleDerivInComputeShaderModel]"
    )]
    DerivativesTooEarly,
    #[error(
        "derivatives in a compute shader need validator version 1.8 in !dx.valver [Sm.IncompatibleStage]"
    )]
    OldValidator,
    #[error(
        "derivatives need a thread group of whole quads: x,1,1 with x a multiple of 4, or x and y \
         both even [Sm.IncompatibleThreadGroupDim]"
    )]
    NoQuads,
}

impl Problem for BadEntry {
    const KIND: DiagnosticKind = DiagnosticKind::Validation;

    fn help(&self) -> Option<String> {
        let supported = "compute shaders and libraries are, as are vertex, pixel, raygeneration \
                         and intersection shaders that have no inputs or outputs";
        matches!(self, Self::Stage(_)).then(|| supported.into())
    }
}

pub(super) fn check(info: &ShaderInfo<'_>, report: &mut Report) {
    let mut flags = info.function_flags.clone();
    spread_to_callers(&mut flags, Flags::bitor);
    for entry in &info.entry_points {
        for problem in problems(entry, flags[&entry.function], info) {
            report.error_in(entry.function, problem);
        }
        root_signature::check(entry, info, report);
    }
}

fn problems(entry: &EntryPoint<'_>, flags: Flags, info: &ShaderInfo<'_>) -> Vec<BadEntry> {
    use Stage::*;
    let EntryPoint {
        function,
        stage,
        threads,
        ..
    } = *entry;
    match stage {
        Compute | Vertex | Pixel => {}
        RayGeneration | Intersection if info.is_library() => {}
        RayGeneration | Intersection => return vec![BadEntry::NeedsLibrary(stage)],
        _ => return vec![BadEntry::Stage(stage)],
    }
    let is_compute = stage == Compute;
    let takes_derivatives = is_compute && flags.contains(Flags::DERIVATIVES);
    let has_quads = threads.is_none_or(|size| match size {
        [x, 1, 1] => x % 4 == 0,
        [x, y, _] => x % 2 == 0 && y % 2 == 0,
    });
    let passes_values = !function.return_type().is_void() || function.parameters().next().is_some();
    let rules = [
        (is_compute && threads.is_none(), BadEntry::NoThreads),
        (
            !is_compute && (threads.is_some() || entry.wave_size.is_some()),
            BadEntry::NeedlessSize,
        ),
        (passes_values, BadEntry::Signature),
        (
            !is_compute && flags.contains(Flags::THREAD_GROUP),
            BadEntry::NoGroup(stage),
        ),
        (
            takes_derivatives && !info.target.at_least(6),
            BadEntry::DerivativesTooEarly,
        ),
        (
            takes_derivatives
                && info.target.at_least(6)
                && info.validator.major == 1
                && info.validator.minor < 8,
            BadEntry::OldValidator,
        ),
        (takes_derivatives && !has_quads, BadEntry::NoQuads),
    ];
    rules
        .into_iter()
        .filter(|rule| rule.0)
        .map(|rule| rule.1)
        .collect()
}
