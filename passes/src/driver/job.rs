//! One module's way from its file through the pipeline to its result.

use std::io::{self, Read};
use std::path::Path;
use std::{fs, mem};

use inkwell::context::Context;

use super::flags::Flags;
use super::output;
use super::trace::Trace;
use crate::{Error, Format, Pipeline, ir, read_module};

pub(super) struct Job<'a> {
    pub flags: &'a Flags,
    pub pipeline: &'a Pipeline,
    pub input: &'a Path,
    pub output: &'a Path,
}

/// A failure, as the text for standard error.
pub(super) struct Failure(pub String);

pub(super) fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn name_of(path: &Path, stream: &str) -> String {
    if is_standard_stream(path) {
        stream.to_owned()
    } else {
        path.display().to_string()
    }
}

impl Job<'_> {
    /// Hands `emit` whatever the passes and the debugging flags print.
    pub(super) fn run(&self, emit: &mut dyn FnMut(&str)) -> Result<(), Failure> {
        let bytes = self
            .read()
            .map_err(|error| self.failure(&format!("cannot read it: {error}")))?;
        let is_last = self.flags.out_dir.is_none();
        let context = Context::create();
        let module = read_module(
            &context,
            &bytes,
            &self.name(),
            self.flags.mtriple.as_deref(),
        )
        .map_err(|error| self.explain(&error))?;
        drop(bytes);

        let mut trace = Trace::new(&self.flags.trace, &module, emit);
        // A container has no local names, and making them up takes a tenth of the time.
        if self.flags.format() == Some(Format::Container) && !trace.prints_modules() {
            ir::discard_new_names(&context);
        }
        // Text is printed as it is written, further down.
        let result = match self.flags.format() {
            None | Some(Format::Text) => self
                .pipeline
                .run_observed(&module, &mut trace)
                .map(|()| Vec::new()),
            Some(format) => self.pipeline.compile(&module, format, &mut trace),
        };
        trace.finish();
        let bytes = result.map_err(|error| self.explain(&error))?;
        match self.flags.format() {
            None => {}
            Some(Format::Text) => self.write(&|out| ir::write_module(&module, out))?,
            Some(_) => self.write(&|out| out.write_all(&bytes))?,
        }

        if is_last {
            // The process is about to end, which frees a large module much faster.
            mem::forget(module);
            mem::forget(context);
        }
        Ok(())
    }

    fn name(&self) -> String {
        name_of(self.input, "<stdin>")
    }

    fn read(&self) -> io::Result<Vec<u8>> {
        if !is_standard_stream(self.input) {
            return fs::read(self.input);
        }
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn write(&self, contents: output::Contents<'_>) -> Result<(), Failure> {
        let written = if is_standard_stream(self.output) {
            output::to_stdout(contents)
        } else {
            output::to_file(self.output, contents)
        };
        written.map_err(|error| {
            let output = name_of(self.output, "<stdout>");
            self.failure(&format!("cannot write {output}: {error}"))
        })
    }

    fn failure(&self, message: &dyn std::fmt::Display) -> Failure {
        Failure(format!("{}: error: {message}\n", self.name()))
    }

    fn explain(&self, error: &Error) -> Failure {
        match error {
            Error::Syntax { line, column, .. } => {
                Failure(format!("{}:{line}:{column}: error: {error}\n", self.name()))
            }
            Error::Refused(diagnostics) => Failure(
                diagnostics
                    .iter()
                    .map(|diagnostic| self.failure(diagnostic).0)
                    .collect(),
            ),
            Error::Pipeline { .. } => Failure(format!("shader-opt: error: {error}\n")),
            _ => self.failure(error),
        }
    }
}
