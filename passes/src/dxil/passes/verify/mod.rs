//! `dxil-verify`: checks that a module is legal DXIL, and changes nothing.
//!
//! LLVM's verifier accepts much that DXIL lacks, such as `fneg`, an `i8` or a vector, and knows
//! nothing of the metadata, which must agree with the code: a shader that adds two `double`s must
//! have the shader flag for doubles.

mod code;
mod types;

use rustc_hash::FxHashSet;

use crate::dxil::model::attributes::KnownAttributes;
use crate::dxil::model::calls::check_calls;
use crate::dxil::model::entry_point::EntryPoint;
use crate::dxil::model::metadata::{KEPT, SHADER_MODEL, VERSION, WRITTEN};
use crate::dxil::model::shader_flags::Flags;
use crate::dxil::model::shader_info::ShaderInfo;
use crate::dxil::model::target::{Stage, Target};
use crate::dxil::rewrite::variables::SHARED;
use crate::ir::{Metadata, Module, Value};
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
    let Some(info) = ShaderInfo::from_dxil(module, report) else {
        return;
    };
    let (target, mut types) = (info.target, Types::default());
    check_variables(module, &info, &mut types, report);
    check_functions(module, target, &mut types, report);
    check_calls(&CallGraph::of(module, module.definitions()), target, report);
    code::check(module, target, &mut types, report);
    check_versions(module, target, report);
    check_flags(&info, report);
    for entry in &info.entry_points {
        check_entry(entry, report);
    }
}

fn check_variables<'ir>(
    module: &Module<'ir>,
    info: &ShaderInfo<'ir>,
    types: &mut Types<'ir>,
    report: &mut Report,
) {
    let bindings = info.resources.bindings().iter();
    let placeholders: FxHashSet<_> = bindings.filter_map(|it| it.variable).collect();
    let is_library = info.target.stage == Stage::Library;
    for variable in module.variables() {
        let name = variable.name();
        if placeholders.contains(&variable) || is_library && name == "llvm.global_ctors" {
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

fn check_versions(module: &Module<'_>, target: Target, report: &mut Report) {
    for name in module.named_metadata_names() {
        if ![KEPT, WRITTEN].concat().contains(&name.as_str()) {
            report.error(Illegal::UnknownMetadata(name));
        }
    }
    let stated = [
        (
            SHADER_MODEL,
            Some(target.stage.profile()),
            target.shader_model,
        ),
        (VERSION, None, target.dxil_version),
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
        let text = node.operands().first().and_then(|it| (*it)?.as_str());
        if text.as_deref() != profile || !numbers.eq([version.major, version.minor]) {
            report.error(Illegal::Disagrees(name));
        }
    }
}

fn check_flags(info: &ShaderInfo<'_>, report: &mut Report) {
    for (name, _) in ((info.flags ^ info.needed_flags) & Flags::CAUSED_BY_USE).iter_names() {
        report.error(Illegal::Flags(name.to_lowercase().replace('_', " ")));
    }
}

fn check_entry(entry: &EntryPoint<'_>, report: &mut Report) {
    let EntryPoint {
        function, stage, ..
    } = *entry;
    if stage == Stage::Compute && entry.threads.is_none() {
        report.error_in(function, Illegal::NoThreads);
    }
    // Only the stages of ray tracing have parameters.
    let traces_rays = stage.profile() == Stage::Library.profile();
    if !function.return_type().is_void() || !traces_rays && function.parameters().next().is_some() {
        report.error_in(function, Illegal::EntrySignature);
    }
}
