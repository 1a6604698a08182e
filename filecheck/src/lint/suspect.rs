//! Tells a mistyped directive from prose and from the directive of another prefix.

use std::borrow::Cow;
use std::fmt;

use bstr::ByteSlice;

use super::prose::continues_sentence;
use super::spelling::{Mistake, Spelling, respell};
use crate::parse::scan::is_word_byte;
use crate::parse::tables::Kind;
use crate::text::cursor::Cursor;
use crate::text::is_blank;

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
    pub mistake: Mistake,
}

impl fmt::Display for Suspect {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fault = match self.mistake {
            Mistake::MissingColon => "has no colon right after it",
            Mistake::Separator => "needs one hyphen before its suffix",
            Mistake::Case => "is in the wrong case",
            Mistake::Suffix => "has an unknown suffix",
            Mistake::Prefix => "has a mistyped prefix",
            Mistake::Modifier => "has a mistyped or misplaced modifier",
            Mistake::Joined => "is joined to what stands before it",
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
    fn mistake(&self, spelling: &Spelling, in_comment: bool) -> Option<Mistake> {
        let could_be_prose = || continues_sentence(self.rest, &spelling.text);
        match spelling.mistake {
            None if self.has_colon && self.is_spaced => Some(Mistake::MissingColon),
            None if self.has_colon => self.has_modifier.then_some(Mistake::Modifier),
            // A prefix such as X86 is also a word.
            None if spelling.is_bare && !(in_comment && spelling.text.contains("CHECK")) => None,
            None => (!could_be_prose()).then_some(Mistake::MissingColon),
            // `check:` is also a label, and `Check:` starts a sentence.
            Some(Mistake::Case)
                if spelling.is_bare
                    && (!in_comment || !is_odd_case(&self.name) || could_be_prose()) =>
            {
                None
            }
            Some(mistake) => self.has_colon.then_some(mistake),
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
    if !word.has_colon && !word.name.starts_with(|c: char| c.is_ascii_uppercase()) {
        return None;
    }
    let spellings = prefixes.iter().filter_map(|it| respell(&word.name, it));
    let spelling = spellings.min_by_key(|it| it.mistake.map(|mistake| mistake as u8))?;
    let modifier = if word.has_modifier { "{LITERAL}" } else { "" };
    let mut suggestion = format!("{}{modifier}:", spelling.text);
    let mut found = start.up_to(word.rest).to_str_lossy().into_owned();
    let (mistake, column) = if found == suggestion {
        // The spelling is right, so FileCheck has skipped it for a `-` or `_` before it.
        let before = *gap
            .last()
            .filter(|&&byte| in_comment && is_word_byte(byte))?;
        found.insert(0, before.into());
        suggestion = format!("{} {suggestion}", char::from(before));
        (Mistake::Joined, start.at())
    } else {
        (word.mistake(&spelling, in_comment)?, start.at() + 1)
    };
    Some(Suspect {
        line,
        column,
        found,
        suggestion,
        mistake,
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

/// Whether it has a capital after its first letter, as no word of a sentence has, or is `check`.
fn is_odd_case(name: &str) -> bool {
    name == "check"
        || name
            .chars()
            .skip(1)
            .any(|letter| letter.is_ascii_uppercase())
}
