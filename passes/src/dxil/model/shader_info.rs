//! The one analysis of a shader's interface: its entry points, resources and flags.
//!
//! A front end states these in attributes and intrinsics, and final DXIL in metadata. Both are read
//! into the same [`ShaderInfo`], so whatever describes or checks a shader takes either.

use super::entry_point::EntryPoint;
use super::metadata::{ENTRY_POINTS, has_module_flag};
use super::resources::{FROM_BINDING, Resources};
use super::shader_flags::{self, Flags};
use super::target::{Stage, Target, Version, entry_points, validator_version};
use crate::ir::Module;
use crate::pipeline::diagnostic::{Problem, Report};

pub(crate) struct ShaderInfo<'ir> {
    pub target: Target,
    pub entry_points: Vec<EntryPoint<'ir>>,
    pub resources: Resources<'ir>,
    /// The module's shader flags: those that final DXIL states, or that it is to state.
    pub flags: Flags,
    /// The flags that the code and the resources need.
    pub needed_flags: Flags,
}

#[derive(Debug, thiserror::Error)]
enum BadEntryPoints {
    #[error("DXIL needs !{ENTRY_POINTS}")]
    Missing,
    #[error("node {0} of !{ENTRY_POINTS} is malformed, or has a property that is not supported")]
    Malformed(usize),
    #[error("!{ENTRY_POINTS} must name exactly one function, which is defined")]
    NotOne,
}

impl Problem for BadEntryPoints {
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
        let target = Target::of(module).map_err(|it| report.error(it)).ok()?;
        let entry_points = entry_points(module).into_iter().filter_map(|function| {
            let entry = EntryPoint::from_attributes(function, target);
            entry.map_err(|it| report.error_in(function, it)).ok()
        });
        let entry_points = entry_points.collect();
        let mut info = Self::new(module, target, entry_points, Resources::of(module, report));
        let is_unoptimized = |it: &EntryPoint<'_>| it.function.has_attribute("optnone");
        let is_native = target.at_least(2)
            && has_module_flag(module, "dx.nativelowprec")
            && info.flags.contains(Flags::LOW_PRECISION);
        info.flags.set(
            Flags::OPTIMIZATION_DISABLED,
            info.entry_points.iter().any(is_unoptimized),
        );
        info.flags.set(Flags::NATIVE_LOW_PRECISION, is_native);
        Some(info)
    }

    /// Reads the metadata of final DXIL.
    pub(crate) fn from_dxil(module: &Module<'ir>, report: &mut Report) -> Option<Self> {
        let target = Target::of(module).map_err(|it| report.error(it)).ok()?;
        let (entry_points, flags) = read_entry_points(module, target)
            .map_err(|it| report.error(it))
            .ok()?;
        let resources = Resources::from_records(module)
            .map_err(|it| report.error(it))
            .ok()?;
        Some(Self {
            flags,
            ..Self::new(module, target, entry_points, resources)
        })
    }

    fn new(
        module: &Module<'ir>,
        target: Target,
        entry_points: Vec<EntryPoint<'ir>>,
        resources: Resources<'ir>,
    ) -> Self {
        let validator = validator_version(module).unwrap_or(Version::new(1, 0));
        let function_flags = shader_flags::of_functions(module, &resources);
        let needed_flags = function_flags.values().copied().collect::<Flags>()
            | shader_flags::of_resources(module, target, validator, &resources);
        Self {
            target,
            entry_points,
            resources,
            flags: needed_flags,
            needed_flags,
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
    Ok((entries, module_flags.ok_or(BadEntryPoints::Missing)?))
}
