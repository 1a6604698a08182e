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
mod collect;
mod diff;
mod draft;
mod error;
mod existing;
mod formats;
mod options;
mod plan;
mod text;

pub use change::Change;
pub use options::Flags;
pub use plan::{Plan, Reach, Reason, Refusal, would_refresh};
