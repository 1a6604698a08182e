//! `dxil-verify`: checks that a module is legal DXIL, and changes nothing.

mod code;
mod types;

use rustc_hash::FxHashSet;

use super::prepare::KnownAttributes;
use super::translate_metadata::{FLAGS_TAG, STAGE_TAG, THREADS_TAG, is_known_name};
use crate::dxil::model::calls::check_calls;
use crate::dxil::model::shader_flags::Flags;
use crate::dxil::model::target::{Stage, Target};
use crate::dxil::rewrite::variables::SHARED;
use crate::ir::{Function, Metadata, Module, Value};
use crate::pipeline::diagnostic::{Problem, Report};
use crate::transform::CallGraph;
use types::{BadType, Types};

#[derive(Debug, thiserror::Error)]
enum Illegal {
    #[error("DXIL has no metadata !{0}")]
    UnknownMetadata(String),
    #[error("DXIL needs !{0}")]
    MissingMetadata(&'static str),
    #[error("!{0} disagrees with the triple")]
    Disagrees(&'static str),
    #[error("!dx.entryPoints must name exactly one function, which is defined")]
    Entries,
    #[error("an entry point takes no arguments and returns nothing")]
    EntrySignature,
    #[error("a compute shader must state its size, as in \"hlsl.numthreads\"=\"8,8,1\"")]
    NoThreads,
    #[error("the shader flags and the code disagree about {0}")]
    Flags(String),
    #[error("{0} is declared but not called")]
    UnusedDeclaration(String),
    #[error("DXIL does not have one of the function's attributes")]
    Attribute,
    #[error("variable {0} is in address space {1}, and DXIL has variables only in 0 and 3")]
    AddressSpace(String, u32),
    #[error("variable {0} is not defined")]
    Undefined(String),
    #[error("{1}, in {0}")]
    Type(String, BadType),
}

impl Problem for Illegal {
    fn help(&self) -> Option<String> {
        matches!(self, Self::AddressSpace(_, 2))
            .then(|| "the members of a cbuffer must be listed in !hlsl.cbs".into())
    }
}

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    let target = match Target::of(module) {
        Ok(target) => target,
        Err(problem) => return report.error(problem),
    };
    let mut types = Types::default();
    check_variables(module, target, &mut types, report);
    check_functions(module, target, &mut types, report);
    check_calls(&CallGraph::of(module, module.definitions()), target, report);
    code::check(module, target, &mut types, report);
    check_versions(module, target, report);
    check_entries(module, target, report);
}

fn check_variables<'ir>(
    module: &Module<'ir>,
    target: Target,
    types: &mut Types<'ir>,
    report: &mut Report,
) {
    let children = |node: Metadata<'ir>| node.operands().into_iter().flatten();
    let records = module
        .named_metadata("dx.resources")
        .into_iter()
        .flat_map(children)
        .flat_map(children);
    let placeholders: FxHashSet<_> = records
        .filter_map(|it| field(it, 1)?.as_constant())
        .collect();
    let is_library = target.stage == Stage::Library;
    for variable in module.variables() {
        let name = variable.name();
        if placeholders.contains(&variable.value()) || is_library && name == "llvm.global_ctors" {
            continue;
        }
        let problem = match (
            variable.ty().address_space(),
            types.in_memory(variable.value_type()),
        ) {
            (Some(space), _) if space != 0 && space != SHARED => Illegal::AddressSpace(name, space),
            (_, Err(problem)) => Illegal::Type(format!("variable {name}"), problem),
            (Some(0), _) if variable.is_declaration() && !is_library => Illegal::Undefined(name),
            _ => continue,
        };
        report.error(problem);
    }
}

