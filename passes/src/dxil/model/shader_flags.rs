//! Shader flags: the features that a shader needs from the hardware.
//!
//! The validator works the flags out again from the final code, and refuses a shader that has one
//! too many or too few. So the rules here are its rules, with the quirks of its older versions.

use rustc_hash::FxHashMap;

use super::metadata::entry_tag;
use super::ops::table::{BARRIER, CHECK_ACCESS, CREATE_HANDLE_FROM_HEAP};
use super::ops::{OpCall, barrier, is_op, op_calls};
use super::resources::{Binding, Class, Kind, Resources};
use super::target::{Stage, Target, Version};
use crate::dxil::model::types::SHARED;
use crate::ir::{Function, Instruction, Metadata, Module, Opcode, Type, TypeKind};

bitflags::bitflags! {
    /// The bits of an entry point's first property.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Flags: u64 {
        const OPTIMIZATION_DISABLED = 1 << 0;
        const DOUBLES = 1 << 2;
        const RAW_AND_STRUCTURED_BUFFERS = 1 << 4;
        const LOW_PRECISION = 1 << 5;
        const DOUBLE_EXTENSIONS = 1 << 6;
        const ALL_RESOURCES_BOUND = 1 << 8;
        const TILED_RESOURCES = 1 << 12;
        const TYPED_UAV_LOAD_FORMATS = 1 << 13;
        const MANY_UAVS = 1 << 15;
        const UAVS_AT_EVERY_STAGE = 1 << 16;
        const RASTERIZER_ORDERED_VIEWS = 1 << 18;
        const WAVE_OPS = 1 << 19;
        const INT64 = 1 << 20;
        const NATIVE_LOW_PRECISION = 1 << 23;
        const ATOMIC64_ON_TYPED = 1 << 27;
        const ATOMIC64_ON_SHARED = 1 << 28;
        const RESOURCE_HEAP = 1 << 30;
        const SAMPLER_HEAP = 1 << 31;
        const ATOMIC64_ON_HEAP = 1 << 32;
        const RESOURCES_DO_NOT_ALIAS = 1 << 33;
        const DERIVATIVES = 1 << 39;
        const THREAD_GROUP = 1 << 40;
    }
}

/// The features that a container lists, in the order of their bits: each one's bit, the flag that
/// asks for it, and LLVM's words for it. Bits 4 and 18 are the two kinds of 16-bit type.
#[rustfmt::skip]
pub(crate) const FEATURES: &[(u32, Flags, &str)] = &[
    (0, Flags::DOUBLES, "Double-precision floating point"),
    (2, Flags::UAVS_AT_EVERY_STAGE, "UAVs at every shader stage"),
    (3, Flags::MANY_UAVS, "64 UAV slots"),
    (MIN_PRECISION_BIT, Flags::LOW_PRECISION, "Minimum-precision data types"),
    (5, Flags::DOUBLE_EXTENSIONS, "Double-precision extensions for 11.1"),
    (8, Flags::TILED_RESOURCES, "Tiled resources"),
    (11, Flags::TYPED_UAV_LOAD_FORMATS, "Typed UAV Load Additional Formats"),
    (12, Flags::RASTERIZER_ORDERED_VIEWS, "Raster Ordered UAVs"),
    (14, Flags::WAVE_OPS, "Wave level operations"),
    (15, Flags::INT64, "64-Bit integer"),
    (18, Flags::LOW_PRECISION.union(Flags::NATIVE_LOW_PRECISION), "Native low-precision data types"),
    (22, Flags::ATOMIC64_ON_TYPED, "64-bit Atomics on Typed Resources"),
    (23, Flags::ATOMIC64_ON_SHARED, "64-bit Atomics on Group Shared"),
    (25, Flags::RESOURCE_HEAP, "Resource descriptor heap indexing"),
    (26, Flags::SAMPLER_HEAP, "Sampler descriptor heap indexing"),
    (28, Flags::ATOMIC64_ON_HEAP, "64-bit Atomics on Heap Resources"),
    (40, Flags::DERIVATIVES, "Derivatives"),
    (41, Flags::THREAD_GROUP, "A thread group"),
];

