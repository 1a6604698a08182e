//! A bit set of the instructions and positions that a search has tried.
//!
//! Plain backtracking takes exponential time for `(a|aa)*b` on `aaaa...`. Never trying an
//! instruction twice at one position makes it linear in the input.

use std::ops::Range;

const WORD: usize = u64::BITS as usize;

/// The positions at which one instruction was tried.
#[derive(Default)]
struct Row {
    words: Vec<u64>,
    /// The words that may hold a bit.
    dirty: Range<usize>,
}

#[derive(Default)]
pub(super) struct Visited {
    rows: Vec<Row>,
    /// The instructions from this one on have clean rows.
    dirty_rows: usize,
    /// The position that bit 0 stands for.
    base: usize,
    /// No position from here on is marked.
    horizon: usize,
    bytes: usize,
}

impl Visited {
    /// Forgets everything.
    pub(super) fn reset(&mut self, instructions: usize) {
        self.forget_from(0);
        self.horizon = 0;
        if self.bytes > 1 << 20 {
            *self = Self::default();
        }
        if self.rows.len() < instructions {
            self.rows.resize_with(instructions, Row::default);
        }
    }

    /// Says that no position before `start` will come up again.
    pub(super) fn advance_to(&mut self, start: usize) {
        if start >= self.horizon {
            self.forget_from(0);
            self.base = start;
        }
    }

    /// Forgets the instructions from `pc` on, and returns the work that it took.
    pub(super) fn forget_from(&mut self, pc: usize) -> usize {
        let mut work = 0;
        for row in self.rows.get_mut(pc..self.dirty_rows).unwrap_or_default() {
            work += 1 + row.dirty.len() / 8;
            if !row.dirty.is_empty() {
                row.words[std::mem::take(&mut row.dirty)].fill(0);
            }
        }
        self.dirty_rows = self.dirty_rows.min(pc);
        work
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Whether `pc` is known not to have been tried at `position` or after.
    pub(super) fn is_clean_from(&self, pc: usize, position: usize) -> bool {
        self.rows[pc].dirty.end <= (position - self.base) / WORD
    }

    pub(super) fn contains(&self, pc: usize, position: usize) -> bool {
        let bit = position - self.base;
        self.rows[pc]
            .words
            .get(bit / WORD)
            .is_some_and(|word| word >> (bit % WORD) & 1 != 0)
    }

    /// Calls `visit` with both ends of each unmarked stretch from `first` to `last`, in order.
    pub(super) fn new_stretches(
        &self,
        pc: usize,
        first: usize,
        last: usize,
        mut visit: impl FnMut(usize, usize),
    ) {
        let mut position = first;
        while position <= last {
            let bit = position - self.base;
            let word = self.rows[pc]
                .words
                .get(bit / WORD)
                .map_or(0, |word| word >> (bit % WORD));
            let unmarked = (word.trailing_zeros() as usize).min(WORD - bit % WORD);
            if unmarked > 0 {
                visit(position, last.min(position + unmarked - 1));
            }
            position += unmarked + word.trailing_ones() as usize;
        }
    }

    /// Marks a position, and returns whether it is new.
    pub(super) fn insert(&mut self, pc: usize, position: usize) -> bool {
        let new = !self.contains(pc, position);
        if new {
            self.insert_all(pc, position, position);
        }
        new
    }

    /// Marks the positions from `first` to `last`.
    pub(super) fn insert_all(&mut self, pc: usize, first: usize, last: usize) {
        self.horizon = self.horizon.max(last + 1);
        self.dirty_rows = self.dirty_rows.max(pc + 1);
        let (first, last) = (first - self.base, last - self.base);
        let words = first / WORD..last / WORD + 1;
        let row = &mut self.rows[pc];
        if row.words.len() < words.end {
            self.bytes += (words.end - row.words.len()) * size_of::<u64>();
            row.words.resize(words.end, 0);
        }
        let mut mask = u64::MAX << (first % WORD);
        for word in &mut row.words[words.start..words.end - 1] {
            *word |= std::mem::replace(&mut mask, u64::MAX);
        }
        row.words[words.end - 1] |= mask & u64::MAX >> (WORD - 1 - last % WORD);
        row.dirty = if row.dirty.is_empty() {
            words
        } else {
            row.dirty.start.min(words.start)..row.dirty.end.max(words.end)
        };
    }
}
