//! What a command line asks for.

use std::path::PathBuf;

use crate::check::event::Verbosity;
use crate::llvm_output::{DumpFilter, DumpOptions};
use crate::options::Options;

const DUMP_CONTEXT: usize = 5;

/// When to dump the input. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum DumpWhen {
    Never,
    Fail,
    Always,
    Help,
}

/// What a command line can ask for in place of a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Query {
    Help,
    Version,
}

/// A parsed command line.
#[derive(Clone, Debug, Default)]
pub struct Invocation {
    /// The check file as it is written. `-` is the standard input.
    pub check_file: Option<PathBuf>,
    /// The `--input-file`, or `None` for the standard input.
    pub input_file: Option<PathBuf>,
    /// The prefixes, and all else that bears on the verdict.
    pub options: Options,
    pub(super) query: Option<Query>,
    pub(super) verbose: bool,
    pub(super) very_verbose: bool,
    pub(super) color: Option<bool>,
    pub(super) diff: bool,
    pub(super) dump_when: Option<DumpWhen>,
    pub(super) dump_filter: Option<DumpFilter>,
    pub(super) dump_context: Option<usize>,
}

impl Invocation {
    pub(super) fn verbosity(&self) -> Verbosity {
        match (self.very_verbose, self.verbose) {
            (true, _) => Verbosity::Everything,
            (false, true) => Verbosity::Matches,
            (false, false) => Verbosity::Errors,
        }
    }

    /// The diff takes the place of the dump, unless both are asked for.
    pub(super) fn dump_when(&self) -> DumpWhen {
        self.dump_when.unwrap_or(if self.diff {
            DumpWhen::Never
        } else {
            DumpWhen::Fail
        })
    }

    /// Whether a pass prints nothing.
    pub(super) fn is_quiet(&self) -> bool {
        self.verbosity() == Verbosity::Errors && self.dump_when() != DumpWhen::Always
    }

    pub(super) fn dump_options(&self) -> DumpOptions {
        let filter = if self.dump_when() == DumpWhen::Always {
            DumpFilter::All
        } else {
            DumpFilter::Error
        };
        DumpOptions {
            filter: self.dump_filter.unwrap_or(filter),
            context: self.dump_context.unwrap_or(DUMP_CONTEXT),
            verbose: self.verbosity() > Verbosity::Errors,
        }
    }
}
