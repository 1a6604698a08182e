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

mod lint;
mod reduce;
mod run;
mod script;
mod shell;
mod suite;
mod text;
mod unix;
pub mod update;

pub use lint::{Finding, Rule, fix};
pub use reduce::{ReduceError, Reduction, reduce};
pub use run::annotation::Annotation;
pub use run::control::{Control, Stop};
pub use run::execute::RunError;
pub use run::outcome::{Outcome, Verdict};
pub use run::render::Presentation;
pub use run::scheduler::{Abort, Scheduler};
pub use script::pattern::PatternError;
pub use script::{RunLine, Script, ScriptError, Skip, syntax};
pub use shell::CheckCall;
pub use shell::tool::run_as_tool;
pub use suite::config::{Error, LitOptions, Options};
pub use suite::discovery::{Discovered, discover};
pub use suite::select::{Filter, shard};
pub use suite::{Settings, Test};
pub use unix::signals::{catch_interrupts, is_interrupted};

// For this package's program only.
#[doc(hidden)]
pub use unix::{files::replace_file, keyboard::Keyboard};
