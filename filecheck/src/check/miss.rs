//! Why there is no match.

use bstr::ByteSlice;

use crate::limits::Exceeded;
use crate::numeric::EvalError;
use crate::parse::tables::{Checks, Part, Variable};

#[derive(Debug)]
pub(crate) enum Miss {
    NotFound,
    /// The pattern cannot be filled in.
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
        let errors = errors.map(|(error, part)| pattern_error(checks, error, part));
        errors
            .collect::<Result<_, _>>()
            .map_or_else(Self::Exceeded, Self::Invalid)
    }
}

fn pattern_error(checks: &Checks, error: EvalError, part: Part) -> Result<PatternError, Exceeded> {
    // A numeric block has its offsets from the first part that is spelled the same.
    let (first, here, variable): (_, _, fn(u32) -> Variable) = match part {
        Part::Numeric { block, at } => (
            checks.numeric(block).span.start(),
            at as usize,
            Variable::Number,
        ),
        _ => (0, 0, Variable::String),
    };
    match error {
        EvalError::Undefined { id, at } => Ok(PatternError {
            at: at as usize - first + here,
            message: format!(
                "undefined variable: {}",
                checks.name(variable(id)).as_bstr()
            ),
        }),
        EvalError::Overflow => Ok(PatternError {
            at: here,
            message: "unable to substitute variable or numeric expression: overflow error"
                .to_owned(),
        }),
        EvalError::Exceeded(limit) => Err(limit),
    }
}
