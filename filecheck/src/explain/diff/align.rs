//! Lines up the directives after an error with the lines after it.
//!
//! This is sequence alignment (Needleman-Wunsch) over a small window, where a match scores 2 and a
//! similar line up to 1. For the patterns `a`, `b 1`, `c` and the lines `x`, `a`, `b 2`, `c`, the
//! best path inserts `x`, matches `a`, changes `b` and matches `c`. Only the moves up to the next
//! match are used, since that match may bind variables.

use std::ops::Range;

use super::recorder::Recorder;
use crate::parse::tables::Kind;

/// How a directive and a line go together.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    Matches,
    /// From 0 to 1.
    Resembles(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Move {
    /// The next directive is meant for the next line, and does not match it.
    Change,
    /// The next directive has no line.
    Drop,
    /// The next line has no directive.
    Insert,
}

/// A row for each directive, with a column for each line.
pub(super) struct Fits(Vec<Vec<Fit>>);

impl Fits {
    /// Tries each directive on each line. What the directives before it capture is not known yet.
    pub(super) fn new(
        recorder: &mut Recorder<'_>,
        directives: &[usize],
        lines: &[Range<usize>],
    ) -> Self {
        let (checks, input) = (recorder.checks, recorder.input.bytes());
        let mut unknown = recorder.unknown.clone();
        let mut rows = Vec::new();
        for &index in directives {
            let (directive, pattern) = (checks.directive(index), recorder.pattern(index));
            let fit = |line: &Range<usize>| {
                let (matcher, range) = (&mut recorder.matcher, line.clone());
                let matches = match directive.kind {
                    Kind::Empty => line.is_empty(),
                    _ => unknown.search(matcher, directive, range).is_ok(),
                };
                if matches {
                    Fit::Matches
                } else {
                    Fit::Resembles(pattern.similarity(&input[line.clone()]))
                }
            };
            rows.push(lines.iter().map(fit).collect());
            unknown.add_definitions(checks, index);
        }
        Self(rows)
    }

    pub(super) fn has_match(&self) -> bool {
        self.0.iter().any(|row| row.contains(&Fit::Matches))
    }

    /// The moves that lead to the next match on the best path. There is one at least.
    pub(super) fn moves_to_next_match(&self) -> Vec<Move> {
        let fits = &self.0;
        let (rows, columns) = (fits.len(), fits.first().map_or(0, Vec::len));
        let gain = |row: usize, column: usize| match fits[row][column] {
            Fit::Matches => 2.0,
            // Above 0, so that even unlike lines are paired if no other path scores more.
            Fit::Resembles(similarity) => 0.01 + similarity * similarity,
        };
        let mut best = vec![vec![0.0_f64; columns + 1]; rows + 1];
        for row in (0..rows).rev() {
            for column in (0..columns).rev() {
                let paired = gain(row, column) + best[row + 1][column + 1];
                best[row][column] = paired.max(best[row + 1][column]).max(best[row][column + 1]);
            }
        }
        let (mut moves, mut row, mut column) = (Vec::new(), 0, 0);
        while row < rows {
            let step = if column == columns {
                Move::Drop
            } else if best[row][column] <= gain(row, column) + best[row + 1][column + 1] {
                if fits[row][column] == Fit::Matches && !moves.is_empty() {
                    return moves;
                }
                Move::Change
            } else if best[row][column] <= best[row + 1][column] {
                Move::Drop
            } else {
                Move::Insert
            };
            moves.push(step);
            row += usize::from(step != Move::Insert);
            column += usize::from(step != Move::Drop);
        }
        // Without a match in the window, the rest of the path is a guess: handle one directive only.
        let first_directive = moves.iter().position(|&step| step != Move::Insert);
        moves.truncate(first_directive.map_or(0, |first| first + 1));
        moves
    }
}
