//! `!dx.entryPoints`, and the root signatures of the entry points.

use crate::dxil::model::entry_point::EntryPoint;
use crate::dxil::model::metadata::{ENTRY_POINTS, ROOT_SIGNATURE, entry_tag, numbers, tagged};
use crate::dxil::model::shader_info::ShaderInfo;
use crate::dxil::model::target::Stage;
use crate::ir::{Function, Metadata, Module};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem, Report};

/// LLVM's tests match the messages that start with a capital.
#[derive(Debug, thiserror::Error)]
enum CannotDescribe {
    #[error("Non-library shader: One and only one entry expected")]
    Several,
    #[error(
        "Shader stage '{}' for entry '{name}' different from specified target profile '{wanted}'",
        found.profile()
    )]
    Stage {
        name: String,
        found: Stage,
        wanted: Stage,
    },
    #[error("the signatures of stage inputs and outputs, in !{SIGNATURES}, are not supported")]
    Signatures,
}

impl Problem for CannotDescribe {
    const KIND: DiagnosticKind = DiagnosticKind::Target;

    fn help(&self) -> Option<String> {
        matches!(self, Self::Several)
            .then(|| "for several entry points, end the triple in -library".into())
    }
}

/// Where newer front ends list each entry point with its inputs and outputs.
const SIGNATURES: &str = "dx.semantic.signatures";

pub(super) fn refuse_signatures(module: &Module<'_>, report: &mut Report) {
    let mut lists = module
        .named_metadata(SIGNATURES)
        .into_iter()
        .flat_map(Metadata::operands)
        .flatten();
    if lists.any(|list| !list.operands().is_empty()) {
        report.error(CannotDescribe::Signatures);
    }
}

type Properties<'ir> = Vec<(u32, Metadata<'ir>)>;

pub(super) fn write<'ir>(
    module: &Module<'ir>,
    info: &ShaderInfo<'ir>,
    resources: Option<Metadata<'ir>>,
    report: &mut Report,
) {
    let add = |function: Option<Function<'ir>>, properties: Properties<'ir>| {
        let entry = module.metadata_node([
            function.map(|function| Metadata::constant(function.value())),
            Some(module.metadata_string(&function.map(|it| it.name()).unwrap_or_default())),
            None,
            resources,
            tagged(module, &properties),
        ]);
        module.add_named_metadata(ENTRY_POINTS, entry);
    };
    let mut shared = Properties::from_iter(info.flags.as_property(module));
    if info.is_library() {
        add(None, std::mem::take(&mut shared));
    } else {
        check_profile(info, report);
    }
    for entry in &info.entry_points {
        let mut own = properties(module, info, entry);
        match entry
            .root_signature
            .as_ref()
            .map(|it| it.to_metadata(module))
        {
            Some(node) if info.is_library() => own.push((entry_tag::ROOT_SIGNATURE, node)),
            Some(node) => module.add_named_metadata(ROOT_SIGNATURE, node),
            None => {}
        }
        add(Some(entry.function), [shared.clone(), own].concat());
    }
}

fn check_profile(info: &ShaderInfo<'_>, report: &mut Report) {
    if let Some(second) = info.entry_points.get(1) {
        report.error_in(second.function, CannotDescribe::Several);
    }
    let wanted = info.target.stage;
    for entry in info.entry_points.iter().filter(|it| it.stage != wanted) {
        let (name, found) = (entry.function.name(), entry.stage);
        report.error_in(
            entry.function,
            CannotDescribe::Stage {
                name,
                found,
                wanted,
            },
        );
    }
}

fn properties<'ir>(
    module: &Module<'ir>,
    info: &ShaderInfo<'ir>,
    entry: &EntryPoint<'ir>,
) -> Properties<'ir> {
    let stage = Metadata::constant(module.i32(entry.stage as u32));
    let mut properties =
        Properties::from_iter(info.is_library().then_some((entry_tag::STAGE, stage)));
    let threads = entry.threads.map(|it| numbers(module, &it));
    properties.extend(threads.map(|it| (entry_tag::THREADS, it)));
    properties.extend(entry.wave_size.map(|it| match info.target.at_least(8) {
        true => (
            entry_tag::WAVE_RANGE,
            numbers(module, &[it.min, it.max, it.preferred]),
        ),
        false => (entry_tag::WAVE_SIZE, numbers(module, &[it.min])),
    }));
    properties
}
