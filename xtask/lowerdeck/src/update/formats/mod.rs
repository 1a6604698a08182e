//! The formats of generated checks.
//!
//! A format says how to split a tool's output into functions, where a function's checks go, how
//! its lines become patterns, and which script's name the file carries. Choosing prefixes, keeping
//! the names of captures, verifying and writing are the same for all, and belong to `draft`.

mod analysis;
mod assembly;
mod clang;
pub(crate) mod lines;
pub(crate) mod llvm_ir;
mod mir;
mod mlir;
mod printed;

use std::borrow::Cow;
use std::ops::Range;

pub(crate) use self::printed::{Function, Module, Run};
use super::collect::Output;
use super::draft::{Context, Draft};
use super::error::Result;
use super::existing::Existing;
use super::existing::source::{Line, Source};
use super::options::{Flags, FormatName};

/// A new file gets the first format that one of its RUN lines calls for.
pub(crate) const FORMATS: [&dyn Format; 7] = [
    &clang::Clang,
    &llvm_ir::LlvmIr,
    &assembly::Assembly,
    &mir::Mir,
    &analysis::Analysis,
    &mlir::Mlir,
    &lines::Lines,
];

pub(crate) trait Format: Sync {
    fn name(&self) -> FormatName;

    /// Whether the RUN line that gave `output` runs this format's own tool. Such a line always gets
    /// generated checks, as it would from LLVM's script.
    fn claims(&self, _output: &Output, _flags: &Flags) -> bool {
        false
    }

    /// Whether the format's own tool may print something else once the test has new comments.
    fn reads_comments(&self, _output: &Output) -> bool {
        false
    }

    /// A second format that a file of this one may have.
    fn companion(&self) -> Option<&'static dyn Format> {
        None
    }

    /// Cuts an output into functions, or returns `None` if it is in another language.
    fn split<'a>(
        &self,
        output: &'a Output,
        source: &Source<'_>,
        flags: &Flags,
    ) -> Option<Module<'a>>;

    /// Whether one block can check both printings of a function.
    fn agree(&self, one: &Function<'_>, other: &Function<'_>, _flags: &Flags) -> bool {
        one == other
    }

    /// Whether the most widely shared prefix is tried first, however a RUN line orders them.
    fn sorts_prefixes(&self) -> bool {
        false
    }

    /// The functions that the test defines, from top to bottom. Most formats' tests are IR.
    fn sites<'a>(&self, old: &Existing<'a>, _context: &Context<'a>) -> Vec<Site<'a>> {
        llvm_ir::sites(&old.source)
    }

    /// Whether this is a reason to check all functions at the end of the file instead.
    fn moves_to_end(&self, problem: SiteProblem) -> bool {
        problem == SiteProblem::NothingChecked
    }

    /// Whether an old check or separator is removed although it stands in no function.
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

    /// Whether unused prefixes are listed even where FileCheck is told to allow them.
    fn lists_unused_prefixes(&self) -> bool {
        true
    }
}

/// What may be wrong with checks that stand beside their functions.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SiteProblem {
    /// They fail, as they do if the output has the functions in another order.
    Fails,
    /// The output has some functions that the test does not define.
    MissesFunctions,
    /// The output has none of the test's functions, as when the tool reads another file.
    NothingChecked,
}

/// A function in the test. Its ranges are indices of lines.
pub(crate) struct Site<'a> {
    pub name: Cow<'a, str>,
    /// The old checks on these lines are replaced.
    pub lines: Range<usize>,
    /// The new checks go where the first old check of this range stood, or else at its end.
    pub opening: Range<usize>,
    /// `--functions` leaves it out, so it keeps the checks that it has.
    pub is_skipped: bool,
}

impl<'a> Site<'a> {
    fn new(name: Cow<'a, str>, lines: Range<usize>, opening: Range<usize>) -> Self {
        Self {
            name,
            lines,
            opening,
            is_skipped: false,
        }
    }

    /// A function whose checks stand right above `line`.
    fn above(name: Cow<'a, str>, line: usize) -> Self {
        Self::new(name, line..line, line..line)
    }

    pub(crate) fn is_below_its_checks(&self) -> bool {
        self.lines.is_empty()
    }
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
    /// `None` at the end of the file.
    pub site: Option<&'a Site<'a>>,
    /// No block of this format and function stands right above.
    pub is_first: bool,
    /// As they stand at this place in the file.
    pub flags: &'b Flags,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Placement {
    BeforeFunctions,
    AfterFunctions,
}
