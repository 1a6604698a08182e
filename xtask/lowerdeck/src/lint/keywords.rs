//! Mistyped keywords such as `RUN:` and `REQUIRES:`, and an `END.` that was not meant.

use bstr::ByteSlice;

use super::finding::{Finding, Fix, Rule};
use crate::script::directives::{Keyword, before_end_marker, numbered_lines};
use crate::script::features::{self, Features};

/// Words that are one typo away from a keyword, but are commonly meant as they stand. `XUN:` and
/// `RUNX:` are customary ways to switch a line off.
const NOT_TYPOS: [&str; 7] = [
    "FAIL",
    "DEFINED",
    "DEFINES",
    "REDEFINED",
    "REFINE",
    "XUN",
    "RUNX",
];

/// `is_prefix` says whether a word is a check prefix, which is no typo even if it is `REQUIRED`.
pub(super) fn check(text: &[u8], is_prefix: impl Fn(&str) -> bool) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut lines = numbered_lines(text);
    while let Some((number, line)) = lines.next() {
        if Keyword::find(line).is_some() {
            continue;
        }
        let Some(before) = before_end_marker(line) else {
            findings.extend(mistyped(number, line, &is_prefix));
            continue;
        };
        let is_directive = |&(number, line): &(usize, &[u8])| {
            Keyword::find(line).is_some() || mistyped(number, line, &is_prefix).is_some()
        };
        if before.iter().any(u8::is_ascii_alphanumeric)
            && let Some((hidden, _)) = lines.find(is_directive)
        {
            let message = format!(
                "lit takes this `END.` for the end of the directives, and ignores the one on line {hidden}; reword the sentence"
            );
            findings.push(Finding::new(Rule::AccidentalEnd, number, message));
        }
        break;
    }
    findings
}

/// The first word of a line after any comment marker, and what follows it.
fn first_word(line: &[u8]) -> Option<(&str, &[u8])> {
    let start = line
        .iter()
        .position(|byte| !b" \t;/#*!-@%<(\xef\xbb\xbf".contains(byte))?;
    // Otherwise the line is code, such as the label `unsupported:`.
    let is_comment = !line[..start].trim_ascii().is_empty();
    let length = line[start..]
        .iter()
        .take_while(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte))
        .count();
    let (word, rest) = line[start..].split_at(length);
    let is_candidate = is_comment || word.first().is_some_and(u8::is_ascii_uppercase);
    Some((word.to_str().ok().filter(|_| is_candidate)?, rest))
}

fn mistyped(number: usize, line: &[u8], is_prefix: impl Fn(&str) -> bool) -> Option<Finding> {
    let (word, rest) = first_word(line)?;
    let after_colon = rest.trim_ascii_start().strip_prefix(b":");
    let is_meant = |keyword: &Keyword| match after_colon {
        Some(_) if word == keyword.name() => true,
        Some(text) if word.eq_ignore_ascii_case(keyword.name()) => fits(*keyword, text),
        // Many words are close to so short a keyword.
        Some(text) => {
            is_typo(word, keyword.name()) && (*keyword != Keyword::Run || fits(*keyword, text))
        }
        None => word == keyword.name() && fits(*keyword, rest.strip_prefix(b";").unwrap_or(rest)),
    };
    let keyword = Keyword::ALL
        .into_iter()
        .find(is_meant)
        .filter(|_| !is_prefix(word))?;
    let gap = after_colon.map_or(0, |text| rest.len() - text.len());
    let old = format!("{word}{}", rest[..gap].as_bstr());
    let new = format!("{keyword}:");
    let message =
        format!("`{old}` is not a directive, so this line does nothing; did you mean `{new}`?");
    // Without a colon or in small letters, it may be a remark.
    let is_clear = after_colon.is_some() && !word.contains(|c: char| c.is_ascii_lowercase());
    let column = line.len() - rest.len() - word.len();
    let fix = is_clear.then_some(Fix { column, old, new });
    Some(Finding {
        fix,
        ..Finding::new(Rule::MistypedKeyword, number, message)
    })
}

/// A small letter, as in `RUNx:`, is the customary way to switch a line off, and no typo.
fn is_typo(word: &str, keyword: &str) -> bool {
    // One typo leaves the first or the last letter as it is, which rules out most lines cheaply.
    (word.bytes().next() == keyword.bytes().next() || word.bytes().last() == keyword.bytes().last())
        && word.len().abs_diff(keyword.len()) <= 1
        && !word.contains(|c: char| c.is_ascii_lowercase())
        && !NOT_TYPOS.contains(&word)
        && rapidfuzz::distance::osa::distance(word.bytes(), keyword.bytes()) == 1
}

/// Whether `text` reads as what follows `keyword`, and not as a sentence or a program.
fn fits(keyword: Keyword, text: &[u8]) -> bool {
    let text = text.to_str_lossy();
    match keyword {
        Keyword::Run => ["%s", "%t", "| FileCheck"]
            .iter()
            .any(|sign| text.contains(sign)),
        Keyword::Define | Keyword::Redefine => text.trim_start().starts_with("%{"),
        Keyword::AllowRetries => text.trim().parse::<usize>().is_ok(),
        Keyword::Requires | Keyword::Unsupported | Keyword::Xfail => {
            let is_expression = |item: &str| {
                item.trim() == "*" || features::evaluate(item, &Features::new()).is_ok()
            };
            !text.trim_end().ends_with('.') && text.split(',').all(is_expression)
        }
    }
}
