//! Expressions in postfix order, so that no length overflows the stack.

use super::number::{Function, Number};
use crate::limits::Exceeded;

#[derive(Debug)]
pub(crate) enum Op {
    Literal(Number),
    /// A variable, and where in the check text it is named.
    Variable {
        id: u32,
        at: u32,
    },
    Apply(Function),
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum EvalError {
    Undefined {
        id: u32,
        at: u32,
    },
    /// A division by zero, or a negative value in a format without a sign.
    Overflow,
    Exceeded(Exceeded),
}

/// The value of a well-formed expression, or everything that is wrong with it. `stack` is scratch
/// space, to save an allocation.
pub(crate) fn evaluate(
    ops: &[Op],
    value_of: impl Fn(u32) -> Option<Number>,
    stack: &mut Vec<Option<Number>>,
) -> Result<Number, Vec<EvalError>> {
    let mut errors = Vec::new();
    for op in ops {
        let value = match op {
            Op::Literal(number) => Ok(Some(number.clone())),
            &Op::Variable { id, at } => value_of(id)
                .map(Some)
                .ok_or(EvalError::Undefined { id, at }),
            Op::Apply(function) => match (stack.pop().flatten(), stack.pop().flatten()) {
                (Some(right), Some(left)) => function.apply(&left, &right).map(Some),
                // An operand's error has been reported already.
                _ => Ok(None),
            },
        };
        stack.push(value.unwrap_or_else(|error| {
            errors.push(error);
            None
        }));
    }
    stack.pop().flatten().ok_or(errors)
}
