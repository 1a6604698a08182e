//! Numbers of any width, their formats, and expressions over them.

mod expression;
mod format;
mod number;

pub(crate) use expression::{EvalError, Op, evaluate};
pub(crate) use format::{Format, Notation};
pub(crate) use number::{Function, Number};
