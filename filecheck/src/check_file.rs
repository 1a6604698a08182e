//! Compiled check text, and the functions that compile and check in one call.

use std::fmt;
use std::io;
use std::sync::Arc;

use crate::check::event::Verbosity;
use crate::check::report::Report;
use crate::failure::Failure;
use crate::limits;
use crate::options::Options;
use crate::parse::tables::{Checks, Tables};
use crate::parse::{self, Style};
use crate::text::sources::Sources;
use crate::text::{Source, Text};

/// Compiled check text. It can check any number of inputs, on any threads, and clones cheaply.
///
/// ```
/// use lowerdeck_filecheck::{CheckFile, Options};
///
/// let checks = CheckFile::new("CHECK: r[[#N:]], r[[#N+1]]", &Options::default());
/// assert!(checks.is_err(), "a number cannot be used on the line that defines it");
///
/// let checks = CheckFile::new("CHECK: load r[[#N:]]\nCHECK: store r[[#N+1]]", &Options::default())?;
/// assert!(checks.check("load r1\nstore r2").is_ok());
/// assert!(checks.check("load r1\nstore r1").is_err());
/// # Ok::<(), lowerdeck_filecheck::Failure>(())
/// ```
#[derive(Clone)]
pub struct CheckFile(Arc<Checks>);

impl CheckFile {
    /// Compiles check text, which messages call `<checks>`.
    pub fn new(text: impl AsRef<[u8]>, options: &Options) -> Result<Self, Failure> {
        Self::named("<checks>", text, options)
    }

    /// Compiles check text, which messages call `name`.
    pub fn named(name: &str, text: impl AsRef<[u8]>, options: &Options) -> Result<Self, Failure> {
        parse::validate(options).map_err(|errors| Failure::unusable(Sources::default(), errors))?;
        let sources = Sources::read(name, text.as_ref().into(), options)
            .map_err(|error| unreadable(name, &error))?;
        let mut errors = Vec::new();
        match parse::parse(&sources, options, &mut errors) {
            Ok(tables) if errors.is_empty() => Ok(Self::from_parts(sources, tables, options)),
            result => Err(Failure::unusable(sources, result.err().unwrap_or(errors))),
        }
    }

    /// Checks an input.
    pub fn check(&self, input: impl AsRef<[u8]>) -> Result<(), Failure> {
        const NAME: &str = "<input>";
        let input = self
            .read_input(input.as_ref().into())
            .map_err(|error| unreadable(NAME, &error))?;
        if self.refuses(&input) {
            return Err(Failure::general(Style::Plain, format!("'{NAME}' is empty")));
        }
        let report = self.report(NAME.to_owned(), input, Verbosity::Errors);
        if report.record.passed() {
            Ok(())
        } else {
            Err(Failure::mismatch(report))
        }
    }

    pub(crate) fn from_parts(sources: Sources, tables: Tables, options: &Options) -> Self {
        Self(Arc::new(Checks {
            sources,
            tables,
            options: options.clone(),
        }))
    }

    pub(crate) fn read_input(&self, source: Source<'_>) -> io::Result<Text> {
        let (mut buffer, strict) = (Vec::new(), self.0.options.strict_whitespace);
        source.read_into(&mut buffer, strict, limits::INPUT_BYTES)?;
        Ok(Text::new(buffer))
    }

    /// An empty input would pass every `CHECK-NOT`, so it has to be asked for.
    pub(crate) fn refuses(&self, input: &Text) -> bool {
        input.bytes().is_empty() && !self.0.options.allow_empty
    }

    pub(crate) fn report(&self, input_name: String, input: Text, verbosity: Verbosity) -> Report {
        Report {
            record: crate::check::check(&self.0, &input, verbosity),
            checks: Arc::clone(&self.0),
            input_name,
            input,
        }
    }
}

impl fmt::Debug for CheckFile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("CheckFile")
            .field(&self.0.sources.file_name)
            .finish()
    }
}

fn unreadable(name: &str, error: &io::Error) -> Failure {
    Failure::general(Style::Plain, format!("cannot read '{name}': {error}"))
}

/// Checks `input` against the `CHECK` lines of `checks`, with default options.
pub fn check(checks: impl AsRef<[u8]>, input: impl AsRef<[u8]>) -> Result<(), Failure> {
    CheckFile::new(checks, &Options::default())?.check(input)
}

/// Asserts that `input` matches the `CHECK` lines of `checks`.
///
/// # Panics
///
/// If it does not, with the errors, the diff and the hints as the message.
///
/// ```should_panic
/// lowerdeck_filecheck::assert_matches("CHECK: ret i32 1", "ret i32 0");
/// ```
#[track_caller]
pub fn assert_matches(checks: impl AsRef<[u8]>, input: impl AsRef<[u8]>) {
    if let Err(failure) = check(checks, input) {
        panic!("FileCheck failed:\n{failure}");
    }
}
