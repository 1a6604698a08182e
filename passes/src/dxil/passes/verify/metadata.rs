//! Named metadata, shader flags, and the hints on instructions.

use crate::dxil::model::metadata::{
    BRANCH_HINT, KEPT, LOOP_HINT, NON_UNIFORM, PRECISE, SHADER_MODEL, VALIDATOR_VERSION, VERSION,
    WRITTEN, as_numbers, known_attachments,
};
use crate::dxil::model::shader_flags::Flags;
use crate::dxil::model::shader_info::ShaderInfo;
use crate::dxil::model::target::Version;
use crate::ir::{Instruction, Metadata, Module, Opcode};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem, Report, ensure};

const NEWEST_VALIDATOR: u32 = 9;

#[derive(Debug, thiserror::Error)]
pub(super) enum BadMetadata {
    #[error("DXIL has no metadata !{0} [Meta.Known]")]
    Unknown(String),
    #[error("DXIL needs !{0} [Meta.Required]")]
    Missing(&'static str),
    #[error("!{0} disagrees with the triple [Meta.WellFormed]")]
    Disagrees(&'static str),
    #[error("shader model {0} does not go with DXIL version {1} [Sm.DxilVersion]")]
    DxilVersion(Version, Version),
    #[error(
        "!{VALIDATOR_VERSION} must be one version from 1.0 to 1.{NEWEST_VALIDATOR} \
         [Meta.VersionSupported]"
    )]
    Validator,
    #[error("the shader flags and the code disagree about {0} [Meta.FlagsUsage]")]
    Flags(String),
    #[error("DXIL does not have some of the instruction's metadata [Meta.Used]")]
    UnknownAttachment,
    #[error("!{0} is malformed, or has no place on this instruction [Meta.WellFormed]")]
    Attachment(&'static str),
    #[error(
        "an instruction with !{PRECISE} cannot take a 16-bit operand unless 16-bit types are \
         native [Instr.MinPrecisionNotPrecise]"
    )]
    PreciseMinPrecision,
}

impl Problem for BadMetadata {
    const KIND: DiagnosticKind = DiagnosticKind::Validation;
}

pub(super) fn check(module: &Module<'_>, info: &ShaderInfo<'_>, report: &mut Report) {
    for name in module.named_metadata_names() {
        if !KEPT.iter().chain(WRITTEN).any(|&known| known == name) {
            report.error(BadMetadata::Unknown(name));
        }
    }
    let (model, version) = (info.target.shader_model, info.target.dxil_version);
    let stated = [
        (SHADER_MODEL, Some(info.target.stage.profile()), model),
        (VERSION, None, version),
    ];
    for (name, profile, Version { major, minor }) in stated {
        let text = profile.map(|it| Some(module.metadata_string(it)));
        let numbers = [major, minor].map(|it| Some(Metadata::constant(module.i32(it))));
        match module.named_metadata(name)[..] {
            [node] if node == module.metadata_node(text.into_iter().chain(numbers)) => {}
            [] => report.error(BadMetadata::Missing(name)),
            _ => report.error(BadMetadata::Disagrees(name)),
        }
    }
    if version != Version::new(1, model.minor) {
        report.error(BadMetadata::DxilVersion(model, version));
    }
    // Version 0.0 turns validation off.
    let validators = module
        .named_metadata(VALIDATOR_VERSION)
        .into_iter()
        .map(as_numbers);
    if !matches!(
        validators.collect::<Vec<_>>()[..],
        [] | [Some([0, 0] | [1, ..=NEWEST_VALIDATOR])]
    ) {
        report.error(BadMetadata::Validator);
    }
    for (name, _) in ((info.flags ^ info.needed_flags) - Flags::OPTIONS).iter_names() {
        report.error(BadMetadata::Flags(name.to_lowercase().replace('_', " ")));
    }
}

/// Checks the metadata on instructions.
pub(super) struct Attachments {
    known: [u32; 7],
    /// The kinds that have a shape to check.
    hints: [(u32, &'static str); 4],
    is_library: bool,
    is_native: bool,
}

impl Attachments {
    pub(super) fn new(module: &Module<'_>, info: &ShaderInfo<'_>) -> Self {
        Self {
            known: known_attachments(module),
            hints: [BRANCH_HINT, LOOP_HINT, NON_UNIFORM, PRECISE]
                .map(|it| (module.metadata_kind(it), it)),
            is_library: info.is_library(),
            is_native: info.flags.contains(Flags::NATIVE_LOW_PRECISION),
        }
    }

    pub(super) fn check(&self, instruction: Instruction<'_>) -> Result<(), BadMetadata> {
        for kind in instruction.metadata_kinds() {
            ensure(self.known.contains(&kind), BadMetadata::UnknownAttachment)?;
            let hint = self.hints.iter().find(|it| it.0 == kind);
            let Some((&(_, name), node)) = hint.zip(instruction.metadata(kind)) else {
                continue;
            };
            let opcode = instruction.opcode();
            let is_well_formed = match name {
                BRANCH_HINT => is_branch_hint(node, opcode),
                LOOP_HINT => is_loop_hint(node),
                NON_UNIFORM => {
                    self.is_library && opcode == Opcode::Gep && as_numbers(node) == Some([1])
                }
                _ => as_numbers(node) == Some([1]),
            };
            ensure(is_well_formed, BadMetadata::Attachment(name))?;
            if name == PRECISE
                && !self.is_native
                && instruction.operands().any(|it| it.ty().bits() == Some(16))
            {
                return Err(BadMetadata::PreciseMinPrecision);
            }
        }
        Ok(())
    }
}

fn is_branch_hint(node: Metadata<'_>, opcode: Opcode) -> bool {
    const BRANCH: u32 = 1;
    const FLATTEN: u32 = 2;
    const FORCE_CASE: u32 = 5;
    let operands = node.operands();
    let [Some(name), Some(hint)] = operands.strip_prefix(&[Some(node)]).unwrap_or(&operands) else {
        return false;
    };
    let fits = matches!(
        (opcode, hint.as_u32()),
        (Opcode::Br | Opcode::Switch, Some(BRANCH | FLATTEN)) | (Opcode::Switch, Some(FORCE_CASE))
    );
    fits && name.as_str().is_some()
}

fn is_loop_hint(node: Metadata<'_>) -> bool {
    let hint = match node.operands().strip_prefix(&[Some(node)]) {
        Some([]) => return true,
        Some([Some(hint)]) => hint.operands(),
        _ => return false,
    };
    let name = hint
        .first()
        .and_then(|it| (*it)?.as_str())
        .unwrap_or_default();
    match (name.strip_prefix("llvm.loop.unroll."), &hint[..]) {
        (Some("full" | "disable"), [_]) => true,
        (Some("count"), [_, Some(count)]) => count.as_u32().is_some(),
        _ => false,
    }
}
