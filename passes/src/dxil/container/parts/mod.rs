//! The parts of a container. The validator rebuilds most of them from the module and compares the
//! bytes, so each has the exact form that the module's validator version knows.

mod pipeline_state;
mod runtime_data;

use md5::{Digest, Md5};

use crate::dxil::model::resources::{Binding, Class};
use crate::dxil::model::shader_info::ShaderInfo;
use crate::dxil::model::target::{Stage, Version};
use crate::ir::Module;

/// Each part's name and data, in the order that Microsoft's compiler gives them.
pub(super) fn all<'ir>(
    module: &Module<'ir>,
    info: &ShaderInfo<'ir>,
    bitcode: &[u8],
) -> Vec<([u8; 4], Vec<u8>)> {
    let mut parts = vec![(*b"SFI0", info.flags.features().to_le_bytes().into())];
    if info.is_library() {
        parts.push((*b"RDAT", runtime_data::write(module, info)));
    } else {
        let entry = &info.entry_points[0];
        // No elements, which would start right after these two words.
        let empty_signature = Vec::from_words([0, 8]);
        parts.push((*b"ISG1", empty_signature.clone()));
        parts.push((*b"OSG1", empty_signature));
        parts.push((*b"PSV0", pipeline_state::write(info, entry)));
        parts.extend(
            entry
                .root_signature
                .as_ref()
                .map(|it| (*b"RTS0", it.to_bytes())),
        );
    }
    if info.validator >= Version::new(1, 5) {
        // The first word would say that the hash covers the source too.
        parts.push((*b"HASH", [&[0; 4], &Md5::digest(bitcode)[..]].concat()));
    }
    parts.push((*b"DXIL", program(info, bitcode)));
    parts
}

fn program(info: &ShaderInfo<'_>, bitcode: &[u8]) -> Vec<u8> {
    const HEADER_WORDS: u32 = 6;
    /// From the inner magic number.
    const BITCODE_OFFSET: u32 = 16;
    let (target, size) = (info.target, bitcode.len() as u32);
    let mut part = Vec::from_words([
        profile_word(target.stage, target.shader_model),
        HEADER_WORDS + size / 4,
        u32::from_le_bytes(*b"DXIL"),
        target.dxil_version.major << 8 | target.dxil_version.minor,
        BITCODE_OFFSET,
    ]);
    part.put_sized(bitcode);
    part
}

fn profile_word(stage: Stage, model: Version) -> u32 {
    (stage as u32) << 16 | model.major << 4 | model.minor
}

/// The resources in the order of the parts, which is not that of the metadata.
fn resources<'a, 'ir>(info: &'a ShaderInfo<'ir>) -> impl Iterator<Item = &'a Binding<'ir>> {
    let classes = [Class::CBuffer, Class::Sampler, Class::Srv, Class::Uav];
    classes
        .into_iter()
        .flat_map(|class| info.resources.of_class(class))
}

/// Writing little-endian words into bytes.
pub(super) trait Bytes: Default {
    fn put_words(&mut self, words: impl IntoIterator<Item = u32>);

    /// Appends the size of `data` and then `data`, both padded to a whole word.
    fn put_sized(&mut self, data: &[u8]);

    fn from_words(words: impl IntoIterator<Item = u32>) -> Self {
        let mut bytes = Self::default();
        bytes.put_words(words);
        bytes
    }
}

impl Bytes for Vec<u8> {
    fn put_words(&mut self, words: impl IntoIterator<Item = u32>) {
        self.extend(words.into_iter().flat_map(u32::to_le_bytes));
    }

    fn put_sized(&mut self, data: &[u8]) {
        let size = data.len().next_multiple_of(4);
        self.put_words([size as u32]);
        self.extend(data);
        self.resize(self.len() + size - data.len(), 0);
    }
}
