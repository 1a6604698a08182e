//! Variables, and the declarations of functions.

use rustc_hash::FxHashSet;

use super::types::{BadType, Place, Types};
use crate::dxil::model::attributes::KnownAttributes;
use crate::dxil::model::ops::is_op;
use crate::dxil::model::pointees::Pointees;
use crate::dxil::model::shader_info::ShaderInfo;
use crate::dxil::model::target::CONSTRUCTORS;
use crate::dxil::model::types::{SHARED, is_shared};
use crate::ir::{Function, Global, Linkage, Module, Value};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem, Report};

const MAX_SHARED_BYTES: u64 = 32768;

#[derive(Debug, thiserror::Error)]
enum BadGlobal {
    #[error("variable {0} is in address space {1}, and DXIL has variables only in 0 and 3")]
    AddressSpace(String, u32),
    #[error("{1}, in {0} [Types.Defined]")]
    Type(String, BadType),
    #[error("variable {0} is not defined [Decl.NotUsedExternal]")]
    Undefined(String),
    #[error("variable {0} must have internal linkage [Decl.NotUsedExternal]")]
    External(String),
    #[error("variable {0} is never used [Decl.UsedInternal]")]
    UnusedVariable(String),
    #[error("groupshared variable {0} has an initial value, which a GPU would not give it")]
    SharedInitializer(String),
    #[error(
        "groupshared memory takes {bytes} bytes, of which {largest} takes the most, and the limit \
         is {MAX_SHARED_BYTES} [Sm.MaxTGSMSize]"
    )]
    SharedSize { bytes: u64, largest: String },
    #[error("{0} is declared but not called [Decl.UsedExternalFunction]")]
    UnusedDeclaration(String),
    #[error("DXIL does not have one of the function's attributes [Decl.FnAttribute]")]
    Attribute,
    #[error("names that start with dx. are DXIL's [Decl.DxilNsReserved]")]
    ReservedName,
}

impl Problem for BadGlobal {
    const KIND: DiagnosticKind = DiagnosticKind::Validation;

    fn help(&self) -> Option<String> {
        let help = match self {
            Self::AddressSpace(_, 2) => "the members of a cbuffer must be listed in !hlsl.cbs",
            Self::SharedInitializer(_) => {
                "store the value at the start of the shader, before a barrier"
            }
            _ => return None,
        };
        Some(help.into())
    }
}

pub(super) fn check<'ir>(
    module: &Module<'ir>,
    info: &ShaderInfo<'ir>,
    types: &mut Types<'ir>,
    report: &mut Report,
) {
    let bindings = info.resources.bindings().iter();
    let placeholders: FxHashSet<_> = bindings.filter_map(|it| it.variable).collect();
    let mut shared = Vec::new();
    for variable in module.variables() {
        let is_used = !variable.is_dead();
        let verdict = match (placeholders.contains(&variable), info.is_library()) {
            (true, true) if !is_used => Err(BadGlobal::UnusedVariable(variable.name())),
            (true, _) => continue,
            // The container leaves an unused one out.
            (_, true) if variable.name() == CONSTRUCTORS || !is_used && variable.is_exported() => {
                continue;
            }
            _ => check_variable(variable, is_used, types),
        };
        match verdict {
            Ok(()) if is_shared(variable.value()) => shared.push(variable),
            Ok(()) => {}
            Err(problem) => report.error(problem),
        }
    }
    let size = |it: &Global<'ir>| module.layout().alloc_size(it.value_type());
    let bytes = shared.iter().map(size).fold(0, u64::saturating_add);
    if bytes > MAX_SHARED_BYTES
        && let Some(largest) = shared.into_iter().max_by_key(size)
    {
        let largest = largest.name();
        report.error(BadGlobal::SharedSize { bytes, largest });
    }

    let (known, pointees) = (KnownAttributes::of(module), Pointees::new(module));
    let place = if info.is_library() {
        Place::Interface
    } else {
        Place::Private
    };
    for function in module.functions() {
        if function.is_declaration() && !function.is_used() {
            report.error(BadGlobal::UnusedDeclaration(function.name()));
        }
        if !function
            .all_attributes()
            .all(|(_, attribute)| known.contains(attribute))
        {
            report.error_in(function, BadGlobal::Attribute);
        }
        let is_built_in =
            function.is_declaration() && (is_op(function) || function.name().starts_with("llvm."));
        if !is_built_in && let Err(problem) = check_function(function, place, &pointees, types) {
            report.error_in(function, problem);
        }
    }
}

fn check_variable<'ir>(
    variable: Global<'ir>,
    is_used: bool,
    types: &mut Types<'ir>,
) -> Result<(), BadGlobal> {
    let (name, space) = (variable.name(), variable.ty().address_space().unwrap_or(0));
    // Zero is what front ends write when they mean no value at all.
    let has_value = |it: Value<'_>| !it.is_undefined() && !it.is_zero();
    Err(
        match types.in_memory(variable.value_type(), Place::Private) {
            _ if space != 0 && space != SHARED => BadGlobal::AddressSpace(name, space),
            Err(problem) => BadGlobal::Type(format!("variable {name}"), problem),
            _ if space == 0 && variable.is_declaration() => BadGlobal::Undefined(name),
            _ if space == 0 && is_used && variable.linkage() == Linkage::External => {
                BadGlobal::External(name)
            }
            _ if !is_used => BadGlobal::UnusedVariable(name),
            _ if space == SHARED && variable.initializer().is_some_and(has_value) => {
                BadGlobal::SharedInitializer(name)
            }
            _ => return Ok(()),
        },
    )
}

fn check_function<'ir>(
    function: Function<'ir>,
    place: Place,
    pointees: &Pointees<'ir>,
    types: &mut Types<'ir>,
) -> Result<(), BadGlobal> {
    if function.name().starts_with("dx.") {
        return Err(BadGlobal::ReservedName);
    }
    // A pointer that is never accessed gets the type `i8*`, which is no use of `i8`.
    let passed = function.parameters().map(|it| (it, pointees.seen_type(it)));
    let passed = passed.filter(|(it, ty)| !it.ty().is_pointer() || ty.bits() != Some(8));
    let result = Some(function.return_type()).filter(|ty| !ty.is_void());
    let mut all = passed.map(|(_, ty)| ty).chain(result);
    all.try_for_each(|ty| types.in_memory(ty, place))
        .map_err(|problem| BadGlobal::Type("its signature".into(), problem))
}
