//! `PSV0`: what the runtime checks a pipeline state against, without reading the bitcode.

use super::{Bytes, resources};
use crate::dxil::model::entry_point::EntryPoint;
use crate::dxil::model::resources::{Binding, Class, Kind};
use crate::dxil::model::shader_info::ShaderInfo;

pub(super) fn write(info: &ShaderInfo<'_>, entry: &EntryPoint<'_>) -> Vec<u8> {
    // Each version appends to the records of the one before.
    let version = match info.validator.minor {
        0 => 0,
        1..=5 => 1,
        6 | 7 => 2,
        _ => 3,
    };

    // Four words describe the stage, and are zero for one without inputs and outputs.
    let mut header = Vec::from_words([0; 4]);
    header.put_words(entry.wave_size.map_or([0, u32::MAX], |it| it.bounds()));
    let mut strings = vec![0];
    if version >= 1 {
        // The stage is a byte, and the next eleven are about signatures.
        header.put_words([entry.stage as u32, 0, 0]);
    }
    if version >= 2 {
        header.put_words(entry.threads.unwrap_or_default());
    }
    if version >= 3 {
        header.put_words([strings.len() as u32]);
        strings.extend(entry.function.name().bytes().chain([0]));
    }

    let mut part = Vec::new();
    part.put_sized(&header);
    let (count, words) = (
        resources(info).count() as u32,
        if version >= 2 { 6 } else { 4 },
    );
    part.put_words([count]);
    if count > 0 {
        part.put_words([4 * words as u32]);
    }
    for binding in resources(info) {
        let record = [
            resource_type(binding),
            binding.space,
            binding.lower,
            binding.upper(),
            binding.ty.kind as u32,
            binding.has_atomic64.into(),
        ];
        part.put_words(record.into_iter().take(words));
    }
    if version >= 1 {
        part.put_sized(&strings);
        let semantic_indices = 0;
        part.put_words([semantic_indices]);
    }
    part
}

fn resource_type(binding: &Binding<'_>) -> u32 {
    let typed = match binding.ty.class {
        Class::Sampler => return 1,
        Class::CBuffer => return 2,
        Class::Srv => 3,
        Class::Uav => 6,
    };
    match binding.ty.kind {
        Kind::RawBuffer => typed + 1,
        Kind::StructuredBuffer => typed + 2 + u32::from(binding.has_counter),
        _ => typed,
    }
}
