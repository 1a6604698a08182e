//! Finds the directives in a text.

use std::ops::Range;

use crate::parse::tables::Kind;
use crate::text::cursor::Cursor;
use crate::text::{find_text, printed_line_end};

const NOT_COMBINATIONS: [&str; 8] = [
    "DAG-NOT:",
    "NOT-DAG:",
    "NEXT-NOT:",
    "NOT-NEXT:",
    "SAME-NOT:",
    "NOT-SAME:",
    "EMPTY-NOT:",
    "NOT-EMPTY:",
];

/// What follows a check prefix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Suffix {
    Valid {
        kind: Kind,
        count: u32,
        literal: bool,
    },
    /// A valid suffix after an underscore.
    Misspelled,
    NotCombination,
    BadCount,
}

pub(crate) struct Found {
    /// An index into the check prefixes.
    pub(crate) prefix: usize,
    pub(crate) start: usize,
    pub(crate) suffix: Suffix,
    /// From the end of the suffix to the end of the line.
    pub(crate) rest: Range<usize>,
}

struct Prefix<'a> {
    name: &'a [u8],
    /// Its index among the check prefixes, or `None` if it starts a comment.
    check: Option<usize>,
    /// Where it was last found, or the length of the text.
    next: usize,
}

pub(crate) struct Scanner<'a> {
    text: &'a [u8],
    at: usize,
    /// The longest first, so that it wins a tie.
    prefixes: Vec<Prefix<'a>>,
}

pub(crate) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_'
}

impl<'a> Scanner<'a> {
    /// Scans `text` from `start`. No prefix may be empty.
    pub(crate) fn new(
        text: &'a [u8],
        start: usize,
        checks: &[&'a str],
        comments: &[&'a str],
    ) -> Self {
        let checks = checks
            .iter()
            .enumerate()
            .map(|(index, name)| (name, Some(index)));
        let mut prefixes: Vec<_> = checks
            .chain(comments.iter().map(|name| (name, None)))
            .map(|(name, check)| Prefix {
                name: name.as_bytes(),
                check,
                next: find_from(name.as_bytes(), text, start),
            })
            .collect();
        prefixes.sort_by_key(|prefix| std::cmp::Reverse(prefix.name.len()));
        Self {
            text,
            at: start,
            prefixes,
        }
    }

    /// Where the scan stopped, once it has found everything.
    pub(super) fn position(&self) -> usize {
        self.at
    }

    /// The start, end and index of the next prefix.
    fn next_prefix(&mut self) -> Option<(usize, usize, Option<usize>)> {
        for prefix in &mut self.prefixes {
            if prefix.next < self.at {
                prefix.next = find_from(prefix.name, self.text, self.at);
            }
        }
        let first = self.prefixes.iter().min_by_key(|prefix| prefix.next)?;
        (first.next < self.text.len())
            .then(|| (first.next, first.next + first.name.len(), first.check))
    }
}

#[inline]
fn find_from(name: &[u8], text: &[u8], start: usize) -> usize {
    find_text(text, name, start..text.len()).unwrap_or(text.len())
}

impl Iterator for Scanner<'_> {
    type Item = Found;

    #[inline]
    fn next(&mut self) -> Option<Found> {
        loop {
            let (start, end, check) = self.next_prefix()?;
            let after_prefix = Cursor::new(self.text, end..self.text.len());
            let mut cursor = after_prefix;
            if start == self.at || !is_word_byte(self.text[start - 1]) {
                if let Some(prefix) = check {
                    if let Some(suffix) = suffix(&mut cursor) {
                        // When a colon ends the file, LLVM takes the suffix itself for the pattern.
                        let from = if cursor.is_empty() && suffix != Suffix::Misspelled {
                            end
                        } else {
                            cursor.at()
                        };
                        self.at = printed_line_end(self.text, from);
                        return Some(Found {
                            prefix,
                            start,
                            suffix,
                            rest: from..self.at,
                        });
                    }
                } else if cursor.eat(":") {
                    self.at = printed_line_end(self.text, end);
                    continue;
                }
            }
            self.at = end + { after_prefix }.take_while(is_word_byte).len();
        }
    }
}

/// Reads what makes a directive of a prefix, up to and including the colon.
#[inline]
pub(crate) fn suffix(cursor: &mut Cursor<'_>) -> Option<Suffix> {
    if cursor.eat("-") {
        named_suffix(cursor)
    } else if cursor.eat("_") {
        named_suffix(cursor).map(|_| Suffix::Misspelled)
    } else {
        modifiers(cursor, Kind::Plain, 1)
    }
}

#[inline]
fn named_suffix(cursor: &mut Cursor<'_>) -> Option<Suffix> {
    let start = *cursor;
    if let Some(kind) = Kind::SUFFIXED
        .into_iter()
        .find(|kind| cursor.eat(kind.suffix()))
    {
        if cursor.sees("-")
            && NOT_COMBINATIONS
                .iter()
                .any(|combination| start.sees(combination))
        {
            *cursor = start;
            return Some(Suffix::NotCombination);
        }
        return modifiers(cursor, kind, 1);
    }
    if !cursor.eat("COUNT-") {
        return None;
    }
    let mut number = *cursor;
    let negative = number.eat("-");
    let Some(count) = number
        .decimal()
        .filter(|&count| i64::try_from(count).is_ok())
    else {
        return Some(Suffix::BadCount);
    };
    *cursor = number;
    if negative
        || !(1..=i32::MAX as u64).contains(&count)
        || !matches!(cursor.peek(), Some(b':' | b'{'))
    {
        return Some(Suffix::BadCount);
    }
    modifiers(cursor, Kind::Plain, count as u32)
}

#[inline]
fn modifiers(cursor: &mut Cursor<'_>, kind: Kind, count: u32) -> Option<Suffix> {
    let literal = cursor.eat("{");
    if literal {
        let is_space = |byte| matches!(byte, b' ' | b'\t'..=b'\r');
        loop {
            cursor.take_while(is_space);
            cursor.eat("LITERAL").then_some(())?;
            cursor.take_while(is_space);
            if !cursor.eat(",") {
                break;
            }
        }
        cursor.eat("}").then_some(())?;
    }
    cursor.eat(":").then_some(Suffix::Valid {
        kind,
        count,
        literal,
    })
}
