//! Finds the longest match at one position, and its captures.
//!
//! Choices are tried in the order that LLVM prefers for captures, and the first path to reach the
//! furthest end wins. For `[[X:a|ab]][[Y:b?]]` on `ab`, X may be `a` or `ab`, and
//! LLVM wants the first capture as long as can be. So all ends of a piece such as `a|ab` are
//! gathered first, and then tried from the longest down. On a line with a back-reference LLVM takes
//! alternatives as they are written, so there nothing is gathered.

use std::ops::Range;

use super::byte_set::ByteSet;
use super::program::{Anchor, Inst, Program, UNBOUNDED};
use super::visited::Visited;
use crate::limits::{self, Exceeded};

const UNSET: usize = usize::MAX;
/// The slot for where a word anchor last matched. In LLVM no line anchor matches right after one.
const WORD_ANCHOR: u32 = 0;
/// Bytes compared in about the time of one step.
const BYTES_PER_STEP: usize = 128;

/// What is left to try.
enum Frame {
    /// Go on at `pc` from each of these positions, the last first.
    Resume { pc: u32, first: usize, last: usize },
    /// Undo the `Save` at `pc`.
    Restore { pc: u32, slot: u32, position: usize },
    /// A piece has yielded all its ends.
    Gathered { pc: u32 },
}

/// Memory that searches share.
#[derive(Default)]
pub(super) struct Scratch {
    stack: Vec<Frame>,
    visited: Visited,
    ends: Vec<usize>,
    slots: Vec<usize>,
    best: Vec<usize>,
}

impl Scratch {
    /// What `group` held in the last match.
    pub(super) fn capture(&self, group: u32) -> Range<usize> {
        self.best[2 * group as usize]..self.best[2 * group as usize + 1]
    }
}

/// One program on one range of the input.
pub(super) struct Backtracker<'a> {
    program: &'a Program,
    /// The input up to the end of the range, in lower case if case is ignored.
    text: &'a [u8],
    /// The input as it is, since back-references are always case-sensitive.
    original: &'a [u8],
    range_start: usize,
    scratch: &'a mut Scratch,
    gathering: bool,
    steps: usize,
    step_limit: usize,
}

