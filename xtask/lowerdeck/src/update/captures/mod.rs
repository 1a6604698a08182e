//! FileCheck variables: lines with captures in them, and names that stay put on a re-run.

mod names;
mod pairing;
mod shapes;
mod stable;
mod template;

pub(crate) use names::{Name, Names};
pub(crate) use shapes::{LABEL_OPERAND, OldCaptures};
pub(crate) use template::{Spelling, Template, Variable};
