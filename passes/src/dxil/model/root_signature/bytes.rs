//! A root signature as Direct3D serialises it. Every field is a word.
//!
//! The header gives the offsets of the parameters and of the samplers. Each parameter gives the
//! offset of its body, and a table's body that of its ranges.

use super::{Body, Parameter, Range, RootSignature};
use crate::dxil::model::resources::Class;

const HEADER_WORDS: usize = 6;
const PARAMETER_WORDS: usize = 3;

const TABLE: u32 = 0;
const CONSTANTS: u32 = 1;
/// The kinds of root descriptor, which are numbered from 2.
const DESCRIPTORS: [(u32, Class); 3] = [(2, Class::CBuffer), (3, Class::Srv), (4, Class::Uav)];

impl RootSignature {
    fn has_flags(&self) -> bool {
        self.version > 1
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let offset = |words: usize| 4 * words as u32;
        let flags = |flags: u32| self.has_flags().then_some(flags);
        let bodies_start = HEADER_WORDS + PARAMETER_WORDS * self.parameters.len();
        let (mut parameters, mut bodies) = (Vec::new(), Vec::new());
        for Parameter { visibility, body } in &self.parameters {
            let start = bodies_start + bodies.len();
            let kind = match *body {
                Body::Table(ref ranges) => {
                    bodies.extend([ranges.len() as u32, offset(start + 2)]);
                    for range in ranges {
                        bodies.extend([
                            range.class as u32,
                            range.count,
                            range.register,
                            range.space,
                        ]);
                        bodies.extend(flags(range.flags));
                        bodies.push(range.offset);
                    }
                    TABLE
                }
                Body::Constants {
                    register,
                    space,
                    words,
                } => {
                    bodies.extend([register, space, words]);
                    CONSTANTS
                }
                Body::Descriptor {
                    class,
                    register,
                    space,
                    flags: own,
                } => {
                    bodies.extend([register, space].into_iter().chain(flags(own)));
                    let row = DESCRIPTORS.iter().find(|row| row.1 == class);
                    row.expect("a sampler has no root descriptor").0
                }
            };
            parameters.extend([kind, *visibility, offset(start)]);
        }
        let header: [u32; HEADER_WORDS] = [
            self.version,
            self.parameters.len() as u32,
            offset(HEADER_WORDS),
            self.samplers.len() as u32,
            offset(bodies_start + bodies.len()),
            self.flags,
        ];
        let words = [
            &header[..],
            &parameters,
            &bodies,
            self.samplers.as_flattened(),
        ]
        .concat();
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }

    /// Reads what [`RootSignature::to_bytes`] writes, and no other arrangement of the same words.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let mut words = Words(bytes);
        let [version, parameter_count, _, sampler_count, _, flags] = words.take()?;
        let mut signature = Self {
            version,
            flags,
            ..Self::default()
        };
        let heads = (0..parameter_count).map(|_| words.take::<PARAMETER_WORDS>());
        for [kind, visibility, _] in heads.collect::<Option<Vec<_>>>()? {
            let body = words.body(kind, signature.has_flags())?;
            signature.parameters.push(Parameter { visibility, body });
        }
        signature.samplers = (0..sampler_count)
            .map(|_| words.take())
            .collect::<Option<_>>()?;
        (signature.to_bytes() == bytes).then_some(signature)
    }
}

/// The bytes that are still to be read.
struct Words<'a>(&'a [u8]);

impl Words<'_> {
    fn take<const N: usize>(&mut self) -> Option<[u32; N]> {
        let (words, _) = self.0.split_off(..4 * N)?.as_chunks();
        Some(std::array::from_fn(|index| {
            u32::from_le_bytes(words[index])
        }))
    }

    fn flags(&mut self, present: bool) -> Option<u32> {
        if present {
            self.take().map(|[flags]| flags)
        } else {
            Some(0)
        }
    }

    fn body(&mut self, kind: u32, has_flags: bool) -> Option<Body> {
        Some(match kind {
            TABLE => {
                let [count, _] = self.take()?;
                Body::Table(
                    (0..count)
                        .map(|_| self.range(has_flags))
                        .collect::<Option<_>>()?,
                )
            }
            CONSTANTS => {
                let [register, space, words] = self.take()?;
                Body::Constants {
                    register,
                    space,
                    words,
                }
            }
            _ => {
                let class = DESCRIPTORS.iter().find(|row| row.0 == kind)?.1;
                let [register, space] = self.take()?;
                Body::Descriptor {
                    class,
                    register,
                    space,
                    flags: self.flags(has_flags)?,
                }
            }
        })
    }

    fn range(&mut self, has_flags: bool) -> Option<Range> {
        let [class, count, register, space] = self.take()?;
        let (flags, [offset]) = (self.flags(has_flags)?, self.take()?);
        let class = *Class::ALL.get(class as usize)?;
        Some(Range {
            class,
            count,
            register,
            space,
            flags,
            offset,
        })
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    fn any_signature(rng: &mut Rng) -> RootSignature {
        let version = rng.u32(1..=2);
        let flags = |rng: &mut Rng| if version > 1 { rng.u32(..) } else { 0 };
        let range = |rng: &mut Rng| Range {
            class: Class::ALL[rng.usize(..4)],
            count: rng.u32(..),
            register: rng.u32(..),
            space: rng.u32(..),
            flags: flags(rng),
            offset: rng.u32(..),
        };
        let parameter = |rng: &mut Rng| {
            let (register, space) = (rng.u32(..), rng.u32(..));
            let body = match rng.usize(..5) {
                0 => Body::Table((0..rng.usize(..4)).map(|_| range(rng)).collect()),
                1 => Body::Constants {
                    register,
                    space,
                    words: rng.u32(..),
                },
                kind => Body::Descriptor {
                    class: DESCRIPTORS[kind - 2].1,
                    register,
                    space,
                    flags: flags(rng),
                },
            };
            Parameter {
                visibility: rng.u32(..8),
                body,
            }
        };
        RootSignature {
            version,
            flags: rng.u32(..),
            parameters: (0..rng.usize(..5)).map(|_| parameter(rng)).collect(),
            samplers: (0..rng.usize(..3))
                .map(|_| std::array::from_fn(|_| rng.u32(..)))
                .collect(),
        }
    }

    #[test]
    fn what_is_written_is_read_back() {
        for seed in 0..500 {
            let signature = any_signature(&mut Rng::with_seed(seed));
            let read = RootSignature::from_bytes(&signature.to_bytes());
            assert_eq!(read, Some(signature), "seed {seed}");
        }
    }

    #[test]
    fn damaged_bytes_are_never_taken_for_the_original() {
        for seed in 0..2000 {
            let rng = &mut Rng::with_seed(seed);
            let signature = any_signature(rng);
            let mut bytes = signature.to_bytes();
            let place = rng.usize(..bytes.len());
            assert_eq!(
                RootSignature::from_bytes(&bytes[..place]),
                None,
                "seed {seed}"
            );
            bytes[place] ^= rng.u8(1..);
            assert_ne!(
                RootSignature::from_bytes(&bytes),
                Some(signature),
                "seed {seed}"
            );
        }
    }
}
