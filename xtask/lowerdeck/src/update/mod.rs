//! Regenerates the CHECK lines of tests, in the formats of LLVM's `update_*_test_checks.py`.
//!
//! [`Test::plan_update`](crate::Test::plan_update) runs a test's RUN lines and returns a [`Plan`].
//! Only [`Change::write`] touches the file.
//!
//! ```
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! use lowerdeck::update::{Flags, Plan, Reach};
//!
//! let suite = tempfile::tempdir()?;
//! std::fs::write(suite.path().join("new.test"), "; RUN: echo hello 42 | FileCheck %s")?;
//! let flags = Flags { replace_value_regex: vec!["[0-9]+".parse()?], ..Flags::default() };
//!
//! let test = &lowerdeck::discover(&[suite.path()], &Default::default())?.tests[0];
//! let Plan::Change(change) = test.plan_update(&flags, Reach::New)? else { panic!() };
//! assert!(change.text().contains("; CHECK:       {{^}}hello {{[0-9]+}}{{$}}\n"));
//! change.write()?;
//! assert!(matches!(test.plan_update(&Flags::default(), Reach::New)?, Plan::Current(_)));
//! # Ok(())
//! # }
//! ```

// `plan`, `collect` and `change` do the I/O. `draft` and all that it uses are pure.
mod captures;
mod change;
mod collect;
mod counter;
mod diff;
mod draft;
mod error;
mod existing;
mod formats;
mod options;
mod plan;
mod scope;
mod text;

pub use change::Change;
pub use collect::limits::Excess;
pub use error::{Cause, Refusal};
pub use options::{
    CheckGlobals, Filter, FilterKind, Filters, Flags, FormatName, Pattern, PatternError,
};
pub use plan::Plan;
pub use scope::{Reach, Reason, is_generated, would_refresh};
