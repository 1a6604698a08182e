//! Small helpers for text: misspellings, names, encodings and control characters.

use rapidfuzz::distance::osa;

/// How much is shown of one line.
const SHOWN_COLUMNS: usize = 4000;

/// The candidate that `word` is most likely a misspelling of.
pub(crate) fn closest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let word = word.to_lowercase();
    let distance = |candidate: &str| osa::distance(word.chars(), candidate.to_lowercase().chars());
    let ranked = candidates
        .into_iter()
        .map(|candidate| (distance(candidate), candidate));
    let (distance, candidate) = ranked.min()?;
    (distance <= word.len().div_ceil(3)).then_some(candidate)
}

/// The name of a program, without its folder.
pub(crate) fn program_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// Whether `text` starts as UTF-16 does, with a byte order mark or with ASCII characters.
pub(crate) fn is_utf16(text: &[u8]) -> bool {
    matches!(
        text,
        [0xff, 0xfe, ..]
            | [0xfe, 0xff, ..]
            | [1..=255, 0, 1..=255, 0, ..]
            | [0, 1..=255, 0, 1..=255, ..]
    )
}

/// `text` with control characters escaped, and cut short if it is very long.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for (index, c) in text.chars().enumerate() {
        if index == SHOWN_COLUMNS {
            return shown + "...";
        }
        if c.is_control() && c != '\t' || matches!(c, '\u{fffe}' | '\u{ffff}') {
            shown.extend(c.escape_default())
        } else {
            shown.push(c)
        }
    }
    shown
}
