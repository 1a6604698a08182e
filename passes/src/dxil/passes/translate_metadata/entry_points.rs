//! `!dx.entryPoints`.

use super::{number, numbers};
use crate::dxil::model::shader_flags::Flags;
use crate::dxil::model::target::{Stage, Target, entry_points};
use crate::ir::{Function, Metadata, Module};
use crate::pipeline::diagnostic::{Problem, Report};

pub(crate) const FLAGS_TAG: u32 = 0;
pub(crate) const THREADS_TAG: u32 = 4;
pub(crate) const STAGE_TAG: u32 = 8;
const WAVE_SIZE_TAG: u32 = 11;
const WAVE_RANGE_TAG: u32 = 23;

#[derive(Debug, thiserror::Error)]
enum BadEntry {
    #[error("Non-library shader: One and only one entry expected")]
    Several,
    #[error("\"hlsl.shader\" names no stage")]
    UnknownStage,
    #[error(
        "Shader stage '{}' for entry '{name}' different from specified target profile '{wanted}'",
        found.profile()
    )]
    WrongStage {
        name: String,
        found: Stage,
        wanted: Stage,
    },
    #[error("\"hlsl.numthreads\"=\"{0}\" is not a size of thread group")]
    Threads(String),
    #[error("\"hlsl.wavesize\"=\"{0}\" is not a size of wave")]
    WaveSize(String),
    #[error(
        "Shader model 6.6 or greater is required to specify the \"hlsl.wavesize\" function attribute"
    )]
    WaveSizeTooEarly,
    #[error(
        "Shader model 6.8 or greater is required to specify wave size range values of the \
         \"hlsl.wavesize\" function attribute"
    )]
    WaveRangeTooEarly,
}

impl Problem for BadEntry {
    fn help(&self) -> Option<String> {
        Some(
            match self {
                Self::Several => "for several entry points, end the triple in -library",
                Self::Threads(_) => "give x,y,z, with z at most 64 and a product from 1 to 1024",
                Self::WaveSize(_) => "give least,most,preferred: powers of two from 4 to 128, or 0",
                _ => return None,
            }
            .into(),
        )
    }
}

type Properties<'ir> = Vec<Option<Metadata<'ir>>>;

pub(super) fn write<'ir>(
    module: &Module<'ir>,
    target: Target,
    flags: Flags,
    resources: Option<Metadata<'ir>>,
    report: &mut Report,
) {
    let add = |function: Option<Function<'ir>>, properties: Properties<'ir>| {
        let entry = module.metadata_node([
            function.map(|function| Metadata::constant(function.value())),
            Some(module.metadata_string(&function.map(|it| it.name()).unwrap_or_default())),
            None,
            resources,
            (!properties.is_empty()).then(|| module.metadata_node(properties)),
        ]);
        module.add_named_metadata("dx.entryPoints", entry);
    };
    let mut shared = Properties::new();
    if !flags.is_empty() {
        let bits = Metadata::constant(module.int(64).const_int(flags.bits().cast_signed()));
        shared.extend([number(module, FLAGS_TAG), Some(bits)]);
    }
    let entries = entry_points(module);
    if target.stage == Stage::Library {
        add(None, std::mem::take(&mut shared));
    } else if let Some(&second) = entries.get(1) {
        report.error_in(second, BadEntry::Several);
    }
    for entry in entries {
        match properties(module, target, entry) {
            Ok(own) => add(Some(entry), [shared.clone(), own].concat()),
            Err(problem) => report.error_in(entry, problem),
        }
    }
}

fn properties<'ir>(
    module: &Module<'ir>,
    target: Target,
    entry: Function<'ir>,
) -> Result<Properties<'ir>, BadEntry> {
    let stage = Stage::of_entry(entry).ok_or(BadEntry::UnknownStage)?;
    let mut properties = Properties::new();
    if target.stage == Stage::Library {
        properties.extend([number(module, STAGE_TAG), number(module, stage as u32)]);
    } else if stage != target.stage {
        return Err(BadEntry::WrongStage {
            name: entry.name(),
            found: stage,
            wanted: target.stage,
        });
    }
    if stage != Stage::Compute {
        return Ok(properties);
    }
    let mut add = |tag, values: &[u32]| {
        properties.extend([number(module, tag), Some(numbers(module, values))]);
    };
    if let Some(text) = entry.string_attribute("hlsl.numthreads") {
        add(
            THREADS_TAG,
            &threads(&text).ok_or_else(|| BadEntry::Threads(text.into()))?,
        );
    }
    if let Some(text) = entry.string_attribute("hlsl.wavesize") {
        match wave_sizes(&text).ok_or_else(|| BadEntry::WaveSize(text.into()))? {
            [0, ..] => {}
            range if target.at_least(8) => add(WAVE_RANGE_TAG, &range),
            _ if !target.at_least(6) => return Err(BadEntry::WaveSizeTooEarly),
            [size, 0, _] => add(WAVE_SIZE_TAG, &[size]),
            _ => return Err(BadEntry::WaveRangeTooEarly),
        }
    }
    Ok(properties)
}

fn list(text: &str) -> Option<Vec<u32>> {
    text.split(',').map(|it| it.trim().parse().ok()).collect()
}

fn threads(text: &str) -> Option<[u32; 3]> {
    let [x, y, z] = list(text)?.try_into().ok()?;
    let total = x.checked_mul(y)?.checked_mul(z)?;
    (z <= 64 && (1..=1024).contains(&total)).then_some([x, y, z])
}

fn wave_sizes(text: &str) -> Option<[u32; 3]> {
    let mut sizes = list(text)?;
    sizes.resize(sizes.len().max(3), 0);
    let valid = |&size: &u32| size == 0 || size.is_power_of_two() && (4..=128).contains(&size);
    sizes.iter().all(valid).then(|| sizes.try_into().ok())?
}
