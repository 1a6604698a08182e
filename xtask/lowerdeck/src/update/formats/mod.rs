//! The formats of generated checks.
//!
//! A format says how to split a tool's output into functions, where a function's checks go, how
//! its lines become patterns, and which script's name the file carries. Choosing prefixes, keeping
//! the names of captures, verifying and writing are the same for all, and belong to `draft`.

pub(crate) mod lines;
pub(crate) mod llvm_ir;
mod printed;

use std::borrow::Cow;
use std::ops::Range;

pub(crate) use self::printed::{Function, Module, Run};
use super::collect::Output;
use super::draft::Draft;
use super::error::Result;
use super::existing::source::{Line, Source};
use super::options::Flags;
use super::options::note::{OURS, Origin};

const FORMATS: [&dyn Format; 1] = [&llvm_ir::LlvmIr];

pub(crate) trait Format {
    /// The script of LLVM's that writes this format, or our own name.
    fn generator(&self) -> &'static str {
        OURS
    }

    /// Whether LLVM's script would take the RUN line that gave `output`. Such a line always gets
    /// generated checks, and its tool is known to ignore them.
    fn claims(&self, _output: &Output, _flags: &Flags) -> bool {
        false
    }

    /// Cuts an output into functions, or returns `None` if it is in another language.
    fn split<'a>(&self, output: &'a Output, flags: &Flags) -> Option<Module<'a>>;

    /// Whether one block can check both printings of a function.
    fn agree(&self, one: &Function<'_>, other: &Function<'_>, _flags: &Flags) -> bool {
        one == other
    }

    /// The functions that the test defines, from top to bottom.
    fn sites<'a>(&self, _source: &Source<'a>) -> Vec<Site<'a>> {
        Vec::new()
    }

    /// Whether an old check or separator goes although it stands in no function.
    fn removes_outside(&self, _line: &Line<'_>, _follows_removed: bool) -> bool {
        false
    }

    /// The indentation that a line of the user's gets, if it does not keep its own.
    fn indentation(&self, _line: &Line<'_>, _flags: &Flags) -> Option<&'static str> {
        None
    }

    /// Writes the checks of one function under one prefix.
    fn write_block<'a>(&self, block: &NewBlock<'_, 'a>, draft: &mut Draft<'a>);

    /// Writes the checks for what the output has before its functions, or after them.
    fn write_globals(&self, _: Placement, _: &Flags, _: &mut Draft<'_>) -> Result<()> {
        Ok(())
    }
}

/// The format that a file's first line asks for. `None` if it names no generator that we know.
pub(crate) fn of_origin(origin: Origin<'_>) -> Option<&'static dyn Format> {
    match origin {
        Origin::Script(path) => FORMATS
            .into_iter()
            .find(|it| path.ends_with(it.generator())),
        Origin::Ours => Some(FORMATS[0]),
        _ => None,
    }
}

/// A function in the test. Its ranges are indices of lines.
pub(crate) struct Site<'a> {
    pub name: Cow<'a, str>,
    /// The old checks on these lines are replaced.
    pub lines: Range<usize>,
    /// The new checks go where the first old check of this range stood, or else at its end.
    pub opening: Range<usize>,
}

/// A block that is to be written.
pub(crate) struct NewBlock<'b, 'a> {
    pub key: &'a str,
    pub prefix: &'a str,
    /// The prefixes of the run that chose `prefix`, up to and including it.
    pub prefixes: &'b [&'a str],
    /// The last run with this prefix. They all agree on the function.
    pub run: &'a Run<'a>,
    pub function: &'a Function<'a>,
    /// As they stand at this place in the file.
    pub flags: &'b Flags,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Placement {
    BeforeFunctions,
    AfterFunctions,
}
