//! Directives against an input.

mod dag;
mod lines;
mod matcher;
mod miss;
mod variables;

pub(crate) use dag::{Attempt, DagGroup};
pub(crate) use lines::{LineFault, line_fault};
pub(crate) use matcher::{Atom, Matcher};
pub(crate) use miss::{Miss, PatternError};
