//! Shader flags: the features that a shader needs from the hardware.

use super::ops::Op;
use super::resources::{Class, Kind, ResourceType, Resources};
use super::target::{Stage, Target, Version, entry_points, validator_version};
use crate::dxil::rewrite::calls::is_field_used;
use crate::ir::{Call, Instruction, Module, Opcode, Type, TypeKind};

bitflags::bitflags! {
    /// The bits of an entry point's first property.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Flags: u64 {
        const OPTIMIZATION_DISABLED = 1 << 0;
        const DOUBLES = 1 << 2;
        const RAW_AND_STRUCTURED_BUFFERS = 1 << 4;
        const LOW_PRECISION = 1 << 5;
        const DOUBLE_EXTENSIONS = 1 << 6;
        const TILED_RESOURCES = 1 << 12;
        const TYPED_UAV_LOAD_FORMATS = 1 << 13;
        const MANY_UAVS = 1 << 15;
        const UAVS_AT_EVERY_STAGE = 1 << 16;
        const RASTERIZER_ORDERED_VIEWS = 1 << 18;
        const WAVE_OPS = 1 << 19;
        const INT64 = 1 << 20;
        const NATIVE_LOW_PRECISION = 1 << 23;
        const RESOURCES_DO_NOT_ALIAS = 1 << 33;
    }
}

impl Flags {
    /// Those that can be read from the code both before and after op lowering.
    pub(crate) const VISIBLE_IN_FINAL_CODE: Self = Self::DOUBLES
        .union(Self::LOW_PRECISION)
        .union(Self::DOUBLE_EXTENSIONS)
        .union(Self::TILED_RESOURCES)
        .union(Self::WAVE_OPS)
        .union(Self::INT64);

    /// All that a module needs whose ops are not lowered yet.
    pub(crate) fn of(module: &Module<'_>, target: Target, resources: &Resources<'_>) -> Self {
        let mut flags = Self::of_code(module) | of_resources(module, target, resources);
        let unoptimized = entry_points(module)
            .iter()
            .any(|it| it.has_attribute("optnone"));
        flags.set(Self::OPTIMIZATION_DISABLED, unoptimized);
        let native = target.at_least(2) && is_on(module, "dx.nativelowprec");
        flags.set(
            Self::NATIVE_LOW_PRECISION,
            native && flags.contains(Self::LOW_PRECISION),
        );
        flags
    }

    /// What the instructions need.
    pub(crate) fn of_code(module: &Module<'_>) -> Self {
        let mut flags: Self = module.instructions().map(of_instruction).collect();
        for function in module
            .functions()
            .into_iter()
            .filter(|it| it.is_declaration())
        {
            let name = function.name();
            flags.extend(
                function
                    .calls()
                    .into_iter()
                    .map(|call| of_call(&name, call)),
            );
        }
        flags
    }
}

fn is_on(module: &Module<'_>, module_flag: &str) -> bool {
    module
        .named_metadata("llvm.module.flags")
        .iter()
        .any(|flag| {
            matches!(flag.operands()[..], [_, Some(key), Some(value)]
            if key.as_str().is_some_and(|key| key == module_flag)
                && value.as_constant().is_some_and(|value| !value.is_zero()))
        })
}

fn of_type(ty: Type<'_>) -> Flags {
    match ty.kind() {
        TypeKind::Double => Flags::DOUBLES,
        TypeKind::Half | TypeKind::Int { bits: 16 } => Flags::LOW_PRECISION,
        TypeKind::Int { bits: 64 } => Flags::INT64,
        TypeKind::Vector { element, .. } => of_type(element),
        _ => Flags::empty(),
    }
}

fn of_instruction(instruction: Instruction<'_>) -> Flags {
    use Opcode::*;
    let values = instruction.operands().chain([instruction.value()]);
    let flags: Flags = values.map(|value| of_type(value.ty())).collect();
    if flags.contains(Flags::DOUBLES)
        && matches!(
            instruction.opcode(),
            FDiv | UiToFp | SiToFp | FpToUi | FpToSi
        )
    {
        return flags | Flags::DOUBLE_EXTENSIONS;
    }
    flags
}

fn of_call(callee: &str, call: Call<'_>) -> Flags {
    let calls = |prefixes: &[&str]| prefixes.iter().any(|prefix| callee.starts_with(prefix));
    let mut flags = Flags::empty();
    flags.set(Flags::WAVE_OPS, calls(&["llvm.dx.wave.", "dx.op.wave"]));
    let fuses = calls(&["llvm.fma.f64"])
        || calls(&["dx.op.tertiary.f64"])
            && call.operand(0).as_u32() == Op::lowering("llvm.fma").map(|fma| fma.code);
    flags.set(Flags::DOUBLE_EXTENSIONS, fuses);
    flags.set(
        Flags::TILED_RESOURCES,
        calls(&["dx.op.checkAccessFullyMapped"]),
    );
    if calls(&[
        "llvm.dx.resource.load.typedbuffer",
        "llvm.dx.resource.load.rawbuffer",
    ]) {
        flags.set(Flags::TILED_RESOURCES, is_field_used(call, 1));
        let several_lanes = ResourceType::of(call.operand(0).ty()).is_some_and(|resource| {
            resource.class == Class::Uav && resource.element_type.is_some() && resource.lanes() > 1
        });
        flags.set(Flags::TYPED_UAV_LOAD_FORMATS, several_lanes);
    }
    flags
}

fn of_resources(module: &Module<'_>, target: Target, resources: &Resources<'_>) -> Flags {
    let validator = validator_version(module).unwrap_or(Version::new(1, 0));
    let types = || resources.bindings().iter().map(|binding| binding.ty);
    let counts_arrays = validator >= Version::new(1, 6);
    let uavs: u64 = (resources.of_class(Class::Uav))
        .map(|uav| if counts_arrays { uav.size.into() } else { 1u64 })
        .sum();
    let unusual_stage = match target.stage {
        Stage::Compute | Stage::Pixel => false,
        Stage::Vertex | Stage::Geometry | Stage::Hull | Stage::Domain => true,
        _ => validator < Version::new(1, 8),
    };
    let distinct = target.dxil_version >= Version::new(1, 7) && !is_on(module, "dx.resmayalias");

    let mut flags = Flags::empty();
    let raw = types().any(|ty| matches!(ty.kind, Kind::RawBuffer | Kind::StructuredBuffer));
    flags.set(Flags::RAW_AND_STRUCTURED_BUFFERS, raw);
    flags.set(
        Flags::RASTERIZER_ORDERED_VIEWS,
        types().any(|ty| ty.rasterizer_ordered),
    );
    flags.set(Flags::MANY_UAVS, uavs > 8);
    flags.set(Flags::UAVS_AT_EVERY_STAGE, uavs > 0 && unusual_stage);
    flags.set(Flags::RESOURCES_DO_NOT_ALIAS, uavs > 0 && distinct);
    flags
}
