//! A root signature must be well formed, and bind every resource of its shader.

use crate::dxil::model::entry_point::EntryPoint;
use crate::dxil::model::resources::{Binding, Class, UNBOUNDED};
use crate::dxil::model::root_signature::{Body, OPEN, Range, RootSignature, StaticSampler};
use crate::dxil::model::shader_info::ShaderInfo;
use crate::dxil::model::target::{Stage, Version};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem, Report};

const KNOWN_ROOT_FLAGS: u32 = 0xFFF;
const FIRST_RESERVED_SPACE: u32 = 0xFFFF_FFF0;

const VISIBLE_TO_ALL: u32 = 0;
const LAST_VISIBILITY: u32 = 7;

// The flags of ranges and descriptors.
const DESCRIPTORS_VOLATILE: u32 = 1;
const DATA_STATIC: u32 = 8;
const DATA_FLAGS: u32 = 2 | 4 | DATA_STATIC;
const DESCRIPTORS_STATIC: u32 = 0x10000;

#[derive(Debug, thiserror::Error)]
enum BadSignature {
    #[error(
        "root signature version {0} is not supported; the validator knows 1 and 2, for 1.0 and 1.1"
    )]
    Version(u32),
    #[error("the root signature has flags {0:#x}, some of which are unknown")]
    Flags(u32),
    #[error("{0} of the root signature {1}")]
    Item(Item, &'static str),
    #[error("{0} and {1} of the root signature bind the same register")]
    Overlap(Item, Item),
    #[error(
        "resource {0} is not fully bound in the root signature [Container.RootSignatureIncompatible]"
    )]
    Unbound(String),
    #[error(
        "resource {0} is typed or has a counter, so it needs a descriptor table and not a root \
         descriptor [Container.RootSignatureIncompatible]"
    )]
    NeedsTable(String),
    #[error("the shader has resources, and the root signature denies its stage access to them")]
    Denied,
    #[error(
        "an entry point of a library can have a root signature only from validator version 1.7"
    )]
    OldLibrary,
}

impl Problem for BadSignature {
    const KIND: DiagnosticKind = DiagnosticKind::RootSignature;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
enum Item {
    #[error("parameter {0}")]
    Parameter(usize),
    #[error("static sampler {0}")]
    Sampler(usize),
}

/// Consecutive registers that one item binds.
#[derive(Clone, Copy)]
struct Registers {
    class: Class,
    space: u32,
    lower: u32,
    upper: u32,
    visibility: u32,
    item: Item,
    is_root_descriptor: bool,
}

pub(super) fn check(entry: &EntryPoint<'_>, info: &ShaderInfo<'_>, report: &mut Report) {
    let Some(signature) = &entry.root_signature else {
        return;
    };
    let bound = match registers(signature) {
        Ok(_) if info.is_library() && info.validator < Version::new(1, 7) => {
            Err(BadSignature::OldLibrary)
        }
        other => other,
    };
    let mut bound = match bound {
        Ok(bound) => bound,
        Err(problem) => return report.error_in(entry.function, problem),
    };
    let (visibility, denial) = match entry.stage {
        Stage::Vertex => (1, 0x2),
        Stage::Pixel => (5, 0x20),
        _ => (VISIBLE_TO_ALL, 0),
    };
    bound.retain(|it| [VISIBLE_TO_ALL, visibility].contains(&it.visibility));
    let is_used = |binding: &&Binding<'_>| {
        let mut users = binding.variable.into_iter().flat_map(|it| it.live_users());
        !info.is_library()
            || users.any(|user| {
                user.as_instruction()
                    .is_some_and(|it| it.function() == entry.function)
            })
    };
    for binding in info.resources.bindings().iter().filter(is_used) {
        if signature.flags & denial != 0 {
            return report.error_in(entry.function, BadSignature::Denied);
        }
        if let Err(problem) = check_binding(binding, &bound) {
            report.error_in(entry.function, problem);
        }
    }
}

/// `bound` is sorted, and has no overlaps. Of an unbounded array, only the start must be bound.
fn check_binding(binding: &Binding<'_>, bound: &[Registers]) -> Result<(), BadSignature> {
    let (class, space) = (binding.ty.class, binding.space);
    let upper = if binding.size == UNBOUNDED {
        binding.lower
    } else {
        binding.upper()
    };
    let before =
        bound.partition_point(|it| (it.class, it.space, it.lower) <= (class, space, binding.lower));
    let covering = bound[..before]
        .last()
        .filter(|it| (it.class, it.space) == (class, space) && it.upper >= upper);
    match covering {
        None => Err(BadSignature::Unbound(binding.label())),
        Some(it)
            if it.is_root_descriptor
                && (binding.ty.element_type.is_some() || binding.has_counter) =>
        {
            Err(BadSignature::NeedsTable(binding.label()))
        }
        Some(_) => Ok(()),
    }
}

