//! Distinguishes remarks from checks: `; NOTE: see below` has the same form as `; AVX: vaddps`.

use bstr::ByteSlice;

use crate::text::cursor::Cursor;

/// Before a colon, and with any digits after them, these are for people or for the test runner.
const REMARKS: [&str; 39] = [
    "ALLOW_RETRIES",
    "BUG",
    "CASE",
    "COM",
    "CVE",
    "CWG",
    "DEFINE",
    "DR",
    "END",
    "EXAMPLE",
    "FIXME",
    "GH",
    "HACK",
    "IMPORTANT",
    "ISSUE",
    "LICENSE",
    "LWG",
    "NB",
    "NOTE",
    "NOTES",
    "OK",
    "PR",
    "REDEFINE",
    "REF",
    "REQUIRES",
    "RUN",
    "RUNX",
    "SEE",
    "SOURCE",
    "SPDX",
    "STEP",
    "TBD",
    "TODO",
    "UNSUPPORTED",
    "UTC_ARGS",
    "WARNING",
    "XFAIL",
    "XUN",
    "XXX",
];

/// After one of these, `CHECK` is a word of a sentence.
const SENTENCE_WORDS: [&str; 24] = [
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

/// Whether `prefix`, with no suffix and with `text` after its colon, starts a remark.
pub(super) fn is_remark(prefix: &str, text: &[u8]) -> bool {
    let stem = prefix.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-');
    let words = text.fields().count();
    let has_code = text.find_byteset(b"%@={}[]!").is_some();
    let is_sentence = !has_code && (words >= 4 || text.trim_ascii_end().ends_with(b"."));
    let is_prose = REMARKS.contains(&stem) || words == 0 || is_sentence || text.contains_str("://");
    prefix.len() == 1
        || prefix.bytes().any(|byte| byte.is_ascii_lowercase())
        || is_prose && !prefix.contains("CHECK")
}

/// After code on the same line, `// BAD: too late` is far more often a remark than a check. So
/// there the `rest` of the line, from a prefix without a suffix on, must look like one.
pub(super) fn is_check_after_code(rest: &[u8]) -> bool {
    let (prefix, pattern) = rest.split_once_str(":").unwrap_or_default();
    prefix.contains_str("CHECK")
        || ["{{", "[[", "%", "@"]
            .iter()
            .any(|sign| pattern.contains_str(sign))
}

/// Whether the text `before` a word leaves it within a string, or within `[[#ID:]]` or `TL;DR:`,
/// where no comment starts.
pub(super) fn is_embedded(before: &[u8]) -> bool {
    before.find_iter("\"").count() % 2 == 1
        || before.ends_with(b"[[#")
        || matches!(before, [.., letter, b';' | b'#'] if letter.is_ascii_alphanumeric())
}

/// Whether the rest of a line goes on with a sentence about a directive, and is no pattern.
pub(super) fn continues_sentence(rest: Cursor<'_>, directive: &str) -> bool {
    let Some(word) = rest.rest().fields().next() else {
        return !directive.ends_with("EMPTY");
    };
    SENTENCE_WORDS.iter().any(|known| known.as_bytes() == word)
        || matches!(rest.peek(), Some(b',' | b'.' | b')' | b'\'' | b'='))
}
