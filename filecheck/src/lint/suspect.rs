//! Tells a mistyped directive from prose and from the directive of another prefix.

use std::borrow::Cow;
use std::fmt;

use bstr::ByteSlice;

use super::spelling::{Slip, Spelling, respell};
use crate::parse::scan::is_word_byte;
use crate::parse::tables::Kind;
use crate::text::cursor::Cursor;
use crate::text::is_blank;

/// After one of these, `CHECK` is a word of a sentence.
const PROSE: [&str; 24] = [
    "above",
    "all",
    "are",
    "below",
    "can",
    "directive",
    "directives",
    "does",
    "in",
    "is",
    "it",
    "line",
    "lines",
    "must",
    "of",
    "prefix",
    "should",
    "that",
    "the",
    "this",
    "to",
    "we",
    "whether",
    "will",
];

/// Text that was likely meant as a directive, and is none. `Display` says so in one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Suspect {
    /// Its line, from 1.
    pub line: usize,
    /// The byte of that line where it starts, from 1.
    pub column: usize,
    /// The text as it stands.
    pub found: String,
    /// What to write in its place, with the colon.
    pub suggestion: String,
    /// What is wrong.
    pub slip: Slip,
}

impl fmt::Display for Suspect {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fault = match self.slip {
            Slip::MissingColon => "has no colon right after it",
            Slip::Separator => "needs one hyphen before its suffix",
            Slip::Case => "is in the wrong case",
            Slip::Suffix => "has an unknown suffix",
            Slip::Prefix => "has a mistyped prefix",
            Slip::Modifier => "has a mistyped or misplaced modifier",
            Slip::Joined => "is joined to what stands before it",
        };
        write!(
            out,
            "`{}` {fault}; did you mean `{}`?",
            self.found, self.suggestion
        )
    }
}

/// A word that may be a directive, taken apart.
struct Word<'a> {
    /// The prefix and the suffix.
    name: Cow<'a, str>,
    has_modifier: bool,
    has_colon: bool,
    /// Whether blanks follow the name.
    is_spaced: bool,
    /// What follows it and its colon.
    rest: Cursor<'a>,
}

impl<'a> Word<'a> {
    fn read(start: Cursor<'a>) -> Self {
        let mut cursor = start;
        cursor.take_while(is_word_byte);
        let mut ahead = cursor;
        if ahead.eat(" ")
            && Kind::SUFFIXED.iter().any(|kind| ahead.eat(kind.suffix()))
            && ahead.sees(":")
        {
            cursor = ahead;
        }
        let mut name = start.up_to(cursor).to_str_lossy();
        let has_modifier = eat_modifier(&mut cursor);
        if has_modifier {
            name += cursor.take_while(is_word_byte).to_str_lossy();
        }
        let mut ahead = cursor;
        let is_spaced = !ahead.take_while(is_blank).is_empty();
        let has_colon = ahead.eat(":") && !ahead.sees(":");
        let rest = if has_colon || (!is_spaced && ahead.eat(";")) {
            ahead
        } else {
            cursor
        };
        Self {
            name,
            has_modifier,
            has_colon,
            is_spaced,
            rest,
        }
    }

    /// What is wrong with it, given the directive that its name is or nearly is.
    fn slip(&self, spelling: &Spelling, in_comment: bool) -> Option<Slip> {
        let could_be_prose = || !is_pattern(self.rest, &spelling.text);
        match spelling.slip {
            None if self.has_colon && self.is_spaced => Some(Slip::MissingColon),
            None if self.has_colon => self.has_modifier.then_some(Slip::Modifier),
            // A prefix such as X86 is also a word.
            None if spelling.is_bare && !(in_comment && spelling.text.contains("CHECK")) => None,
            None => (!could_be_prose()).then_some(Slip::MissingColon),
            // `check:` is also a label, and `Check:` starts a sentence.
            Some(Slip::Case)
                if spelling.is_bare
                    && (!in_comment || !is_odd_case(&self.name) || could_be_prose()) =>
            {
                None
            }
            Some(slip) => self.has_colon.then_some(slip),
        }
    }
}

/// Judges the word at the cursor, which starts no directive. `gap` is the punctuation before it.
pub(super) fn judge(
    gap: &[u8],
    start: Cursor<'_>,
    line: usize,
    in_comment: bool,
    prefixes: &[&str],
) -> Option<Suspect> {
    let word = Word::read(start);
    if !word.has_colon
        && !word
            .name
            .starts_with(|first: char| first.is_ascii_uppercase())
    {
        return None;
    }
    let spellings = prefixes
        .iter()
        .filter_map(|prefix| respell(&word.name, prefix));
    let spelling = spellings.min_by_key(|spelling| spelling.slip.map(|slip| slip as u8))?;
    let suggestion = format!(
        "{}{}:",
        spelling.text,
        if word.has_modifier { "{LITERAL}" } else { "" }
    );
    let found = start.up_to(word.rest).to_str_lossy().into_owned();
    if found != suggestion {
        let slip = word.slip(&spelling, in_comment)?;
        return Some(Suspect {
            line,
            column: start.at() + 1,
            found,
            suggestion,
            slip,
        });
    }
    let before = char::from(
        *gap.last()
            .filter(|&&byte| in_comment && is_word_byte(byte))?,
    );
    let (found, suggestion) = (format!("{before}{found}"), format!("{before} {suggestion}"));
    Some(Suspect {
        line,
        column: start.at(),
        found,
        suggestion,
        slip: Slip::Joined,
    })
}

/// Steps over braces around one word.
fn eat_modifier(cursor: &mut Cursor<'_>) -> bool {
    let mut ahead = *cursor;
    let is_modifier = ahead.eat("{")
        && !ahead
            .take_while(|byte| byte.is_ascii_alphabetic())
            .is_empty()
        && ahead.eat("}");
    if is_modifier {
        *cursor = ahead;
    }
    is_modifier
}

/// Whether more than the first letter tells it from a word in lower case, or it is `check`.
fn is_odd_case(name: &str) -> bool {
    name == "check"
        || name
            .chars()
            .skip(1)
            .any(|letter| letter.is_ascii_uppercase())
}

/// Whether the rest of a line could be the pattern of this directive.
fn is_pattern(rest: Cursor<'_>, directive: &str) -> bool {
    match rest.rest().fields().next() {
        None => directive.ends_with(Kind::Empty.suffix()),
        Some(word) => {
            !PROSE.iter().any(|prose| prose.as_bytes() == word)
                && !matches!(rest.peek(), Some(b',' | b'.' | b')' | b'\'' | b'='))
        }
    }
}
