//! The last step: from a module to the bytes of a file.

use inkwell::module::Module;

use crate::{Error, Observer, Pipeline, print_module};

/// A kind of output file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// LLVM 22's IR, as text.
    Text,
    /// LLVM 22's bitcode.
    Bitcode,
}

impl Format {
    /// How the name of such a file ends, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Text => "ll",
            Self::Bitcode => "bc",
        }
    }
}

impl Pipeline {
    /// As [`Pipeline::run_observed`], and then writes the result in `format`.
    pub fn compile(
        &self,
        module: &Module<'_>,
        format: Format,
        observer: &mut dyn Observer,
    ) -> Result<Vec<u8>, Error> {
        self.run_observed(module, observer)?;
        Ok(match format {
            Format::Text => print_module(module),
            Format::Bitcode => module.write_bitcode_to_memory().as_slice().to_vec(),
        })
    }
}
