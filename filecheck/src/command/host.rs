//! The I/O of a run, which the caller supplies.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;

use crate::text::Source;

/// The files, streams and environment of one run.
///
/// A [`Source`] is made with `into` from a `File`, a `Vec<u8>` or a `&[u8]`, or with
/// [`Source::from_reader`].
pub trait Host {
    /// Opens a file by the name that the command line gives it.
    fn open(&mut self, path: &Path) -> io::Result<Source<'_>>;

    /// The standard input. It is not asked for if the check file is wrong.
    fn stdin(&mut self) -> io::Result<Source<'_>>;

    /// Takes the help and the version.
    fn stdout(&mut self) -> &mut dyn Write;

    /// Takes all messages, in a few large writes.
    fn stderr(&mut self) -> &mut dyn Write;

    /// The value of the environment variable `FILECHECK_OPTS`.
    fn filecheck_opts(&self) -> Option<OsString> {
        None
    }

    /// Whether messages have colour when the command line does not say.
    fn color(&self) -> bool {
        false
    }
}
