//! The text of Clang 23's DXIL modules, respelled for LLVM 22's parser. Every line stays in place.
//!
//! Most differences are small: `float 1.000000e-01` must be exact, and becomes
//! `float 0x3FB99999A0000000`. The data layout is not. Its `ve` aligns a vector as its elements, and
//! LLVM 22 can align a vector only by its size. An array does align as its elements, so
//!
//! ```llvm
//! %S = type { half, <2 x float> }    =>    %S = type { half, [2 x float] }
//! ```
//!
//! keeps each member's offset and number. Elsewhere only a vector's size matters, which the new
//! layout keeps free of padding.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use bstr::ByteSlice;
use half::f16;
use regex::bytes::Regex;

use crate::ir::SyntaxError;

/// Strings, comments and names are matched only so that nothing is found inside them.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x-u)
        \ \[\ "convergencectrl"\(token\ %[-\w.$]+\)\ \]
        | %[-\w.$]+\ =\ (tail\ )?call\ token\ @llvm\.experimental\.convergence\..*
        | [%@!]?"[^"]*" | ;.* | [%@!\#$][-\w.$]+
        | <\d+\ x\ \w+> (\ splat\ \([^()]*(\([^()]*\))?\) | \ <[a-z][^<>]*>)?
        | [-+]?\d+\.\d+(e[-+]?\d+)? | [-+](inf | qnan | s?nan\(\w+\))
        | [su]itofp(\ (fast|reassoc|nnan|ninf|nsz|arcp|contract|afn))+
        | target_mem:\ \w+ | <\{ | [{}] | [\w.]+"#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// Whether this is the line of a data layout that has `ve`, as that of every such module does.
pub(super) fn is_its_layout(line: &[u8]) -> bool {
    line.trim_ascii_start().starts_with(b"target datalayout") && line.contains_str("-ve-")
}

pub(super) fn respell(text: &[u8]) -> Result<Vec<u8>, SyntaxError> {
    let mut vectors = BTreeSet::new();
    let mut lines = Vec::new();
    for (index, text) in text.lines().enumerate() {
        let mut line = Line::new(text, &mut vectors);
        lines.push(line.respell(text));
        if let Some(column) = line.unplaced {
            return Err(SyntaxError {
                line: index + 1,
                column: column + 1,
                message:
                    "LLVM 22 cannot lay out this vector as LLVM 23 does; give its struct a name"
                        .into(),
            });
        }
    }
    // Clang 22's layout for DXIL has the first three.
    let mut sizes = String::from("-v48:16:16-v96:32:32-v192:64:64");
    vectors.retain(|bits| {
        bits % 8 == 0 && !bits.is_power_of_two() && ![0, 48, 96, 192].contains(bits)
    });
    sizes.extend(vectors.iter().map(|bits| format!("-v{bits}:8:8")));
    for line in lines.iter_mut().filter(|line| is_its_layout(line)) {
        let end = line.rfind_byte(b'"').unwrap_or(line.len());
        line.splice(end..end, sizes.bytes());
        *line = line.replace("-ve-", "-");
    }
    Ok(bstr::join("\n", lines))
}

/// What a pair of braces means for the vectors in it.
#[derive(Clone, Copy)]
enum Braces {
    /// A struct in memory, whose vectors become arrays.
    Aligned,
    /// A packed struct, or one that only carries values, as an intrinsic's result does.
    Unaligned,
    /// An unnamed struct in an access to memory, whose members other lines may take for vectors.
    Unnamed,
}

struct Line<'a> {
    /// Whether it defines a type or a variable.
    is_definition: bool,
    accesses_memory: bool,
    /// Whether the last token was a local name, such as that of a struct before its constant.
    follows_name: bool,
    braces: Vec<Braces>,
    /// The last floating-point type, which is that of the next number.
    float: Option<Float>,
    /// The bits of each type of vector in the module.
    vectors: &'a mut BTreeSet<u32>,
    /// Where a vector stands in [`Braces::Unnamed`].
    unplaced: Option<usize>,
}