const MIN_PRECISION_BIT: u32 = 4;

impl Flags {
    /// Those that the front end chooses. The others follow from the code and the resources.
    pub(crate) const OPTIONS: Self = Self::OPTIMIZATION_DISABLED
        .union(Self::ALL_RESOURCES_BOUND)
        .union(Self::NATIVE_LOW_PRECISION);

    /// Those that say where a function can run, and are no part of a module's flags.
    pub(crate) const OF_FUNCTIONS_ONLY: Self = Self::DERIVATIVES.union(Self::THREAD_GROUP);

    /// The tag and the value that state these flags, unless there are none.
    pub(crate) fn as_property<'ir>(self, module: &Module<'ir>) -> Option<(u32, Metadata<'ir>)> {
        let bits = module.int(64).const_int(self.bits().cast_signed());
        (!self.is_empty()).then(|| (entry_tag::FLAGS, Metadata::constant(bits)))
    }

    /// The bits of [`FEATURES`] that these flags ask for.
    pub(crate) fn features(self) -> u64 {
        let asked = FEATURES.iter().filter(|row| self.contains(row.1));
        let is_native = self.contains(Self::NATIVE_LOW_PRECISION);
        asked.map(|row| 1 << row.0).sum::<u64>() & !(u64::from(is_native) << MIN_PRECISION_BIT)
    }
}

/// What the flags depend on, besides the code.
#[derive(Clone, Copy)]
pub(super) struct Rules<'a, 'ir> {
    pub target: Target,
    pub validator: Version,
    pub resources: &'a Resources<'ir>,
    /// Whether the code is final DXIL. Before that, a vector stands for the scalars that it will
    /// become, and an intrinsic for its op.
    pub is_final: bool,
}

