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

use crate::check::{Atom, Matcher};
use crate::parse::tables::{Directive, Part};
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

/// Cuts `len` items into words, and single items that are not part of one.
fn split(len: usize, in_word: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    for at in 0..len {
        match words.last_mut() {
            Some(word) if in_word(at) && in_word(at - 1) => word.end += 1,
            _ => words.push(at..at + 1),
        }
    }
    words
}

/// A pattern with the values that its variables have.
pub(super) struct Pattern {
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

pub(super) struct Comparison {
    /// The pattern, with the text that each regex matched in place of it.
    pub(super) expected: Vec<u8>,
    pub(super) expected_marks: Vec<Range<usize>>,
    /// Ranges of the input.
    pub(super) actual_marks: Vec<Range<usize>>,
    pub(super) starts_at: Option<usize>,
}

/// A word of the pattern, and the range of the input that it matches.
type Pair = (usize, Range<usize>);

impl Pattern {
    /// The parts that are `loose` get no value.
    pub(super) fn new(
        matcher: &mut Matcher<'_>,
        directive: &Directive,
        loose: impl Fn(Part) -> bool,
    ) -> Self {
        let checks = matcher.checks;
        let mut atoms = Vec::new();
        for part in checks.all_parts(directive) {
            match matcher.value(part) {
                _ if loose(part) => atoms.push(Atom::Hole(part)),
                Some(value) => atoms.extend(value.iter().copied().map(Atom::Byte)),
                None if checks.substituted(part).is_some() => {
                    atoms.extend(checks.spelling(part).into_iter().map(Atom::Byte))
                }
                None => atoms.push(Atom::Hole(part)),
            }
        }
        let byte = |atom: &Atom| {
            if let Atom::Byte(byte) = atom {
                Some(*byte)
            } else {
                None
            }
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
        let words = split(atoms.len(), |at| byte(&atoms[at]).is_none_or(is_word_byte))
            .into_iter()
            .map(word)
            .collect();
        Self {
            fixed: atoms
                .iter()
                .filter_map(byte)
                .take(SIMILARITY_BYTES)
                .collect(),
            words,
            atoms,
        }
    }

    pub(super) fn text(&self) -> Vec<u8> {
        self.words
            .iter()
            .flat_map(|word| word.text.iter().copied())
            .collect()
    }

    /// A quick measure, from 0 to 1, of how much a line looks like what the pattern is about.
    pub(super) fn similarity(&self, line: &[u8]) -> f64 {
        let line = line[..line.len().min(SIMILARITY_BYTES)].trim_ascii();
        if line.is_empty() {
            return 0.0;
        }
        let (mut held, mut total) = (0, 0);
        for word in self
            .words
            .iter()
            .take(REGEX_WORDS)
            .filter(|word| !word.has_hole && !is_blank(word.text[0]))
        {
            total += word.text.len();
            held += memchr::memmem::find(line, &word.text).map_or(0, |_| word.text.len());
        }
        // The words count for a pattern that is a part of its line, the letters for a typo.
        let words = held as f64 / total.max(1) as f64;
        let letters =
            indel::normalized_similarity(self.fixed.iter().copied(), line.iter().copied());
        0.75 * words.max(letters) + 0.25 * words.min(letters)
    }

    /// Compares it with a range of one line. `on_hole` follows each match of a word with a regex.
    pub(super) fn compare(
        &self,
        matcher: &mut Matcher<'_>,
        line: Range<usize>,
        mut on_hole: impl FnMut(&mut Matcher<'_>),
    ) -> Comparison {
        let input = matcher.input;
        let mut actual = split(line.len(), |at| is_word_byte(input[line.start + at]));
        actual
            .iter_mut()
            .for_each(|word| *word = line.start + word.start..line.start + word.end);
        let pairs = self.pairs(matcher, &actual, line.end);

        let mut result = Comparison {
            expected: Vec::new(),
            expected_marks: Vec::new(),
            actual_marks: Vec::new(),
            starts_at: None,
        };
        let (mut word, mut position) = (0, line.start);
        let end = (self.words.len(), line.end..line.end);
        for (index, range) in pairs.iter().cloned().chain([end]) {
            let unmatched = result.expected.len();
            result
                .expected
                .extend(self.words[word..index].iter().flat_map(|word| &word.text));
            result.expected_marks.push(unmatched..result.expected.len());
            // A pattern need not cover the ends of its line.
            if index > word || (word > 0 && index < self.words.len()) {
                result.actual_marks.push(position..range.start);
            }
            match self.words.get(index) {
                Some(matched) if matched.has_hole => {
                    if matcher.fits(&self.atoms[matched.atoms.clone()], range.clone()) {
                        on_hole(matcher);
                    }
                    result.expected.extend_from_slice(&input[range.clone()]);
                }
                Some(matched) => result.expected.extend_from_slice(&matched.text),
                None => {}
            }
            (word, position) = (index + 1, range.end);
        }
        result.starts_at = pairs
            .first()
            .filter(|(index, _)| *index == 0)
            .map(|(_, range)| range.start);
        tidy(&mut result.expected_marks, &result.expected);
        tidy(&mut result.actual_marks, input);
        if let ([], [], Some((_, first)), Some((_, last))) = (
            &*result.expected_marks,
            &*result.actual_marks,
            pairs.first(),
            pairs.last(),
        ) {
            // Every word is there, so it is the ends of the line that are in the way.
            result.actual_marks = vec![line.start..first.start, last.end..line.end];
            tidy(&mut result.actual_marks, input);
        }
        result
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

    /// Fixed words come first, so that a greedy regex does not swallow the difference.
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

    fn common_ends(&self, input: &[u8], actual: &[Range<usize>]) -> Vec<Pair> {
        let is_solid = |word: &Range<usize>| !is_blank(input[word.start]);
        let (first, last) = (
            actual.iter().position(is_solid),
            actual.iter().rposition(is_solid),
        );
        let actual = first
            .zip(last)
            .map_or(&[][..], |(first, last)| &actual[first..=last]);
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

/// Drops empty marks, trims blanks off those that hold more, and joins those that a blank parts.
fn tidy(marks: &mut Vec<Range<usize>>, text: &[u8]) {
    marks.retain(|mark| !mark.is_empty());
    for mark in &mut *marks {
        let marked = &text[mark.clone()];
        if let (Some(first), Some(last)) = (
            marked.iter().position(|&byte| !is_blank(byte)),
            marked.iter().rposition(|&byte| !is_blank(byte)),
        ) {
            *mark = mark.start + first..mark.start + last + 1;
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
