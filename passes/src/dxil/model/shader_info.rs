//! The one analysis of a shader's interface: its entry points, resources and flags.
//!
//! A front end states these in attributes and intrinsics, and final DXIL in metadata. Both are read
//! into the same [`ShaderInfo`], so whatever describes or checks a shader takes either.

use rustc_hash::FxHashMap;

use super::entry_point::EntryPoint;
use super::metadata::{ENTRY_POINTS, ROOT_SIGNATURE, has_module_flag};
use super::resources::{FROM_BINDING, Resources};
use super::root_signature::{RootSignature, root_signatures};
use super::shader_flags::{Flags, Rules};
use super::target::{Stage, Target, Version, entry_points, validator_version};
use super::types::has_native_16_bit;
use crate::ir::{Function, Module};
use crate::pipeline::diagnostic::{DiagnosticKind, OrReport, Problem, Report};

pub(crate) struct ShaderInfo<'ir> {
    pub target: Target,
    /// The validator whose rules apply; 1.0 if the module names none.
    pub validator: Version,
    pub entry_points: Vec<EntryPoint<'ir>>,
    pub resources: Resources<'ir>,
    /// The module's shader flags: those that final DXIL states, or that it is to state.
    pub flags: Flags,
    /// The flags that the code and the resources need.
    pub needed_flags: Flags,
    /// What each function's own instructions need.
    pub function_flags: FxHashMap<Function<'ir>, Flags>,
}

#[derive(Debug, thiserror::Error)]
enum BadEntryPoints {
    #[error("DXIL needs !{ENTRY_POINTS}")]
    Missing,
    #[error("node {0} of !{ENTRY_POINTS} is malformed, or has a property that is not supported")]
    Malformed(usize),
    #[error("!{ENTRY_POINTS} must name exactly one function, which is defined")]
    NotOne,
    #[error("!{ROOT_SIGNATURE} is malformed")]
    RootSignature,
}

impl Problem for BadEntryPoints {
    const KIND: DiagnosticKind = DiagnosticKind::Target;

    fn help(&self) -> Option<String> {
        matches!(self, Self::Missing).then(|| "-passes=dxil lowers a front end's IR to DXIL".into())
    }
}

/// Each constructor reports what is malformed and leaves it out, or gives `None` if it cannot.
impl<'ir> ShaderInfo<'ir> {
    /// Reads a module in either form.
    pub(crate) fn of(module: &Module<'ir>, report: &mut Report) -> Option<Self> {
        let is_lowered = !module.named_metadata(ENTRY_POINTS).is_empty()
            && module.intrinsic_calls(FROM_BINDING).is_empty();
        if is_lowered {
            Self::from_dxil(module, report)
        } else {
            Self::from_front_end(module, report)
        }
    }

    /// Reads attributes, module flags and the calls that create handles.
    pub(crate) fn from_front_end(module: &Module<'ir>, report: &mut Report) -> Option<Self> {
        let target = Target::of(module).or_report(report)?;
        let mut root_signatures = root_signatures(module, report);
        let entry_points = entry_points(module).into_iter().filter_map(|function| {
            let entry = EntryPoint::from_attributes(function, target);
            let entry = entry.map_err(|it| report.error_in(function, it)).ok()?;
            Some(EntryPoint {
                root_signature: root_signatures.remove(&function),
                ..entry
            })
        });
        let entry_points = entry_points.collect();
        let resources = Resources::of(module, report);
        let mut info = Self::new(module, target, entry_points, resources, None);
        let is_unoptimized = info
            .entry_points
            .iter()
            .any(|it| it.function.has_attribute("optnone"));
        let is_native = has_native_16_bit(module);
        info.flags.set(Flags::OPTIMIZATION_DISABLED, is_unoptimized);
        info.flags.set(Flags::NATIVE_LOW_PRECISION, is_native);
        info.flags.set(
            Flags::ALL_RESOURCES_BOUND,
            has_module_flag(module, "dx.allresourcesbound"),
        );
        Some(info)
    }

    /// Reads the metadata of final DXIL.
    pub(crate) fn from_dxil(module: &Module<'ir>, report: &mut Report) -> Option<Self> {
        let target = Target::of(module).or_report(report)?;
        let (entry_points, flags) = read_entry_points(module, target).or_report(report)?;
        let resources = Resources::from_records(module).or_report(report)?;
        Some(Self::new(
            module,
            target,
            entry_points,
            resources,
            Some(flags),
        ))
    }

    /// Only final DXIL has `stated` flags.
    fn new(
        module: &Module<'ir>,
        target: Target,
        entry_points: Vec<EntryPoint<'ir>>,
        resources: Resources<'ir>,
        stated: Option<Flags>,
    ) -> Self {
        let validator = validator_version(module).unwrap_or(Version::new(1, 0));
        let may_alias = stated.map_or_else(
            || has_module_flag(module, "dx.resmayalias"),
            |flags| !flags.contains(Flags::RESOURCES_DO_NOT_ALIAS),
        );
        let rules = Rules {
            target,
            validator,
            resources: &resources,
            is_final: stated.is_some(),
        };
        let function_flags = rules.of_functions(module);
        let of_code =
            function_flags.values().copied().collect::<Flags>() - Flags::OF_FUNCTIONS_ONLY;
        let needed_flags = of_code | rules.of_resources(may_alias);
        Self {
            target,
            validator,
            entry_points,
            resources,
            flags: stated.unwrap_or(needed_flags),
            needed_flags,
            function_flags,
        }
    }

    pub(crate) fn is_library(&self) -> bool {
        self.target.stage == Stage::Library
    }
}

/// The entry points, and the shader flags, which stand in the first node.
fn read_entry_points<'ir>(
    module: &Module<'ir>,
    target: Target,
) -> Result<(Vec<EntryPoint<'ir>>, Flags), BadEntryPoints> {
    let is_library = target.stage == Stage::Library;
    let (mut entries, mut module_flags) = (Vec::new(), None);
    for (index, node) in module.named_metadata(ENTRY_POINTS).into_iter().enumerate() {
        let (entry, flags) = EntryPoint::from_metadata(node, target)
            .filter(|(entry, _)| entry.is_none() == (is_library && index == 0))
            .ok_or(BadEntryPoints::Malformed(index))?;
        entries.extend(entry);
        module_flags.get_or_insert(flags);
    }
    if entries.iter().any(|it| it.function.is_declaration()) || !is_library && entries.len() > 1 {
        return Err(BadEntryPoints::NotOne);
    }
    match (&module.named_metadata(ROOT_SIGNATURE)[..], &mut entries[..]) {
        ([], _) => {}
        (&[node], [entry]) if !is_library => {
            entry.root_signature =
                Some(RootSignature::from_metadata(node).ok_or(BadEntryPoints::RootSignature)?);
        }
        _ => return Err(BadEntryPoints::RootSignature),
    }
    Ok((entries, module_flags.ok_or(BadEntryPoints::Missing)?))
}
