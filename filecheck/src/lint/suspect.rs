//! Tells a mistyped directive from prose and from the directive of another prefix.

use std::fmt;

use bstr::ByteSlice;
use rapidfuzz::distance::osa;

use crate::checks::Kind;
use crate::cursor::Cursor;
use crate::parse::scan::is_word_byte;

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
/// A shorter prefix is one typo away from too many words.
const TYPO_PREFIX_LEN: usize = 5;

/// How a [`Suspect`] differs from a directive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Slip {
    /// `CHECK-NEXT text`, `CHECK : text`
    MissingColon,
    /// `CHECK_NEXT:`, `CHECKNEXT:`, `CHECK NEXT:`
    Separator,
    /// `check-next:`
    Case,
    /// `CHECK-LABLE:`, `CHECK-COUNT2:`, `CHECK-DAG-SAME:`
    Suffix,
    /// `CHEKC-NEXT:`
    Prefix,
    /// `CHECK{LITERL}:`, `CHECK{LITERAL}-NEXT:`
    Modifier,
}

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
        };
        write!(
            out,
            "`{}` {fault}; did you mean `{}`?",
            self.found, self.suggestion
        )
    }
}

/// Judges the word at the cursor, which starts no directive.
pub(super) fn judge(
    start: Cursor<'_>,
    line: usize,
    in_comment: bool,
    prefixes: &[&str],
) -> Option<Suspect> {
    let mut cursor = start;
    let mut name = cursor.take_while(is_word_byte).to_str_lossy();
    let mut ahead = cursor;
    if ahead.eat(" ")
        && Kind::SUFFIXED.iter().any(|kind| ahead.eat(kind.suffix()))
        && ahead.sees(":")
    {
        cursor = ahead;
        name = { start }
            .take(cursor.at() - start.at())
            .rest()
            .to_str_lossy();
    }
    let modifier = read_modifier(&mut cursor);
    if modifier.is_some() {
        name += cursor.take_while(is_word_byte).to_str_lossy();
    }
    let mut ahead = cursor;
    let is_spaced = !ahead
        .take_while(|byte| byte == b' ' || byte == b'\t')
        .is_empty();
    let has_colon = ahead.eat(":") && !ahead.sees(":");
    if has_colon || (!is_spaced && ahead.eat(";")) {
        cursor = ahead;
    } else if !name.starts_with(|first: char| first.is_ascii_uppercase()) {
        return None;
    }

    let (slip, spelling) = prefixes
        .iter()
        .filter_map(|prefix| respell(&name, prefix))
        .min_by_key(|(slip, _)| slip.map(|slip| slip as u8))?;
    let is_bare = prefixes.contains(&&*spelling);
    let slip = match slip {
        None if has_colon && !is_spaced => modifier.map(|_| Slip::Modifier)?,
        None if has_colon => Slip::MissingColon,
        None => ((!is_bare || (in_comment && spelling.contains("CHECK")))
            && is_pattern(cursor, &spelling))
        .then_some(Slip::MissingColon)?,
        // `check:` is also a label, and `Check:` starts a sentence.
        Some(Slip::Case)
            if is_bare && !(in_comment && is_odd_case(&name) && is_pattern(cursor, &spelling)) =>
        {
            return None;
        }
        Some(slip) => has_colon.then_some(slip)?,
    };
    let found = { start }
        .take(cursor.at() - start.at())
        .rest()
        .to_str_lossy()
        .into_owned();
    let suggestion = format!(
        "{spelling}{}:",
        if modifier.is_some() { "{LITERAL}" } else { "" }
    );
    Some(Suspect {
        line,
        column: start.at() + 1,
        found,
        suggestion,
        slip,
    })
}

/// Reads braces around one word.
fn read_modifier<'a>(cursor: &mut Cursor<'a>) -> Option<&'a [u8]> {
    let mut ahead = *cursor;
    let word = ahead
        .eat("{")
        .then(|| ahead.take_while(|byte| byte.is_ascii_alphabetic()))?;
    ahead.eat("}").then(|| *cursor = ahead)?;
    Some(word)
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

/// The directive with this prefix that `name` is or nearly is, and how it differs.
fn respell(name: &str, prefix: &str) -> Option<(Option<Slip>, String)> {
    let spell = |suffix: &str| {
        if suffix.is_empty() {
            prefix.to_owned()
        } else {
            format!("{prefix}-{suffix}")
        }
    };
    let Some(tail) = name
        .get(..prefix.len())
        .filter(|head| head.eq_ignore_ascii_case(prefix))
        .map(|head| &name[head.len()..])
    else {
        return mistyped_prefix(name, prefix).map(|suffix| (Some(Slip::Prefix), spell(suffix)));
    };
    let suffix = tail
        .trim_start_matches(['-', '_', ' '])
        .to_ascii_uppercase();
    if is_suffix(&suffix) || suffix.is_empty() {
        let spelling = spell(&suffix);
        let slip = if name.eq_ignore_ascii_case(&spelling) {
            Slip::Case
        } else {
            Slip::Separator
        };
        return Some(((name != spelling).then_some(slip), spelling));
    }
    let meant = tail
        .starts_with(['-', '_'])
        .then(|| mistyped_suffix(&suffix))
        .flatten();
    meant
        .map(|suffix| (Some(Slip::Suffix), spell(&suffix)))
        .or_else(|| Some((Some(Slip::Prefix), spell(mistyped_prefix(name, prefix)?))))
}

fn is_suffix(text: &str) -> bool {
    Kind::SUFFIXED.iter().any(|kind| kind.suffix() == text)
        || text
            .strip_prefix("COUNT-")
            .is_some_and(|count| count.parse::<u32>().is_ok())
}

fn is_typo(text: &str, meant: &str) -> bool {
    osa::distance(text.bytes(), meant.bytes()) == 1
}

/// The suffix of `name`, if what stands before it is one typo away from `prefix`.
fn mistyped_prefix<'a>(name: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, suffix) = name
        .rsplit_once('-')
        .filter(|(_, suffix)| is_suffix(suffix))
        .unwrap_or((name, ""));
    if prefix.len() < TYPO_PREFIX_LEN
        || head.len().abs_diff(prefix.len()) > 1
        || !is_typo(head, prefix)
    {
        return None;
    }
    // Families of prefixes differ in a digit or in their last letter: CHECK1, CHECK-A, CHECK-B.
    let digits = |text: &str| String::from_iter(text.chars().filter(char::is_ascii_digit));
    let is_sibling = digits(head) != digits(prefix)
        || prefix.contains(['-', '_'])
            && head.rsplit(['-', '_']).next() != prefix.rsplit(['-', '_']).next();
    (!is_sibling).then_some(suffix)
}

fn mistyped_suffix(text: &str) -> Option<String> {
    let (word, count) = text.split_at(
        text.trim_end_matches(|letter: char| letter.is_ascii_digit())
            .len(),
    );
    let word = word.trim_end_matches(['-', '_']);
    if word == "COUNT" || (is_typo(word, "COUNT") && !count.is_empty()) {
        return Some(format!(
            "COUNT-{}",
            if count.is_empty() { "<n>" } else { count }
        ));
    }
    let first_of_two = text
        .split_once('-')
        .filter(|(first, second)| is_suffix(first) && is_suffix(second));
    let typo = || {
        Kind::SUFFIXED
            .iter()
            .map(|kind| kind.suffix())
            .find(|suffix| is_typo(text, suffix))
    };
    first_of_two
        .map(|(first, _)| first)
        .or_else(typo)
        .map(str::to_owned)
}
