//! The last step: from a module to the bytes of a file.

use inkwell::module::Module;

use crate::dxil::container;
use crate::dxil::passes::verify;
use crate::ir::Session;
use crate::pipeline::diagnostic::{OrReport, Report};
use crate::{Error, Observer, Pipeline, print_module};

/// A kind of output file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// LLVM 22's IR, as text.
    Text,
    /// LLVM 22's bitcode.
    Bitcode,
    /// A signed DXIL container, which Direct3D 12 loads.
    Container,
}

impl Format {
    /// How the name of such a file ends, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Text => "ll",
            Self::Bitcode => "bc",
            Self::Container => "dxil",
        }
    }
}

impl Pipeline {
    /// As [`Pipeline::run_observed`], and then writes the result in `format`.
    ///
    /// A container is written only if the result is final DXIL that `dxil-verify` accepts.
    pub fn compile(
        &self,
        module: &Module<'_>,
        format: Format,
        observer: &mut dyn Observer,
    ) -> Result<Vec<u8>, Error> {
        // Writing a container starts with that pass, so it need not end the pipeline too.
        let repeats = format == Format::Container
            && !observer.follows_each_pass()
            && self.names().last() == Some("dxil-verify");
        self.run_steps(
            self.names().count() - usize::from(repeats),
            module,
            observer,
        )?;
        Ok(match format {
            Format::Text => print_module(module),
            Format::Bitcode => module.write_bitcode_to_memory().as_slice().to_vec(),
            Format::Container => write_container(module)?,
        })
    }
}

/// Lowers a front end's module to DXIL, in place, and gives the container's bytes.
pub fn compile_dxil(module: &Module<'_>) -> Result<Vec<u8>, Error> {
    Pipeline::parse("dxil")?.compile(module, Format::Container, &mut ())
}

fn write_container(module: &Module<'_>) -> Result<Vec<u8>, Error> {
    let mut report = Report::default();
    let bytes = Session::new(module).edit(|module| {
        let info = verify::verified(module, &mut report)?;
        container::write(module, &info).or_report(&mut report)
    });
    bytes.ok_or(Error::Refused(report.diagnostics))
}
