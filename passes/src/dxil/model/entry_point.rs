//! Entry points, as a front end's attributes or DXIL's metadata describe them.

use super::metadata::{as_numbers, as_tagged, entry_tag};
use super::root_signature::RootSignature;
use super::shader_flags::Flags;
use super::target::{Stage, Target};
use crate::ir::{Function, Metadata};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem};

/// A function that the runtime can start.
#[derive(Clone, Debug)]
pub(crate) struct EntryPoint<'ir> {
    pub function: Function<'ir>,
    pub stage: Stage,
    /// The size of a compute shader's thread group.
    pub threads: Option<[u32; 3]>,
    pub wave_size: Option<WaveSize>,
    pub root_signature: Option<RootSignature>,
}

/// The numbers of lanes in a wave that a compute shader can run with.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WaveSize {
    pub min: u32,
    /// 0 if only `min` will do.
    pub max: u32,
    /// 0 if any will do.
    pub preferred: u32,
}

/// LLVM's tests match the messages that start with a capital.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BadEntry {
    #[error("\"hlsl.shader\" names no stage")]
    UnknownStage,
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
    const KIND: DiagnosticKind = DiagnosticKind::Target;

    fn help(&self) -> Option<String> {
        let help = match self {
            Self::Threads(_) => "give x,y,z, with z at most 64 and a product from 1 to 1024",
            Self::WaveSize(_) => {
                "give least,most,preferred: powers of two from 4 to 128 in order, or 0"
            }
            _ => return None,
        };
        Some(help.into())
    }
}

impl<'ir> EntryPoint<'ir> {
    fn new(function: Function<'ir>, stage: Stage) -> Self {
        Self {
            function,
            stage,
            threads: None,
            wave_size: None,
            root_signature: None,
        }
    }

    /// Reads the `hlsl.*` attributes.
    pub(super) fn from_attributes(
        function: Function<'ir>,
        target: Target,
    ) -> Result<Self, BadEntry> {
        let stage = Stage::of_entry(function).ok_or(BadEntry::UnknownStage)?;
        let mut entry = Self::new(function, stage);
        if stage != Stage::Compute {
            return Ok(entry);
        }
        if let Some(text) = function.string_attribute("hlsl.numthreads") {
            let threads = triple(&text).filter(is_group_size);
            entry.threads = Some(threads.ok_or_else(|| BadEntry::Threads(text.into()))?);
        }
        if let Some(text) = function.string_attribute("hlsl.wavesize") {
            let sizes = triple(&text).and_then(WaveSize::new);
            entry.wave_size = match sizes.ok_or_else(|| BadEntry::WaveSize(text.into()))? {
                WaveSize { min: 0, .. } => None,
                _ if !target.at_least(6) => return Err(BadEntry::WaveSizeTooEarly),
                WaveSize { max: 1.., .. } if !target.at_least(8) => {
                    return Err(BadEntry::WaveRangeTooEarly);
                }
                sizes => Some(sizes),
            };
        }
        Ok(entry)
    }

    /// Reads a node of `!dx.entryPoints`, and the shader flags in it; `None` if it is malformed.
    /// A library's first node has only the flags.
    pub(super) fn from_metadata(
        node: Metadata<'ir>,
        target: Target,
    ) -> Option<(Option<Self>, Flags)> {
        let [function, name, None, _, properties] = node.operands()[..] else {
            return None;
        };
        name?.as_str()?;
        let mut entry = match function {
            Some(it) => Some(Self::new(it.as_constant()?.as_function()?, target.stage)),
            None => None,
        };
        let mut flags = Flags::empty();
        for (tag, value) in as_tagged(properties)? {
            match tag {
                entry_tag::FLAGS => flags = Flags::from_bits(value.as_constant()?.as_u64()?)?,
                _ => entry.as_mut()?.read_property(tag, value, target)?,
            }
        }
        Some((entry, flags))
    }

    fn read_property(&mut self, tag: u32, value: Metadata<'ir>, target: Target) -> Option<()> {
        match tag {
            entry_tag::STAGE if target.stage == Stage::Library => {
                self.stage = Stage::with_number(value.as_u32()?)?;
            }
            entry_tag::THREADS => self.threads = Some(as_numbers(value).filter(is_group_size)?),
            entry_tag::ROOT_SIGNATURE if target.stage == Stage::Library => {
                self.root_signature = Some(RootSignature::from_metadata(value)?);
            }
            entry_tag::WAVE_RANGE if target.at_least(8) => {
                self.wave_size = Some(WaveSize::new(as_numbers(value)?)?);
            }
            entry_tag::WAVE_SIZE if target.at_least(6) && !target.at_least(8) => {
                let [size] = as_numbers(value)?;
                self.wave_size = Some(WaveSize::new([size, 0, 0])?);
            }
            _ => return None,
        }
        Some(())
    }
}

impl WaveSize {
    fn new(sizes @ [min, max, preferred]: [u32; 3]) -> Option<Self> {
        let is_size =
            |&size: &u32| size == 0 || size.is_power_of_two() && (4..=128).contains(&size);
        // A range of one size must be written as that size alone.
        let size = if max == min || max == 0 {
            Self {
                min,
                max: 0,
                preferred: 0,
            }
        } else {
            Self {
                min,
                max,
                preferred,
            }
        };
        let [least, most] = size.bounds();
        let is_ordered = least <= most && (preferred == 0 || (least..=most).contains(&preferred));
        (sizes.iter().all(is_size) && is_ordered && (min > 0 || max == 0)).then_some(size)
    }

    /// The least and the most lanes.
    pub(crate) fn bounds(self) -> [u32; 2] {
        [self.min, if self.max == 0 { self.min } else { self.max }]
    }
}

/// Reads up to three numbers with commas between them. Those left out are 0.
fn triple(text: &str) -> Option<[u32; 3]> {
    let numbers = text.split(',').map(|it| it.trim().parse().ok());
    let mut numbers: Vec<u32> = numbers.collect::<Option<_>>()?;
    numbers.resize(numbers.len().max(3), 0);
    numbers.try_into().ok()
}

fn is_group_size(&[x, y, z]: &[u32; 3]) -> bool {
    z <= 64 && (1..=1024).contains(&x.saturating_mul(y).saturating_mul(z))
}
