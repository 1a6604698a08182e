//! How a number is written: `%u`, `%d`, `%x` or `%X`, with a precision and `#`.

use super::number::Number;
use crate::limits::Exceeded;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Notation {
    #[default]
    Unsigned,
    Signed,
    LowerHex,
    UpperHex,
}

impl Notation {
    pub(crate) fn from_letter(letter: u8) -> Option<Self> {
        [Self::Unsigned, Self::Signed, Self::LowerHex, Self::UpperHex]
            .into_iter()
            .find(|notation| notation.letter() == char::from(letter))
    }

    pub(crate) fn letter(self) -> char {
        match self {
            Self::Unsigned => 'u',
            Self::Signed => 'd',
            Self::LowerHex => 'x',
            Self::UpperHex => 'X',
        }
    }

    pub(crate) fn radix(self) -> u32 {
        match self {
            Self::Unsigned | Self::Signed => 10,
            Self::LowerHex | Self::UpperHex => 16,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Format {
    pub(crate) notation: Notation,
    /// Whether `0x` stands in front.
    pub(crate) prefixed: bool,
    /// The least number of digits.
    pub(crate) precision: u32,
}

impl Format {
    /// The regex for any number in this format.
    pub(crate) fn wildcard(self) -> String {
        let prefix = if self.prefixed { "0x" } else { "" };
        let (sign, letters) = match self.notation {
            Notation::Unsigned => ("", ""),
            Notation::Signed => ("-?", ""),
            Notation::LowerHex => ("", "a-f"),
            Notation::UpperHex => ("", "A-F"),
        };
        match self.precision {
            0 => format!("{sign}{prefix}[0-9{letters}]+"),
            digits => {
                format!("{sign}{prefix}([1-9{letters}][0-9{letters}]*)?[0-9{letters}]{{{digits}}}")
            }
        }
    }

    /// Reads text that the wildcard matched.
    pub(crate) fn read(self, text: &[u8]) -> Result<Number, Exceeded> {
        let negative = text.starts_with(b"-");
        let digits = text.get(usize::from(negative) + if self.prefixed { 2 } else { 0 }..);
        Number::from_digits(digits.unwrap_or_default(), self.notation.radix(), negative)
    }

    /// Appends `number`, unless it is negative and the format has no sign.
    pub(crate) fn write(self, number: &Number, out: &mut Vec<u8>) -> Option<()> {
        if number.is_negative() {
            (self.notation == Notation::Signed).then(|| out.push(b'-'))?;
        }
        if self.prefixed {
            out.extend_from_slice(b"0x");
        }
        let start = out.len();
        number.write_digits(self.notation.radix(), out);
        let zeros = (self.precision as usize).saturating_sub(out.len() - start);
        if zeros > 0 {
            out.resize(out.len() + zeros, b'0');
            out[start..].rotate_right(zeros);
        }
        if self.notation == Notation::UpperHex {
            out[start..].make_ascii_uppercase();
        }
        Some(())
    }
}
