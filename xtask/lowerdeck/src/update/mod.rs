//! Regenerates the CHECK lines of tests, in the format of LLVM's `update_test_checks.py`.
//!
//! [`Test::plan_update`](crate::Test::plan_update) runs a test's RUN lines and returns a [`Plan`].
//! Only [`Change::write`] touches the file.
//!
//! ```
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! use lowerdeck::update::{Flags, Plan, Reach};
//!
//! let suite = tempfile::tempdir()?;
//! std::fs::write(suite.path().join("new.test"), "; RUN: echo hello | FileCheck %s")?;
//!
//! let test = &lowerdeck::discover(&[suite.path()], &Default::default())?.tests[0];
//! let Plan::Change(change) = test.plan_update(&Flags::default(), Reach::New)? else { panic!() };
//! assert!(change.text().ends_with("; CHECK:       {{^}}hello{{$}}\n"));
//! change.write()?;
//! assert!(matches!(test.plan_update(&Flags::default(), Reach::New)?, Plan::Current(_)));
//! # Ok(())
//! # }
//! ```

// `plan`, `intercept` and `change` do the I/O. The rest is the pure function `regenerate`, which
// calls `rewrite` until `verify` passes and nothing changes.
mod captures;
mod change;
mod diff;
mod directive;
mod error;
mod feed;
mod filter;
mod flags;
mod generator;
mod intercept;
mod ir;
mod layout;
mod limits;
mod listing;
mod losses;
mod note;
mod old;
mod pattern;
mod plan;
mod regenerate;
mod repairs;
mod rewrite;
mod runs;
mod source;
mod text;
mod verify;
mod writer;

pub use change::Change;
pub use flags::Flags;
pub use plan::{Plan, Reach, Reason, Refusal, would_refresh};