fn check_functions<'ir>(
    module: &Module<'ir>,
    target: Target,
    types: &mut Types<'ir>,
    report: &mut Report,
) {
    let known = KnownAttributes::of(module);
    for function in module.functions() {
        if function.is_declaration() && !function.is_used() {
            report.error(Illegal::UnusedDeclaration(function.name()));
        }
        if !function
            .all_attributes()
            .all(|(_, attribute)| known.contains(attribute))
        {
            report.error_in(function, Illegal::Attribute);
        }
        let passed = function
            .parameters()
            .map(Value::ty)
            .chain([function.return_type()]);
        let mut passed = passed.filter(|ty| !(target.stage == Stage::Library && ty.is_vector()));
        if !function.is_declaration()
            && let Err(problem) = passed.try_for_each(|ty| types.of_value(ty))
        {
            report.error_in(function, Illegal::Type("its signature".into(), problem));
        }
    }
}

fn field(node: Metadata<'_>, index: usize) -> Option<Metadata<'_>> {
    *node.operands().get(index)?
}

fn check_versions(module: &Module<'_>, target: Target, report: &mut Report) {
    for name in module.named_metadata_names() {
        if !is_known_name(&name) {
            report.error(Illegal::UnknownMetadata(name));
        }
    }
    let stated = [
        (
            "dx.shaderModel",
            Some(target.stage.profile()),
            target.shader_model,
        ),
        ("dx.version", None, target.dxil_version),
    ];
    for (name, profile, version) in stated {
        let [node] = module.named_metadata(name)[..] else {
            report.error(Illegal::MissingMetadata(name));
            continue;
        };
        let numbers = node
            .operands()
            .into_iter()
            .flatten()
            .filter_map(Metadata::as_u32);
        let text = field(node, 0).and_then(Metadata::as_str);
        if text.as_deref() != profile || !numbers.eq([version.major, version.minor]) {
            report.error(Illegal::Disagrees(name));
        }
    }
}

fn check_entries(module: &Module<'_>, target: Target, report: &mut Report) {
    let entries = module.named_metadata("dx.entryPoints");
    let Some(&first) = entries.first() else {
        return report.error(Illegal::MissingMetadata("dx.entryPoints"));
    };
    let stated = property(first, FLAGS_TAG).and_then(|bits| bits.as_constant()?.as_u64());
    let wrong = Flags::from_bits_retain(stated.unwrap_or(0)) ^ Flags::of_code(module);
    for (name, _) in (wrong & Flags::VISIBLE_IN_FINAL_CODE).iter_names() {
        report.error(Illegal::Flags(name.to_lowercase().replace('_', " ")));
    }
    // A library's first entry is for the library itself.
    let shaders = &entries[usize::from(target.stage == Stage::Library)..];
    for &entry in shaders {
        match entry_function(entry).filter(|_| target.stage == Stage::Library || shaders.len() == 1)
        {
            None => return report.error(Illegal::Entries),
            Some(function) => check_entry(entry, function, target, report),
        }
    }
}

fn entry_function(entry: Metadata<'_>) -> Option<Function<'_>> {
    field(entry, 0)?
        .as_constant()?
        .as_function()
        .filter(|it| !it.is_declaration())
}

fn check_entry(entry: Metadata<'_>, function: Function<'_>, target: Target, report: &mut Report) {
    let stage = property(entry, STAGE_TAG)
        .and_then(Metadata::as_u32)
        .unwrap_or(target.stage as u32);
    if stage == Stage::Compute as u32 && property(entry, THREADS_TAG).is_none() {
        report.error_in(function, Illegal::NoThreads);
    }
    // Only the stages of ray tracing have parameters.
    let traces_rays = (Stage::RayGeneration as u32..=Stage::Callable as u32).contains(&stage);
    if !function.return_type().is_void() || !traces_rays && function.parameters().next().is_some() {
        report.error_in(function, Illegal::EntrySignature);
    }
}

fn property(entry: Metadata<'_>, tag: u32) -> Option<Metadata<'_>> {
    let properties = field(entry, 4)?.operands();
    properties
        .chunks_exact(2)
        .find(|pair| pair[0].and_then(Metadata::as_u32) == Some(tag))?[1]
}
