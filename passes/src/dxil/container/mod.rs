//! The file that Direct3D loads: final DXIL as bitcode, and the parts that describe it.
//!
//! ```text
//! "DXBC"  digest  version  size  count  offsets...
//! "SFI0"  size  ...        the features that the GPU must have
//! "PSV0"  size  ...        the stage, the thread counts and the bindings
//! "DXIL"  size  ...        the program
//! ```
//!
//! The digest tells the runtime that the validator was satisfied, so [`write`] must be given only
//! what `dxil-verify` has accepted. `docs/containers.md` lists the parts.

mod bitcode;
mod digest;
mod parts;

use super::model::shader_info::ShaderInfo;
use super::model::target::Version;
use crate::ir::Module;
use crate::pipeline::diagnostic::{DiagnosticKind, Problem};
use parts::Bytes;

/// The magic number, the digest, the version, the size and the count of parts.
const HEADER_BYTES: usize = 32;
/// The digest stands here, and covers all that follows it.
const DIGEST: std::ops::Range<usize> = 4..20;
/// Version 1.0, as two 16-bit numbers.
const VERSION: u32 = 1;

/// Legal DXIL that a container cannot hold.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unwritable {
    #[error("a container cannot be signed for validator version 0.0, which turns validation off")]
    NoValidator,
    #[error("a container cannot hold a library of shader model {0}; libraries start at 6.3")]
    OldLibrary(Version),
    #[error("the container would take 4 GiB or more")]
    TooLarge,
    #[error("LLVM 3.7's bitcode cannot express {0}")]
    Inexpressible(String),
}

impl Problem for Unwritable {
    const KIND: DiagnosticKind = DiagnosticKind::Validation;
}

pub(crate) fn write<'ir>(
    module: &Module<'ir>,
    info: &ShaderInfo<'ir>,
) -> Result<Vec<u8>, Unwritable> {
    if info.validator.major == 0 {
        return Err(Unwritable::NoValidator);
    }
    if info.is_library() && !info.target.at_least(3) {
        return Err(Unwritable::OldLibrary(info.target.shader_model));
    }
    let parts = parts::all(module, info, &bitcode::write(module)?);
    let (mut offsets, mut end) = (Vec::new(), HEADER_BYTES + 4 * parts.len());
    for (_, data) in &parts {
        offsets.push(end as u32);
        end += 8 + data.len();
    }
    let size = u32::try_from(end).map_err(|_| Unwritable::TooLarge)?;
    let mut file = Vec::with_capacity(end);
    file.extend(b"DXBC");
    file.resize(DIGEST.end, 0);
    file.put_words([VERSION, size, parts.len() as u32]);
    file.put_words(offsets);
    for (name, data) in parts {
        file.extend(name);
        file.put_sized(&data);
    }
    let digest = digest::retail(&file[DIGEST.end..]);
    file[DIGEST].copy_from_slice(&digest);
    Ok(file)
}