impl<'ir> Rules<'_, 'ir> {
    /// What each function's own instructions need.
    pub(super) fn of_functions(self, module: &Module<'ir>) -> FxHashMap<Function<'ir>, Flags> {
        let of_body =
            |function: Function<'ir>| function.walk().map(|it| self.of_instruction(it)).collect();
        let mut flags: FxHashMap<_, Flags> =
            module.definitions().map(|it| (it, of_body(it))).collect();
        for call in op_calls(module, |op| !op.flags.is_empty()) {
            *flags.entry(call.function()).or_default() |= self.of_op(call);
        }
        flags
    }

    fn of_type(self, ty: Type<'_>) -> Flags {
        match ty.kind() {
            TypeKind::Double => Flags::DOUBLES,
            TypeKind::Half | TypeKind::Int { bits: 16 } => Flags::LOW_PRECISION,
            TypeKind::Int { bits: 64 } => Flags::INT64,
            TypeKind::Pointer {
                address_space: SHARED,
            } => Flags::THREAD_GROUP,
            TypeKind::Vector { element, .. } if !self.is_final => self.of_type(element),
            _ => Flags::empty(),
        }
    }

    fn of_instruction(self, instruction: Instruction<'_>) -> Flags {
        use Opcode::*;
        let flags: Flags = instruction.types().map(|ty| self.of_type(ty)).collect();
        if flags.is_empty() {
            return flags;
        }
        let calls_op = || {
            instruction
                .as_call()
                .and_then(|it| it.callee())
                .is_some_and(is_op)
        };
        match instruction.opcode() {
            // These only pass values between a library's functions.
            ExtractElement | InsertElement if self.is_final => Flags::empty(),
            Call if self.is_final && !calls_op() => Flags::empty(),
            FDiv | UiToFp | SiToFp | FpToUi | FpToSi if flags.contains(Flags::DOUBLES) => {
                flags | Flags::DOUBLE_EXTENSIONS
            }
            AtomicRmw | CmpXchg if flags.contains(Flags::INT64) => {
                flags | Flags::ATOMIC64_ON_SHARED
            }
            _ => flags,
        }
    }

    /// Those flags in the op's row that this call gives cause for.
    fn of_op(self, call: OpCall<'ir>) -> Flags {
        let mut flags = call.op.flags;
        let resource = call.handle().and_then(|it| self.resources.of_handle(it));
        // In a library, the validator cannot trace a handle back to an array of resources, though
        // from shader model 6.6 it knows the type from the annotation.
        let is_traced =
            |it: &Binding<'_>| !it.is_heap() && self.target.stage != Stage::Library || it.size == 1;
        let loads_formats = resource.is_some_and(|it| {
            let has_several_lanes = it.ty.element_type.is_some() && it.ty.lanes() > 1;
            it.ty.class == Class::Uav
                && (has_several_lanes || self.validator == Version::new(1, 0))
                && (is_traced(it) || self.target.at_least(6))
        });
        let is_sampler_heap =
            || call.op.code == CREATE_HANDLE_FROM_HEAP.code && !call.arg(1).is_zero();
        let causes = [
            (Flags::TYPED_UAV_LOAD_FORMATS, loads_formats),
            (
                Flags::ATOMIC64_ON_TYPED,
                call.is_wide() && resource.is_some_and(|it| it.ty.element_type.is_some()),
            ),
            (
                Flags::ATOMIC64_ON_HEAP,
                call.is_wide() && resource.is_some_and(|it| !is_traced(it)),
            ),
            (Flags::THREAD_GROUP, needs_group(call)),
            (
                Flags::TILED_RESOURCES,
                call.op.code == CHECK_ACCESS.code
                    || call.has_clamp() && self.validator >= Version::new(1, 8),
            ),
            (Flags::RESOURCE_HEAP, !is_sampler_heap()),
            (Flags::SAMPLER_HEAP, is_sampler_heap()),
        ];
        flags.remove(causes.iter().filter(|it| !it.1).map(|it| it.0).collect());
        flags
    }

    /// What the resources need, whichever function uses them.
    pub(super) fn of_resources(self, may_alias: bool) -> Flags {
        let Self {
            target,
            validator,
            resources,
            ..
        } = self;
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
        let distinct = target.dxil_version >= Version::new(1, 7) && !may_alias;

        let mut flags = Flags::empty();
        let raw = types().any(|ty| matches!(ty.kind, Kind::RawBuffer | Kind::StructuredBuffer));
        flags.set(Flags::RAW_AND_STRUCTURED_BUFFERS, raw);
        flags.set(
            Flags::RASTERIZER_ORDERED_VIEWS,
            types().any(|ty| ty.rasterizer_ordered),
        );
        flags.set(Flags::MANY_UAVS, uavs > 8);
        flags.set(Flags::UAVS_AT_EVERY_STAGE, uavs > 0 && unusual_stage);
        let sees_heap_uav = validator >= Version::new(1, 8)
            && resources
                .in_heaps()
                .iter()
                .any(|it| it.ty.class == Class::Uav);
        flags.set(
            Flags::RESOURCES_DO_NOT_ALIAS,
            (uavs > 0 || sees_heap_uav) && distinct,
        );
        flags
    }
}

/// Whether this is a barrier that makes sense only within a thread group.
pub(crate) fn needs_group(call: OpCall<'_>) -> bool {
    call.op.code == BARRIER.code && call.constant(0) != Some(barrier::FENCE_DEVICE.into())
}

/// Adds what each function needs to what its callers need, through any number of calls.
pub(crate) fn spread_to_callers<'ir, Needs: Copy + PartialEq>(
    needs: &mut FxHashMap<Function<'ir>, Needs>,
    merge: impl Fn(Needs, Needs) -> Needs,
) {
    let mut pending: Vec<_> = needs.keys().copied().collect();
    while let Some(callee) = pending.pop() {
        for caller in callee.calls().into_iter().map(|call| call.function()) {
            let merged = merge(needs[&caller], needs[&callee]);
            if needs.insert(caller, merged) != Some(merged) {
                pending.push(caller);
            }
        }
    }
}
