//! Reading `!dx.rootsignatures`, as Clang writes it.
//!
//! ```text
//! !dx.rootsignatures = !{!0}
//! !0 = !{ptr @main, !{!1}, i32 2}                      ; function, items, version
//! !1 = !{!"RootUAV", i32 0, i32 5, i32 0, i32 2}       ; visibility, register, space, flags
//! ```

use rustc_hash::FxHashMap;

use super::{Body, Parameter, Range, RootSignature};
use crate::dxil::model::resources::Class;
use crate::ir::{Function, Metadata, Module};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem, Report};

#[derive(Debug, thiserror::Error)]
enum Malformed {
    /// LLVM's test matches these words.
    #[error(
        "Invalid format for Root Signature Definition. Pairs of function, root signature expected."
    )]
    Definition,
    #[error("item {0} of the root signature is of no known kind, or has the wrong operands")]
    Item(usize),
    #[error("the function has two root signatures")]
    Twice,
}

impl Problem for Malformed {
    const KIND: DiagnosticKind = DiagnosticKind::RootSignature;

    fn help(&self) -> Option<String> {
        matches!(self, Self::Definition)
            .then(|| "each node of !dx.rootsignatures is {function, items, version}".into())
    }
}

/// The root signature of each function that has one.
pub(crate) fn root_signatures<'ir>(
    module: &Module<'ir>,
    report: &mut Report,
) -> FxHashMap<Function<'ir>, RootSignature> {
    let mut signatures = FxHashMap::default();
    for node in module.named_metadata("dx.rootsignatures") {
        let definition = match node.operands()[..] {
            [function, Some(items), Some(version)] if items.is_node() => {
                version.as_u32().map(|version| (function, items, version))
            }
            _ => None,
        };
        let Some((function, items, version)) = definition else {
            report.error(Malformed::Definition);
            continue;
        };
        // A function that was removed leaves its node behind.
        let Some(function) = function.and_then(|it| it.as_constant()?.as_function()) else {
            continue;
        };
        match read(items, version).map(|it| signatures.insert(function, it)) {
            Ok(None) => {}
            Ok(Some(_)) => report.error_in(function, Malformed::Twice),
            Err(problem) => report.error_in(function, problem),
        }
    }
    signatures
}

fn read(items: Metadata<'_>, version: u32) -> Result<RootSignature, Malformed> {
    let mut signature = RootSignature {
        version,
        ..RootSignature::default()
    };
    for (index, item) in items.operands().into_iter().enumerate() {
        item.and_then(|it| add_item(&mut signature, it))
            .ok_or(Malformed::Item(index))?;
    }
    Ok(signature)
}

fn add_item(signature: &mut RootSignature, item: Metadata<'_>) -> Option<()> {
    let operands = item.operands();
    let (kind, fields) = operands.split_first()?;
    let (visibility, body) = match &*(*kind)?.as_str()? {
        "RootFlags" => return words(fields).map(|[flags]| signature.flags = flags),
        "StaticSampler" => {
            // Clang adds a word of flags, which only version 1.2 has room for.
            let (fields, flags) = fields.split_at_checked(13)?;
            (flags.is_empty() || words(flags) == Some([0]) || signature.version > 2)
                .then_some(())?;
            return words(fields).map(|sampler| signature.samplers.push(sampler));
        }
        "DescriptorTable" => {
            let (visibility, ranges) = fields.split_first()?;
            let ranges = ranges.iter().map(|&it| range(it?)).collect::<Option<_>>()?;
            ((*visibility)?.as_u32()?, Body::Table(ranges))
        }
        "RootConstants" => {
            let [visibility, register, space, words] = words(fields)?;
            (
                visibility,
                Body::Constants {
                    register,
                    space,
                    words,
                },
            )
        }
        kind => {
            let class = class(kind.strip_prefix("Root")?).filter(|&it| it != Class::Sampler)?;
            let [visibility, register, space, flags] = words(fields)?;
            (
                visibility,
                Body::Descriptor {
                    class,
                    register,
                    space,
                    flags,
                },
            )
        }
    };
    signature.parameters.push(Parameter { visibility, body });
    Some(())
}

fn range(node: Metadata<'_>) -> Option<Range> {
    let operands = node.operands();
    let (kind, fields) = operands.split_first()?;
    let [count, register, space, offset, flags] = words(fields)?;
    Some(Range {
        class: class(&(*kind)?.as_str()?)?,
        count,
        register,
        space,
        flags,
        offset,
    })
}

fn class(name: &str) -> Option<Class> {
    let index = ["SRV", "UAV", "CBV", "Sampler"]
        .iter()
        .position(|&it| it == name)?;
    Some(Class::ALL[index])
}

/// Exactly `N` operands, each an `i32` or a `float`.
fn words<const N: usize>(operands: &[Option<Metadata<'_>>]) -> Option<[u32; N]> {
    let word = |operand: &Option<Metadata<'_>>| {
        let constant = (*operand)?
            .as_constant()
            .filter(|it| it.ty().bits() == Some(32))?;
        Some(constant.as_bits()? as u32)
    };
    operands
        .iter()
        .map(word)
        .collect::<Option<Vec<_>>>()?
        .try_into()
        .ok()
}