impl<'a> Backtracker<'a> {
    pub(super) fn new(
        program: &'a Program,
        [text, original]: [&'a [u8]; 2],
        range: Range<usize>,
        scratch: &'a mut Scratch,
    ) -> Self {
        scratch.visited.reset(program.code.len());
        scratch.slots.clear();
        scratch.slots.resize(2 * program.groups as usize + 2, UNSET);
        let step_limit = if program.referenced.is_empty() {
            usize::MAX
        } else {
            limits::BACKREFERENCE_STEPS + range.len() * limits::BACKREFERENCE_STEPS_PER_BYTE
        };
        let (text, range_start) = (&text[..range.end], range.start);
        Self {
            program,
            text,
            original,
            range_start,
            scratch,
            gathering: false,
            steps: 0,
            step_limit,
        }
    }

    /// The end of the longest match from `start`. Starts must come in rising order.
    pub(super) fn longest_from(&mut self, start: usize) -> Result<Option<usize>, Exceeded> {
        self.scratch.visited.advance_to(start);
        self.scratch.stack.clear();
        let mut longest = None;
        let mut next = Some((0, start));
        while let Some((pc, position)) = next {
            if let Some(end) = self
                .follow(pc, position)?
                .filter(|&end| Some(end) > longest)
            {
                longest = Some(end);
                self.scratch.best.clone_from(&self.scratch.slots);
                if self.is_furthest(end) {
                    break;
                }
            }
            next = self.backtrack();
        }
        Ok(longest)
    }

    fn is_furthest(&self, end: usize) -> bool {
        self.text
            .get(end)
            .is_none_or(|&byte| byte == b'\n' && self.program.first_multiline.is_none())
    }

    /// Follows the preferred path, and returns its end if it matches.
    fn follow(&mut self, mut pc: usize, mut position: usize) -> Result<Option<usize>, Exceeded> {
        if self.steps > self.step_limit {
            return Err(Exceeded::BackreferenceSteps);
        }
        let by_length = self.program.referenced.is_empty();
        while let Some(inst) = self.program.code.get(pc) {
            self.steps += 1;
            let next = match *inst {
                Inst::Text { start, end } => {
                    let text = &self.program.text[start..end];
                    self.text[position..]
                        .starts_with(text)
                        .then_some(position + text.len())
                }
                Inst::Run { ref set, min, max } => {
                    self.run(pc, position, set, min as usize, max);
                    self.check_memory()?;
                    None
                }
                Inst::Anchor(anchor) => self.is_at(anchor, position).then(|| {
                    if matches!(anchor, Anchor::WordStart | Anchor::WordEnd) {
                        self.save(pc, WORD_ANCHOR, position);
                    }
                    position
                }),
                Inst::Fork(ahead) => {
                    self.check_memory()?;
                    self.scratch.visited.insert(pc, position).then(|| {
                        self.defer(pc + ahead as usize, position, position);
                        position
                    })
                }
                Inst::Jump(offset) => {
                    pc = pc.wrapping_add_signed(offset as isize);
                    continue;
                }
                Inst::Save(slot) if !self.gathering => {
                    self.save(pc, slot, position);
                    Some(position)
                }
                Inst::Backreference(group) => self.backreference(group, position),
                Inst::Gather(len) if by_length => {
                    self.gathering = true;
                    self.scratch.stack.push(Frame::Gathered {
                        pc: pc as u32 + len,
                    });
                    Some(position)
                }
                Inst::Yield if by_length => {
                    self.scratch.ends.push(position);
                    None
                }
                Inst::Save(_) | Inst::Gather(_) | Inst::Yield => Some(position),
            };
            let Some(next) = next else { return Ok(None) };
            (pc, position) = (pc + 1, next);
        }
        Ok(Some(position))
    }

    fn check_memory(&self) -> Result<(), Exceeded> {
        let scratch = &*self.scratch;
        let lists = size_of_val(&scratch.stack[..]) + size_of_val(&scratch.ends[..]);
        let bytes = scratch.visited.bytes() + lists;
        if bytes > limits::SEARCH_BYTES {
            Err(Exceeded::SearchMemory)
        } else {
            Ok(())
        }
    }

    fn defer(&mut self, pc: usize, first: usize, last: usize) {
        self.scratch.stack.push(Frame::Resume {
            pc: pc as u32,
            first,
            last,
        });
    }

    /// Defers the ends of a run that have not been tried.
    fn run(&mut self, pc: usize, position: usize, set: &ByteSet, min: usize, max: u32) {
        let (rest, Scratch { visited, stack, .. }) = (&self.text[position..], &mut *self.scratch);
        let mut defer = |first, last| {
            stack.push(Frame::Resume {
                pc: pc as u32 + 1,
                first,
                last,
            })
        };
        if !rest
            .get(..min)
            .is_some_and(|least| least.iter().all(|&byte| set.contains(byte)))
        {
            return;
        }
        let first = position + min;
        let mut last = first;
        if max as usize == min {
            defer(first, last);
        } else if max != UNBOUNDED {
            last += set.leading(&rest[min..rest.len().min(max as usize)]);
            visited.new_stretches(pc, first, last, defer);
            visited.insert_all(pc, first, last);
        } else if !visited.contains(pc, first) {
            // Stop at a position that this run has reached before: all beyond it was tried then.
            if visited.is_clean_from(pc, first) {
                last += set.leading(&rest[min..]);
            }
            while self.text.get(last).is_some_and(|&byte| set.contains(byte))
                && !visited.contains(pc, last + 1)
            {
                last += 1;
            }
            defer(first, last);
            visited.insert_all(pc, first, last);
        }
        self.steps += (last - position) / 4;
    }

    fn is_at(&self, anchor: Anchor, position: usize) -> bool {
        let before = (position > self.range_start).then(|| self.text[position - 1]);
        let after = self.text.get(position).copied();
        let is_word = |byte: Option<u8>| {
            byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        };
        match anchor {
            Anchor::LineStart | Anchor::LineEnd
                if self.scratch.slots[WORD_ANCHOR as usize] == position =>
            {
                false
            }
            Anchor::LineStart => before.is_none_or(|byte| byte == b'\n'),
            Anchor::LineEnd => after.is_none_or(|byte| byte == b'\n'),
            Anchor::WordStart => !is_word(before) && is_word(after),
            Anchor::WordEnd => is_word(before) && !is_word(after),
        }
    }

    /// Sets a slot until the search backtracks past this point.
    fn save(&mut self, pc: usize, slot: u32, position: usize) {
        let position = self.replace(pc, slot, position);
        self.scratch.stack.push(Frame::Restore {
            pc: pc as u32,
            slot,
            position,
        });
    }

    fn replace(&mut self, pc: usize, slot: u32, position: usize) -> usize {
        if self.program.referenced.contains(&(slot / 2)) {
            // What failed further on may succeed with another capture.
            self.steps += self.scratch.visited.forget_from(pc);
        }
        std::mem::replace(&mut self.scratch.slots[slot as usize], position)
    }

    fn backreference(&mut self, group: u32, position: usize) -> Option<usize> {
        let slots = &self.scratch.slots[2 * group as usize..];
        let captured = self.original.get(slots[0]..slots[1])?;
        let here = self.original[..self.text.len()].get(position..position + captured.len())?;
        let same = |(a, b): (&[u8], &[u8])| {
            self.steps += 1;
            a == b
        };
        let mut chunks = captured
            .chunks(BYTES_PER_STEP)
            .zip(here.chunks(BYTES_PER_STEP));
        chunks.all(same).then_some(position + captured.len())
    }

    /// Takes the next path to try from the stack.
    fn backtrack(&mut self) -> Option<(usize, usize)> {
        loop {
            match self.scratch.stack.pop()? {
                Frame::Resume { pc, first, last } => {
                    let Some(position) = self.last_candidate(pc as usize, first, last) else {
                        continue;
                    };
                    if position > first {
                        self.defer(pc as usize, first, position - 1);
                    }
                    return Some((pc as usize, position));
                }
                Frame::Restore { pc, slot, position } => {
                    self.replace(pc as usize, slot, position);
                }
                Frame::Gathered { pc } => {
                    self.gathering = false;
                    let Scratch { stack, ends, .. } = &mut *self.scratch;
                    ends.sort_unstable();
                    ends.dedup();
                    for adjoining in ends.chunk_by(|a, b| a + 1 == *b) {
                        let (first, last) = (adjoining[0], adjoining[adjoining.len() - 1]);
                        stack.push(Frame::Resume { pc, first, last });
                    }
                    ends.clear();
                }
            }
        }
    }

    /// The last of these positions from which the text at `pc`, if any, could match.
    fn last_candidate(&self, pc: usize, first: usize, last: usize) -> Option<usize> {
        let next = self.program.code[pc..]
            .iter()
            .find(|inst| !matches!(inst, Inst::Save(_)));
        let Some(&Inst::Text { start, end }) = next else {
            return Some(last);
        };
        let text = &self.program.text[start..end];
        let last = last.min(self.text.len().checked_sub(text.len())?);
        let (head, tail) = (text[0], text[text.len() - 1]);
        (first..=last)
            .rev()
            .find(|&at| self.text[at] == head && self.text[at + text.len() - 1] == tail)
    }
}
