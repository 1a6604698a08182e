//! A drop-in for LLVM 22's FileCheck that needs no LLVM, and shows a diff when a check fails.
//!
//! In a test, one call is enough:
//!
//! ```
//! let output = "
//!     %sum = add i32 %a, %b
//!     ret i32 %sum
//! ";
//! lowerdeck_filecheck::assert_matches(
//!     "CHECK:      [[SUM:%.*]] = add i32
//!      CHECK-NEXT: ret i32 [[SUM]]",
//!     output,
//! );
//! ```
//!
//! [`check`] returns a [`Failure`] in place of the panic, which has the errors, hints and
//! [`Diff`] as data:
//!
//! ```
//! let failure = lowerdeck_filecheck::check("CHECK: ret i32 1", "ret i32 0").unwrap_err();
//! assert_eq!(failure.errors()[0].line, Some(1));
//! assert_eq!(
//!     failure.diff().unwrap().render(false),
//!     "\
//! --- expected: <checks>
//! +++ actual:   <input>
//! @@
//! - 1 CHECK   | ret i32 1
//!             |         ^
//! +         1 | ret i32 0
//!             |         ^
//! ",
//! );
//! ```
//!
//! A [`CheckFile`] takes [`Options`] and is compiled once for many inputs. [`command`] runs a whole
//! command line within the calling process, and [`lint`] finds directives that are mistyped.

mod check;
mod check_file;
pub mod command;
pub mod directive;
mod explain;
mod failure;
mod limits;
pub mod lint;
mod llvm_output;
mod numeric;
mod options;
mod parse;
mod regex;
mod text;

pub use check_file::{CheckFile, assert_matches, check};
pub use explain::diff::{Diff, Hunk, Row, RowKind};
pub use failure::{Diagnostic, Failure};
pub use options::Options;
