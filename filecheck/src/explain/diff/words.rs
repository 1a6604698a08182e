//! Compares one pattern with one line, word by word.
//!
//! The words of both are paired in order, as in a longest common subsequence. A word that holds a
//! regex, called a hole, may cover several words of the line. What stays unpaired is marked:
//!
//! ```text
//! {{.*}} = add i32 %a, 1
//! %x     = add i64 %a, 1      marks `i32` and `i64`, and shows `%x` for the regex
//! ```

use std::ops::Range;

use rapidfuzz::distance::indel;

use super::finding::Expected;
use crate::check::{Atom, Matcher};
use crate::parse::tables::Part;
use crate::text::is_blank;

/// Past this many pairs of words, a line is compared at its ends only.
const WORD_PAIRS: usize = 1 << 16;
/// How many words a regex can stand for, unless it runs to the end of the line.
const REGEX_WORDS: usize = 40;
/// How much of a line counts for its similarity to a pattern.
const SIMILARITY_BYTES: usize = 1000;

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"_.%@$#-".contains(&byte)
}

/// Cuts `range` into words, and single items that are not part of one.
fn split(range: Range<usize>, in_word: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    for at in range {
        match words.last_mut() {
            Some(word) if in_word(at) && in_word(at - 1) => word.end += 1,
            _ => words.push(at..at + 1),
        }
    }
    words
}

/// A pattern with the values that its variables have.
pub(super) struct Pattern {
    directive: usize,
    atoms: Vec<Atom>,
    words: Vec<Word>,
    /// All that is not a regex.
    fixed: Vec<u8>,
}

struct Word {
    atoms: Range<usize>,
    /// As it is shown when nothing matches it.
    text: Vec<u8>,
    has_hole: bool,
}

/// A word of the pattern, and the range of the input that it matches.
type Pair = (usize, Range<usize>);

impl Pattern {
    /// The parts that are `loose` get no value.
    pub(super) fn new(
        matcher: &mut Matcher<'_>,
        directive: usize,
        loose: impl Fn(Part) -> bool,
    ) -> Self {
        let checks = matcher.checks;
        let mut atoms = Vec::new();
        for part in checks.all_parts(checks.directive(directive)) {
            match matcher.value(part) {
                _ if loose(part) => atoms.push(Atom::Hole(part)),
                Some(value) => atoms.extend(value.iter().copied().map(Atom::Byte)),
                None if checks.substituted(part).is_some() => {
                    atoms.extend(checks.spelling(part).into_iter().map(Atom::Byte))
                }
                None => atoms.push(Atom::Hole(part)),
            }
        }
        let byte = |atom: &Atom| match *atom {
            Atom::Byte(byte) => Some(byte),
            Atom::Hole(_) => None,
        };
        let spelling = |atom: &Atom| match *atom {
            Atom::Byte(byte) => vec![byte],
            Atom::Hole(part) => checks.spelling(part),
        };
        let word = |range: Range<usize>| Word {
            text: atoms[range.clone()].iter().flat_map(spelling).collect(),
            has_hole: atoms[range.clone()].iter().any(|atom| byte(atom).is_none()),
            atoms: range,
        };
        let in_word = |at| byte(&atoms[at]).is_none_or(is_word_byte);
        let words = split(0..atoms.len(), in_word).into_iter().map(word);
        let fixed = atoms.iter().filter_map(byte).take(SIMILARITY_BYTES);
        Self {
            directive,
            fixed: fixed.collect(),
            words: words.collect(),
            atoms,
        }
    }

    /// The whole pattern, with a note in place of marks.
    pub(super) fn with_note(self, note: &str, starts_at: Option<usize>) -> Expected {
        Expected {
            directive: self.directive,
            text: self.words.into_iter().flat_map(|word| word.text).collect(),
            marks: Vec::new(),
            starts_at,
            note: Some(note.to_owned()),
        }
    }

