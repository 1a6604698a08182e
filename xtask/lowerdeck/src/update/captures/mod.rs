//! FileCheck variables: lines with captures in them, and names that stay put on a re-run.

mod chain;
mod names;
mod shapes;
mod stable;
mod template;

pub(super) use names::{Name, Names};
pub(super) use shapes::{LABEL_OPERAND, Regexes};
pub(super) use template::{Lead, Spelling, Template, Variable};