impl<'a> Line<'a> {
    fn new(text: &[u8], vectors: &'a mut BTreeSet<u32>) -> Self {
        Self {
            is_definition: text.trim_ascii_start().starts_with(b"@"),
            accesses_memory: false,
            follows_name: false,
            braces: Vec::new(),
            float: None,
            vectors,
            unplaced: None,
        }
    }

    fn respell(&mut self, text: &[u8]) -> Vec<u8> {
        let (mut new, mut copied) = (Vec::with_capacity(text.len()), 0);
        for token in TOKEN.find_iter(text) {
            let word = token.as_bytes().to_str().unwrap_or_default();
            if let Some(spelling) = self.token(word, token.start()) {
                new.extend([&text[copied..token.start()], spelling.as_bytes()].concat());
                copied = token.end();
            }
            self.follows_name = token.as_bytes().starts_with(b"%");
        }
        new.extend(&text[copied..]);
        new
    }

    /// The new spelling, if there is one.
    fn token(&mut self, word: &str, column: usize) -> Option<String> {
        match word.as_bytes() {
            [b'"' | b';', ..] | [_, b'"', ..] => {}
            // Clang 23 leaves tokens where the verifier refuses them, so no pass could remove them.
            [b' ' | b'%', ..] if word.contains(' ') => return Some(String::new()),
            [b'<', b'0'..=b'9', ..] => return self.vector(word, column),
            [b'+' | b'-', ..] | [b'f', b'0', b'x', ..] => return self.float?.literal(word),
            [b'0'..=b'9', ..] if word.contains('.') => return self.float?.literal(word),
            b"type" => self.is_definition = true,
            b"alloca" | b"load" | b"store" | b"getelementptr" | b"byval" | b"sret" => {
                self.accesses_memory = true
            }
            b"{" if self.is_definition || self.follows_name => self.braces.push(Braces::Aligned),
            b"{" if self.accesses_memory => self.braces.push(Braces::Unnamed),
            b"{" | b"<{" => self.braces.push(Braces::Unaligned),
            b"}" => _ = self.braces.pop(),
            _ => match word.split_once(' ') {
                Some(("target_mem:", access)) => {
                    return Some(format!("target_mem0: {access}, target_mem1: {access}"));
                }
                Some((cast, _flags)) => return Some(cast.into()),
                None => self.float = Float::named(word).or(self.float),
            },
        }
        None
    }

