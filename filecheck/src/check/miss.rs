//! Why there is no match.

use bstr::ByteSlice;

use crate::limits::Exceeded;
use crate::numeric::EvalError;
use crate::parse::tables::{Checks, Part, Variable};

const OVERFLOW: &str = "unable to substitute variable or numeric expression: overflow error";

#[derive(Debug)]
pub(crate) enum Miss {
    NotFound,
    /// The pattern cannot be filled in. There is at least one error.
    Invalid(Vec<PatternError>),
    Exceeded(Exceeded),
}

#[derive(Debug)]
pub(crate) struct PatternError {
    /// An offset into the sources.
    pub(crate) at: usize,
    pub(crate) message: String,
}

impl Miss {
    /// The miss of a pattern in which these parts have no value.
    #[cold]
    pub(super) fn of_values(
        checks: &Checks,
        errors: impl Iterator<Item = (EvalError, Part)>,
    ) -> Self {
        let mut invalid = Vec::new();
        for (error, part) in errors {
            // Equal numeric blocks share the offsets of the first, so those are moved to this one.
            let (first, here, variable): (_, _, fn(u32) -> Variable) = match part {
                Part::Numeric { block, at } => (
                    checks.numeric(block).span.start(),
                    at as usize,
                    Variable::Number,
                ),
                _ => (0, 0, Variable::String),
            };
            let (at, message) = match error {
                EvalError::Undefined { id, at } => {
                    let name = checks.name(variable(id)).as_bstr();
                    (
                        at as usize - first + here,
                        format!("undefined variable: {name}"),
                    )
                }
                EvalError::Overflow => (here, OVERFLOW.to_owned()),
                EvalError::Exceeded(limit) => return Self::Exceeded(limit),
            };
            invalid.push(PatternError { at, message });
        }
        Self::Invalid(invalid)
    }
}
