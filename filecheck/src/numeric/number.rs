//! Integers of any width.

use std::borrow::Cow;

use num_bigint::BigInt;

use super::EvalError;
use crate::limits::{self, Exceeded};

/// Nearly every value fits a machine word, and is `Big` only if it does not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Number {
    Small(i64),
    Big(Box<BigInt>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    Add,
    Sub,
    Mul,
    Div,
    Min,
    Max,
}

impl Function {
    pub(crate) fn named(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"add" => Self::Add,
            b"sub" => Self::Sub,
            b"mul" => Self::Mul,
            b"div" => Self::Div,
            b"min" => Self::Min,
            b"max" => Self::Max,
            _ => return None,
        })
    }

    pub(super) fn apply(self, left: &Number, right: &Number) -> Result<Number, EvalError> {
        if self == Self::Div && *right == Number::Small(0) {
            return Err(EvalError::Overflow);
        }
        if let (&Number::Small(a), &Number::Small(b)) = (left, right) {
            let small = match self {
                Self::Add => a.checked_add(b),
                Self::Sub => a.checked_sub(b),
                Self::Mul => a.checked_mul(b),
                Self::Div => a.checked_div(b),
                Self::Min => Some(a.min(b)),
                Self::Max => Some(a.max(b)),
            };
            if let Some(small) = small {
                return Ok(Number::Small(small));
            }
        }
        let (a, b) = (&*left.big(), &*right.big());
        let big = match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div => a / b,
            Self::Min => a.min(b).clone(),
            Self::Max => a.max(b).clone(),
        };
        // No digit holds more than four bits.
        if big.bits() > 4 * limits::DIGITS as u64 {
            Err(EvalError::Exceeded(Exceeded::Digits))
        } else {
            Ok(big.into())
        }
    }
}

impl Number {
    /// Reads digits that are all valid in `radix`.
    pub(crate) fn from_digits(digits: &[u8], radix: u32, negative: bool) -> Result<Self, Exceeded> {
        let small = digits.iter().try_fold(0_i64, |value, &digit| {
            value
                .checked_mul(radix.into())?
                .checked_add(char::from(digit).to_digit(radix)?.into())
        });
        if let Some(small) = small {
            return Ok(Self::Small(if negative { -small } else { small }));
        }
        if digits.len() > limits::DIGITS {
            return Err(Exceeded::Digits);
        }
        let big = BigInt::parse_bytes(digits, radix).unwrap_or_default();
        Ok(Self::from(if negative { -big } else { big }))
    }

    pub(super) fn is_negative(&self) -> bool {
        match self {
            Self::Small(small) => *small < 0,
            Self::Big(big) => big.sign() == num_bigint::Sign::Minus,
        }
    }

    /// Appends the digits of the magnitude, in lower case.
    pub(super) fn write_digits(&self, radix: u32, out: &mut Vec<u8>) {
        match self {
            Self::Big(big) => out.extend(big.magnitude().to_str_radix(radix).bytes()),
            Self::Small(small) => {
                let (start, mut rest) = (out.len(), small.unsigned_abs());
                while rest > 0 || out.len() == start {
                    let digit;
                    (rest, digit) = if radix == 16 {
                        (rest / 16, rest % 16)
                    } else {
                        (rest / 10, rest % 10)
                    };
                    out.push(b"0123456789abcdef"[digit as usize]);
                }
                out[start..].reverse();
            }
        }
    }

    fn big(&self) -> Cow<'_, BigInt> {
        match self {
            Self::Small(small) => Cow::Owned((*small).into()),
            Self::Big(big) => Cow::Borrowed(big),
        }
    }
}

impl From<BigInt> for Number {
    fn from(big: BigInt) -> Self {
        i64::try_from(&big).map_or_else(|_| Self::Big(Box::new(big)), Self::Small)
    }
}