/// All that a well-formed signature binds, by class, space and register.
fn registers(signature: &RootSignature) -> Result<Vec<Registers>, BadSignature> {
    if !matches!(signature.version, 1 | 2) {
        return Err(BadSignature::Version(signature.version));
    }
    if signature.flags & !KNOWN_ROOT_FLAGS != 0 {
        return Err(BadSignature::Flags(signature.flags));
    }
    let one = |item, visibility, class, lower, space| Registers {
        class,
        space,
        lower,
        upper: lower,
        visibility,
        item,
        is_root_descriptor: false,
    };
    let mut all = Vec::new();
    for (index, parameter) in signature.parameters.iter().enumerate() {
        let item = Item::Parameter(index);
        let one = |class, register, space| one(item, parameter.visibility, class, register, space);
        let fault = match parameter.body {
            _ if parameter.visibility > LAST_VISIBILITY => Some("has an unknown visibility"),
            Body::Table(ref ranges) => {
                all.extend(ranges.iter().map(|it| Registers {
                    upper: it.register.saturating_add(it.count.saturating_sub(1))
                        | if it.count == OPEN { OPEN } else { 0 },
                    ..one(it.class, it.register, it.space)
                }));
                table_fault(ranges)
            }
            Body::Constants {
                register, space, ..
            } => {
                all.push(one(Class::CBuffer, register, space));
                None
            }
            Body::Descriptor {
                class,
                register,
                space,
                flags,
            } => {
                all.push(Registers {
                    is_root_descriptor: true,
                    ..one(class, register, space)
                });
                (flags & !DATA_FLAGS != 0 || flags.count_ones() > 1)
                    .then_some("has unknown or conflicting flags")
            }
        };
        fault.map_or(Ok(()), |it| Err(BadSignature::Item(item, it)))?;
    }
    for (index, sampler @ &[.., register, space, visibility]) in
        signature.samplers.iter().enumerate()
    {
        let item = Item::Sampler(index);
        sampler_fault(sampler).map_or(Ok(()), |it| Err(BadSignature::Item(item, it)))?;
        all.push(one(item, visibility, Class::Sampler, register, space));
    }
    if let Some(reserved) = all.iter().find(|it| it.space >= FIRST_RESERVED_SPACE) {
        return Err(BadSignature::Item(
            reserved.item,
            "is in a reserved register space",
        ));
    }
    all.sort_by_key(|it| (it.class, it.space, it.lower));
    check_overlaps(&all).map(|()| all)
}

/// Two items may bind the same register only for different stages.
fn check_overlaps(sorted: &[Registers]) -> Result<(), BadSignature> {
    for stage in 1..=LAST_VISIBILITY {
        let seen = sorted
            .iter()
            .filter(|it| [VISIBLE_TO_ALL, stage].contains(&it.visibility));
        for (first, next) in seen.clone().zip(seen.skip(1)) {
            if (first.class, first.space) == (next.class, next.space) && next.lower <= first.upper {
                return Err(BadSignature::Overlap(first.item, next.item));
            }
        }
    }
    Ok(())
}

fn table_fault(ranges: &[Range]) -> Option<&'static str> {
    const END: u64 = 1 << 32;
    let samplers = ranges
        .iter()
        .filter(|it| it.class == Class::Sampler)
        .count();
    if samplers > 0 && samplers < ranges.len() {
        return Some("mixes samplers with other resources");
    }
    let mut next = 0;
    for &Range {
        class,
        count,
        register,
        flags,
        offset,
        ..
    } in ranges
    {
        let start = if offset == OPEN { next } else { offset.into() };
        next = if count == OPEN {
            END
        } else {
            start + u64::from(count)
        };
        let data = flags & DATA_FLAGS;
        let has_bad_flags = flags & !(DATA_FLAGS | DESCRIPTORS_VOLATILE | DESCRIPTORS_STATIC) != 0
            || data.count_ones() > u32::from(class != Class::Sampler)
            || flags & DESCRIPTORS_VOLATILE != 0 && flags & (DATA_STATIC | DESCRIPTORS_STATIC) != 0;
        let faults = [
            (count == 0, "has an empty range"),
            (start >= END, "appends a range to an unbounded one"),
            (
                next > END || count != OPEN && u64::from(register) + u64::from(count) > END,
                "has a range that runs past the end",
            ),
            (
                has_bad_flags,
                "has a range with unknown or conflicting flags",
            ),
        ];
        if let Some(&(_, fault)) = faults.iter().find(|it| it.0) {
            return Some(fault);
        }
    }
    None
}

fn sampler_fault(sampler: &StaticSampler) -> Option<&'static str> {
    // Above these bits, a filter says how texels are combined: 0 is the average and 1 a comparison.
    const FILTER_BITS: u32 = 7;
    const FILTERS: [u32; 9] = [0x00, 0x01, 0x04, 0x05, 0x10, 0x11, 0x14, 0x15, 0x55];
    let [
        filter,
        u,
        v,
        w,
        bias,
        anisotropy,
        comparison,
        border,
        min_lod,
        max_lod,
        _,
        _,
        visibility,
    ] = *sampler;
    let reduction = filter >> FILTER_BITS;
    let faults = [
        (
            reduction > 3 || !FILTERS.contains(&(filter % (1 << FILTER_BITS))),
            "has an unknown filter",
        ),
        (
            ![u, v, w].iter().all(|it| (1..=5).contains(it)),
            "has an unknown address mode",
        ),
        (
            !(-16.0..=15.99).contains(&f32::from_bits(bias)),
            "has a bias that is not from -16 to 15.99",
        ),
        (anisotropy > 16, "has an anisotropy above 16"),
        (
            reduction == 1 && !(1..=8).contains(&comparison),
            "has an unknown comparison",
        ),
        (border > 4, "has an unknown border colour"),
        (
            [min_lod, max_lod]
                .iter()
                .any(|&it| f32::from_bits(it).is_nan()),
            "has NaN as a level of detail",
        ),
        (visibility > LAST_VISIBILITY, "has an unknown visibility"),
    ];
    faults.iter().find(|it| it.0).map(|it| it.1)
}
