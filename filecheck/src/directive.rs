//! FileCheck's syntax, for tools that read or write check files without running them.
//!
//! ```
//! use lowerdeck_filecheck::directive::{self, Directive, Kind};
//!
//! let found = Directive::parse("X86-64-NEXT{LITERAL}: ret").unwrap();
//! assert_eq!((found.prefix, found.kind, found.pattern), ("X86-64", Kind::Next, " ret"));
//! assert_eq!(directive::count("; A: one\n; B: two\n; A-NOT: three", &["A"]), 2);
//!
//! let names = directive::variables("[[SUM:%[a-z]+]] = add [[X]], [[#N+1]]").map(|it| it.name);
//! assert_eq!(Vec::from_iter(names), ["SUM", "X"]);
//! ```

use std::ops::Range;

use crate::parse::pattern::block_len;
use crate::parse::scan::{Scanner, Suffix, is_word_byte, suffix};
pub use crate::parse::tables::Kind;
use crate::text::cursor::Cursor;

/// A directive of any prefix, taken apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Directive<'a> {
    /// Such as `CHECK`.
    pub prefix: &'a str,
    /// All between the prefix and the colon, such as `-COUNT-2{LITERAL}`.
    pub suffix: &'a str,
    /// What the suffix asks for.
    pub kind: Kind,
    /// All after the colon.
    pub pattern: &'a str,
}

impl<'a> Directive<'a> {
    /// Reads the directive at the start of `line`. Its prefix is the shortest that leaves a suffix.
    pub fn parse(line: &'a str) -> Option<Self> {
        let bytes = line.as_bytes();
        let word = bytes.iter().position(|&byte| !is_word_byte(byte))?;
        let mut ends = (1..=word).filter(|&end| !bytes[end].is_ascii_alphanumeric());
        ends.find_map(|end| {
            let mut cursor = Cursor::new(bytes, end..bytes.len());
            let Suffix::Valid { kind, .. } = suffix(&mut cursor)? else {
                return None;
            };
            Some(Self {
                prefix: &line[..end],
                suffix: &line[end..cursor.at() - 1],
                kind,
                pattern: &line[cursor.at()..],
            })
        })
    }
}

/// How many lines of `text` hold a directive with one of these prefixes, even behind `COM:`.
pub fn count(text: &str, prefixes: &[&str]) -> usize {
    let prefixes = Vec::from_iter(prefixes.iter().copied().filter(|it| !it.is_empty()));
    Scanner::new(text.as_bytes(), 0, &prefixes, &[]).count()
}

/// A string variable in a pattern: `[[NAME]]` or `[[NAME:regex]]`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variable<'a> {
    /// With the brackets.
    pub span: Range<usize>,
    /// The variable's name.
    pub name: &'a str,
    /// `None` for a use.
    pub regex: Option<&'a str>,
}

/// The string variables that `pattern` defines or uses.
pub fn variables(pattern: &str) -> impl Iterator<Item = Variable<'_>> {
    let bytes = pattern.as_bytes();
    let mut resume = 0;
    memchr::memchr_iter(b'[', bytes).filter_map(move |start| {
        let mut cursor = Cursor::new(bytes, start..bytes.len());
        if start < resume || !cursor.eat("[[") || matches!(cursor.peek(), Some(b'[' | b'#')) {
            return None;
        }
        let inside = &pattern[cursor.at()..][..block_len(cursor).ok()?];
        resume = cursor.at() + inside.len() + "]]".len();
        let definition = inside.split_once(':');
        Some(Variable {
            span: start..resume,
            name: definition.map_or(inside, |(name, _)| name),
            regex: definition.map(|(_, regex)| regex),
        })
    })
}
