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

/// The value of a well-formed expression, or everything that is wrong with it. `stack` is only
/// lent, to save an allocation.
pub(crate) fn evaluate(
    ops: &[Op],
    value_of: impl Fn(u32) -> Option<Number>,
    stack: &mut Vec<Option<Number>>,
) -> Result<Number, Vec<EvalError>> {
    let mut errors = Vec::new();
    for op in ops {
        let value = match op {
            Op::Literal(number) => Some(number.clone()),
            &Op::Variable { id, at } => {
                let value = value_of(id);
                if value.is_none() {
                    errors.push(EvalError::Undefined { id, at });
                }
                value
            }
            Op::Apply(function) => {
                let (right, left) = (stack.pop().flatten(), stack.pop().flatten());
                left.zip(right).and_then(|(left, right)| {
                    let result = function.apply(&left, &right).map_err(EvalError::Exceeded);
                    result
                        .and_then(|value| value.ok_or(EvalError::Overflow))
                        .map_err(|error| errors.push(error))
                        .ok()
                })
            }
        };
        stack.push(value);
    }
    stack.pop().flatten().ok_or(errors)
}