    /// A quick measure, from 0 to 1, of how much a line looks like what the pattern is about.
    pub(super) fn similarity(&self, line: &[u8]) -> f64 {
        let line = line[..line.len().min(SIMILARITY_BYTES)].trim_ascii();
        if line.is_empty() {
            return 0.0;
        }
        let (mut held, mut total) = (0, 0);
        let first_words = self.words.iter().take(REGEX_WORDS);
        for word in first_words.filter(|word| !word.has_hole && !is_blank(word.text[0])) {
            total += word.text.len();
            held += memchr::memmem::find(line, &word.text).map_or(0, |_| word.text.len());
        }
        // Shared words suit a pattern that covers only part of its line; shared letters suit a typo.
        let words = held as f64 / total.max(1) as f64;
        let letters =
            indel::normalized_similarity(self.fixed.iter().copied(), line.iter().copied());
        0.75 * words.max(letters) + 0.25 * words.min(letters)
    }

    /// Compares it with a range of one line. `on_hole` follows each match of a word with a regex.
    ///
    /// Returns the pattern with what each regex matched in its place, and the marks of the input.
    pub(super) fn compare(
        &self,
        matcher: &mut Matcher<'_>,
        line: Range<usize>,
        mut on_hole: impl FnMut(&mut Matcher<'_>),
    ) -> (Expected, Vec<Range<usize>>) {
        let input = matcher.input;
        let actual = split(line.clone(), |at| is_word_byte(input[at]));
        let pairs = self.pairs(matcher, &actual, line.end);

        let (mut text, mut marks, mut actual_marks) = (Vec::new(), Vec::new(), Vec::new());
        let (mut word, mut position) = (0, line.start);
        let end = (self.words.len(), line.end..line.end);
        for (index, range) in pairs.iter().cloned().chain([end]) {
            let unmatched = text.len();
            text.extend(self.words[word..index].iter().flat_map(|word| &word.text));
            marks.push(unmatched..text.len());
            // A pattern need not cover the ends of its line.
            if index > word || (word > 0 && index < self.words.len()) {
                actual_marks.push(position..range.start);
            }
            match self.words.get(index) {
                Some(matched) if matched.has_hole => {
                    if matcher.fits(&self.atoms[matched.atoms.clone()], range.clone()) {
                        on_hole(matcher);
                    }
                    text.extend_from_slice(&input[range.clone()]);
                }
                Some(matched) => text.extend_from_slice(&matched.text),
                None => {}
            }
            (word, position) = (index + 1, range.end);
        }
        normalize(&mut marks, &text);
        normalize(&mut actual_marks, input);
        if let Some(((_, first), (_, last))) = pairs.first().zip(pairs.last())
            && marks.is_empty()
            && actual_marks.is_empty()
        {
            // Every word matches, so the mismatch lies before or after them.
            actual_marks = vec![line.start..first.start, last.end..line.end];
            normalize(&mut actual_marks, input);
        }
        let first_word = pairs.first().filter(|(index, _)| *index == 0);
        let expected = Expected {
            directive: self.directive,
            text,
            marks,
            starts_at: first_word.map(|(_, range)| range.start),
            note: None,
        };
        (expected, actual_marks)
    }

    /// The best way to match words in order.
    fn pairs(
        &self,
        matcher: &mut Matcher<'_>,
        actual: &[Range<usize>],
        line_end: usize,
    ) -> Vec<Pair> {
        let (rows, columns) = (self.words.len(), actual.len() + 1);
        if rows * columns > WORD_PAIRS {
            return self.common_ends(matcher.input, actual);
        }
        let start = |column: usize| actual.get(column).map_or(line_end, |word| word.start);
        // For the words from each row and column on: the best score, and the match that starts it.
        let mut best: Vec<(usize, Option<Pair>)> = vec![(0, None); (rows + 1) * columns];
        for row in (0..rows).rev() {
            for column in (0..columns).rev() {
                let skip_actual = if column + 1 < columns {
                    best[row * columns + column + 1].0
                } else {
                    0
                };
                let mut choice = (best[(row + 1) * columns + column].0.max(skip_actual), None);
                let reach = if self.words[row].has_hole {
                    column..column + REGEX_WORDS
                } else {
                    column + 1..column + 2
                };
                let to_end =
                    (self.words[row].has_hole && reach.end < columns).then_some(columns - 1);
                for next in (reach.start..reach.end.min(columns)).chain(to_end) {
                    let score =
                        self.weight(row, next - column) + best[(row + 1) * columns + next].0;
                    if score >= choice.0 + usize::from(choice.1.is_some())
                        && let Some(range) = self.matched(matcher, row, start(column)..start(next))
                    {
                        choice = (score, Some((next, range)));
                    }
                }
                best[row * columns + column] = choice;
            }
        }
        let (mut pairs, mut row, mut column) = (Vec::new(), 0, 0);
        while row < rows {
            match &best[row * columns + column] {
                (_, Some((next, range))) => {
                    pairs.push((row, range.clone()));
                    (row, column) = (row + 1, *next);
                }
                (score, None) if *score == best[(row + 1) * columns + column].0 => row += 1,
                _ => column += 1,
            }
        }
        pairs
    }

    /// Fixed words weigh most, so that a greedy regex does not cover the word that differs.
    fn weight(&self, word: usize, covered: usize) -> usize {
        match &self.words[word] {
            Word { has_hole: true, .. } => 500 + covered.min(REGEX_WORDS),
            Word { text, .. } if is_blank(text[0]) => 100,
            Word { text, .. } => 1000 + 10 * text.len(),
        }
    }

    /// The part of `range` that a word matches. The first and last word may be parts of longer ones.
    fn matched(
        &self,
        matcher: &mut Matcher<'_>,
        index: usize,
        range: Range<usize>,
    ) -> Option<Range<usize>> {
        let (word, actual) = (&self.words[index], &matcher.input[range.clone()]);
        if word.has_hole {
            matcher
                .fits(&self.atoms[word.atoms.clone()], range.clone())
                .then_some(range)
        } else if actual == word.text || (index == 0 && actual.ends_with(&word.text)) {
            Some(range.end - word.text.len()..range.end)
        } else {
            (index + 1 == self.words.len() && actual.starts_with(&word.text))
                .then(|| range.start..range.start + word.text.len())
        }
    }

    /// The equal words at both ends, for a line that is too long to align.
    fn common_ends(&self, input: &[u8], actual: &[Range<usize>]) -> Vec<Pair> {
        let actual = &actual[trimmed(actual, |word| is_blank(input[word.start])).unwrap_or(0..0)];
        let same = |(index, word): &Pair| self.words[*index].text == input[word.clone()];
        let mut pairs: Vec<Pair> = (0..self.words.len())
            .zip(actual.iter().cloned())
            .take_while(same)
            .collect();
        let from_end = (pairs.len()..self.words.len())
            .rev()
            .zip(actual[pairs.len()..].iter().rev().cloned());
        pairs.extend(Vec::from_iter(from_end.take_while(same)).into_iter().rev());
        pairs
    }
}

/// The range of `items` without the blanks at its ends, unless all are blank.
fn trimmed<T>(items: &[T], is_blank: impl Fn(&T) -> bool) -> Option<Range<usize>> {
    let is_kept = |item| !is_blank(item);
    Some(items.iter().position(is_kept)?..items.iter().rposition(is_kept)? + 1)
}

/// Drops empty marks, trims those that are not all blank, and joins those with only blanks between.
fn normalize(marks: &mut Vec<Range<usize>>, text: &[u8]) {
    marks.retain(|mark| !mark.is_empty());
    for mark in &mut *marks {
        if let Some(kept) = trimmed(&text[mark.clone()], |&byte| is_blank(byte)) {
            *mark = mark.start + kept.start..mark.start + kept.end;
        }
    }
    marks.dedup_by(|next, previous| {
        let joined = text[previous.end..next.start]
            .iter()
            .all(|&byte| is_blank(byte));
        if joined {
            previous.end = next.end;
        }
        joined
    });
}
