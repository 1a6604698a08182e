//! Runs a FileCheck command line within the calling process.
//!
//! There is no global state, and all I/O goes through a [`Host`], so any thread may call [`run`].
//!
//! ```
//! use std::io::{self, Write};
//! use std::path::Path;
//!
//! use lowerdeck_filecheck::command::{self, Host, Source};
//!
//! struct InMemory {
//!     output: Vec<u8>,
//! }
//!
//! impl Host for InMemory {
//!     fn open(&mut self, _: &Path) -> io::Result<Source<'_>> {
//!         Ok("; X86: ret".as_bytes().into())
//!     }
//!     fn stdin(&mut self) -> io::Result<Source<'_>> {
//!         Ok("nop".as_bytes().into())
//!     }
//!     fn stdout(&mut self) -> &mut dyn Write {
//!         &mut self.output
//!     }
//!     fn stderr(&mut self) -> &mut dyn Write {
//!         &mut self.output
//!     }
//! }
//!
//! let mut host = InMemory { output: Vec::new() };
//! let outcome = command::run(&["test.s", "-check-prefix=X86"], &mut host);
//! assert_eq!(outcome.exit_code, 1);
//! assert_eq!(outcome.failure.unwrap().errors()[0].line, Some(1));
//! assert!(host.output.starts_with(b"test.s:1:8: error: X86: expected string not found in input"));
//! ```

mod arguments;
mod flags;
mod help;
mod host;
mod invocation;
mod run;
mod words;

pub use crate::text::Source;
pub use arguments::{UsageError, parse};
pub use host::Host;
pub use invocation::Invocation;
pub use run::{Outcome, run};
