//! Runs, lints and updates RUN-line test suites, in place of LLVM's lit.
//!
//! [`discover`] lists the tests under some paths, [`Test::run`] runs one, and [`Outcome::render`]
//! says why it failed. That is all that a `cargo test` harness needs:
//!
//! ```
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let suite = tempfile::tempdir()?;
//! std::fs::write(suite.path().join("lines.test"), "RUN: echo hello | count 2")?;
//!
//! let options = lowerdeck::Options { path: vec!["target/release".into()], ..Default::default() };
//! for test in lowerdeck::discover(&[suite.path()], &options)?.tests {
//!     let outcome = test.run();
//!     assert!(outcome.verdict.is_failure());
//!     assert!(outcome.render(&test, &Default::default()).contains("Expected 2 lines, got 1."));
//! }
//! # Ok(())
//! # }
//! ```
//!
//! For tools that work on RUN lines, [`Test::script`] gives them as [`syntax`] trees, and
//! [`Script::run_intercepting`] runs them with a function in FileCheck's place.

mod config;
mod discovery;
mod execute;
mod inputs;
mod lint;
mod outcome;
mod render;
mod run;
mod script;
mod shell;
pub mod syntax;
mod test;
mod text;
mod turn;
pub mod update;

pub use config::{Error, Options};
pub use discovery::{Discovered, discover};
pub use execute::{RunError, TEST_NAME_VARIABLE};
pub use outcome::{Annotation, Outcome, Verdict};
pub use render::{Presentation, printable, short_path};
pub use script::{RunLine, Script, Skip};
pub use shell::control::{Control, Stop};
pub use shell::interrupt::{catch_interrupts, is_interrupted};
pub use shell::tool::run_tool;
pub use shell::{CheckCall, TOOLS, replaceable_builtin};
pub use test::Test;
pub use text::directives::ScriptError;
pub use text::pattern::compile as python_regex;