    /// A vector's type, with the constant that may follow it.
    fn vector(&mut self, word: &str, column: usize) -> Option<String> {
        let (shape, constant) = word[1..].split_once('>')?;
        let (lanes, element) = shape.split_once(" x ")?;
        let (lanes, float) = (lanes.parse::<u16>().ok()?, Float::named(element));
        let bits = float
            .map(Float::bits)
            .or_else(|| element[1..].parse().ok())?;
        self.vectors.insert(bits.saturating_mul(lanes.into()));
        self.float = float.or(self.float);
        if let Some(Braces::Unnamed) = self.braces.last() {
            self.unplaced = Some(column);
        }
        let is_array = matches!(self.braces.last(), Some(Braces::Aligned));
        let [open, close] = if is_array { ['[', ']'] } else { ['<', '>'] };
        let mut between = |start, end| {
            let inner = constant.strip_prefix(start)?.strip_suffix(end)?;
            String::from_utf8(self.respell(inner.as_bytes())).ok()
        };
        let constant = match (between(" splat (", ')'), between(" <", '>')) {
            (Some(lane), _) if is_array => format!(" [{}]", vec![lane; lanes.into()].join(", ")),
            (Some(lane), _) => format!(" splat ({lane})"),
            (_, Some(list)) => format!(" {open}{list}{close}"),
            _ => String::new(),
        };
        Some(format!("{open}{shape}{close}{constant}"))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Float {
    Half,
    Single,
    Double,
}

impl Float {
    fn named(name: &str) -> Option<Self> {
        match name {
            "half" => Some(Self::Half),
            "float" => Some(Self::Single),
            "double" => Some(Self::Double),
            _ => None,
        }
    }

    fn bits(self) -> u32 {
        16 << self as u32
    }

    /// The bits after the exponent.
    fn fraction(self) -> u32 {
        [10, 23, 52][self as usize]
    }

    /// Its own bits for a `half`, and those of the equal `double` for the others.
    fn literal(self, number: &str) -> Option<String> {
        let bits = self.parse(number)?;
        Some(match self {
            Self::Half => format!("0xH{bits:04X}"),
            Self::Single => format!("0x{:016X}", widen(bits as u32)),
            Self::Double => format!("0x{bits:016X}"),
        })
    }

    fn parse(self, number: &str) -> Option<u64> {
        if let Some(digits) = number.strip_prefix("f0x") {
            return u64::from_str_radix(digits, 16)
                .ok()
                .filter(|_| digits.len() == self.bits() as usize / 4);
        }
        let (sign, quiet) = (1 << (self.bits() - 1), 1 << (self.fraction() - 1));
        let infinity = (sign - 2 * quiet) | if number.starts_with('-') { sign } else { 0 };
        let payload = |digits: &str| {
            u64::from_str_radix(digits.trim_end_matches(')'), 16)
                .ok()
                .filter(|&it| it < quiet)
        };
        Some(match (&number[1..], number[1..].split_once("(0x")) {
            ("inf", _) => infinity,
            ("qnan", _) => infinity | quiet,
            (_, Some(("nan", digits))) => infinity | quiet | payload(digits)?,
            (_, Some((_, digits))) => infinity | payload(digits).filter(|&it| it != 0)?,
            _ => match self {
                Self::Half => f16::from_f64(number.parse().ok()?).to_bits().into(),
                Self::Single => number.parse::<f32>().ok()?.to_bits().into(),
                Self::Double => number.parse::<f64>().ok()?.to_bits(),
            },
        })
    }
}

/// The bits of a `float` as those of a `double`. A cast could change a NaN.
fn widen(bits: u32) -> u64 {
    let float = f32::from_bits(bits);
    if !float.is_nan() {
        return f64::from(float).to_bits();
    }
    u64::from(bits >> 31) << 63 | 0x7FF << 52 | u64::from(bits & 0x7F_FFFF) << 29
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_keeps_its_bits_however_it_is_spelled() {
        let mut random = fastrand::Rng::with_seed(23);
        for _ in 0..2000 {
            let (half, single) = (
                f16::from_bits(random.u16(..)),
                f32::from_bits(random.u32(..)),
            );
            let cases = [
                (
                    Float::Half,
                    half.to_bits().into(),
                    half.is_finite().then(|| format!("{:.6e}", half.to_f64())),
                ),
                (
                    Float::Single,
                    single.to_bits().into(),
                    single.is_finite().then(|| format!("{single:.8e}")),
                ),
            ];
            for (float, bits, decimal) in cases {
                let (bits, digits): (u64, _) = (bits, float.bits() as usize / 4);
                for spelling in decimal.into_iter().chain([format!("f0x{bits:0digits$X}")]) {
                    assert_eq!(float.parse(&spelling), Some(bits), "{spelling}");
                }
            }
        }
    }

    #[test]
    fn any_text_keeps_its_lines() {
        let pieces = [
            "\n",
            " ",
            "{",
            "}",
            "<{",
            "\"",
            ";",
            "@g",
            "%S",
            "type",
            "float",
            "half",
            "load",
            "é",
            "<3 x half>",
            "<0 x i0>",
            " splat (",
            " <",
            ")",
            ">",
            "1.5e99",
            "f0x1",
            "-nan(0x1)",
            "+snan(0x0)",
            "uitofp fast",
        ];
        let mut random = fastrand::Rng::with_seed(23);
        for _ in 0..2000 {
            let text: String = (0..20)
                .filter_map(|_| random.choice(pieces))
                .chain(["end"])
                .collect();
            match respell(text.as_bytes()) {
                Ok(new) => assert_eq!(new.lines().count(), text.lines().count(), "{text}"),
                Err(error) => assert!(error.line <= text.lines().count(), "{text}"),
            }
        }
    }
}
