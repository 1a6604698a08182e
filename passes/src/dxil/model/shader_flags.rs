//! Shader flags: the features that a shader needs from the hardware.

use rustc_hash::FxHashMap;

use super::metadata::has_module_flag;
use super::ops::{OpCall, op_calls};
use super::resources::{Class, Kind, Resources};
use super::target::{Stage, Target, Version};
use crate::ir::{Function, Instruction, Module, Opcode, Type, TypeKind};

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
    /// Those that must be set exactly when the code or a resource needs them. The rest are options.
    pub(crate) const CAUSED_BY_USE: Self = Self::all().difference(
        Self::OPTIMIZATION_DISABLED
            .union(Self::NATIVE_LOW_PRECISION)
            .union(Self::RESOURCES_DO_NOT_ALIAS),
    );
}

/// What each function's own instructions need.
pub(super) fn of_functions<'ir>(
    module: &Module<'ir>,
    resources: &Resources<'ir>,
) -> FxHashMap<Function<'ir>, Flags> {
    let of_body = |it: Function<'ir>| it.instructions().into_iter().map(of_instruction).collect();
    let mut flags: FxHashMap<_, Flags> = module.definitions().map(|it| (it, of_body(it))).collect();
    for call in op_calls(module).filter(|it| !it.op.flags.is_empty()) {
        *flags.entry(call.function()).or_default() |= of_op(call, resources);
    }
    flags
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

fn of_op<'ir>(call: OpCall<'ir>, resources: &Resources<'ir>) -> Flags {
    let mut flags = call.op.flags;
    let resource = call
        .handle()
        .and_then(|it| resources.created_by(it.as_call()?));
    let has_several_lanes = resource.is_some_and(|it| {
        it.ty.class == Class::Uav && it.ty.element_type.is_some() && it.ty.lanes() > 1
    });
    if !has_several_lanes {
        flags -= Flags::TYPED_UAV_LOAD_FORMATS;
    }
    flags
}

/// What the resources need, whichever function uses them.
pub(super) fn of_resources(
    module: &Module<'_>,
    target: Target,
    validator: Version,
    resources: &Resources<'_>,
) -> Flags {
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
    let distinct =
        target.dxil_version >= Version::new(1, 7) && !has_module_flag(module, "dx.resmayalias");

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
