//! Helpers for messages about text.

use rapidfuzz::distance::osa;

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

/// Whether UTF-16 explains why `text` makes no sense as UTF-8.
pub(crate) fn is_utf16(text: &[u8]) -> bool {
    matches!(
        text,
        [0xff, 0xfe, ..]
            | [0xfe, 0xff, ..]
            | [1..=255, 0, 1..=255, 0, ..]
            | [0, 1..=255, 0, 1..=255, ..]
    )
}
