//! Finds the leftmost match. A search for the program's fixed text skips lines that cannot match.

use std::borrow::Cow;
use std::ops::Range;

use super::backtrack::{Backtracker, Scratch};
use super::program::{Anchor, Inst, Program};
use crate::limits::Exceeded;
use crate::text::find_text;

/// Runs programs on one input.
pub(crate) struct Searcher<'a> {
    original: &'a [u8],
    /// The input, in lower case if case is ignored.
    text: Cow<'a, [u8]>,
    scratch: Scratch,
}

/// Text that every match holds, on the line where it starts.
#[derive(Clone, Copy)]
struct Needle<'a> {
    text: &'a [u8],
    /// How far into the match it stands, if that is fixed.
    offset: Option<usize>,
}

impl<'a> Searcher<'a> {
    pub(crate) fn new(input: &'a [u8], ignore_case: bool) -> Self {
        Self {
            original: input,
            text: if ignore_case {
                input.to_ascii_lowercase().into()
            } else {
                input.into()
            },
            scratch: Scratch::default(),
        }
    }

    /// What `group` held in the last match.
    pub(crate) fn capture(&self, group: u32) -> Range<usize> {
        self.scratch.capture(group)
    }

    /// The first place of `text`, which is not empty, and is in lower case if case is ignored.
    #[inline]
    pub(crate) fn find_text(&self, text: &[u8], range: Range<usize>) -> Option<Range<usize>> {
        find_text(&self.text, text, range).map(|start| start..start + text.len())
    }

    /// The leftmost match within `range`, and there the longest. The ends of the range count as
    /// the ends of a line.
    pub(crate) fn find(
        &mut self,
        program: &Program,
        range: Range<usize>,
    ) -> Result<Option<Range<usize>>, Exceeded> {
        if let [Inst::Text { .. }] = program.code[..] {
            return Ok(self.find_text(&program.text, range));
        }
        let text = &*self.text;
        let longest = needles(program).max_by_key(|needle| needle.text.len());
        let candidates = |needle: Option<Needle<'_>>, from: usize| match needle {
            Some(needle) => needle.starts(text, from..range.end),
            None => (from <= range.end).then_some(from..range.end + 1),
        };
        let Some(mut starts) = candidates(longest, range.start) else {
            return Ok(None);
        };
        let inputs = [text, self.original];
        let mut backtracker = Backtracker::new(program, inputs, range.clone(), &mut self.scratch);
        // If the longest text is common in the input, trying each in turn lets the rarest skip ahead.
        let mut rotation = needles(program).cycle();
        loop {
            while let Some(start) = next_start(program, text, range.clone(), starts.clone()) {
                if let Some(end) = backtracker.longest_from(start)? {
                    return Ok(Some(start..end));
                }
                starts.start = start + 1;
            }
            let Some(more) = candidates(rotation.next(), starts.end) else {
                return Ok(None);
            };
            starts = more;
        }
    }
}

/// The first of `starts` at which the program's first byte or anchor fits.
fn next_start(
    program: &Program,
    text: &[u8],
    range: Range<usize>,
    starts: Range<usize>,
) -> Option<usize> {
    let bytes = |from: usize| {
        text.get(from..starts.end.min(range.end))
            .unwrap_or_default()
    };
    let start = if matches!(program.code.first(), Some(Inst::Anchor(Anchor::LineStart)))
        && starts.start > range.start
    {
        starts.start + memchr::memchr(b'\n', bytes(starts.start - 1))?
    } else if program.first_bytes.may_be_empty {
        starts.start
    } else {
        starts.start
            + bytes(starts.start)
                .iter()
                .position(|&byte| program.first_bytes.bytes.contains(byte))?
    };
    (start < starts.end).then_some(start)
}

fn needles(program: &Program) -> impl Iterator<Item = Needle<'_>> + Clone {
    let end = program
        .first_multiline
        .map_or(program.code.len(), |pc| pc + 1);
    let (mut pc, mut next_offset) = (0, Some(0));
    std::iter::from_fn(move || {
        loop {
            let (inst, offset) = (program.code[..end].get(pc)?, next_offset);
            let (len, width) = match *inst {
                Inst::Text { start, end } => (1, Some(end - start)),
                Inst::Run { min, max, .. } => (1, (min == max).then_some(min as usize)),
                Inst::Save(_) | Inst::Anchor(_) => (1, Some(0)),
                Inst::Gather(len) => (len as usize, None),
                _ => (1, None),
            };
            pc += len;
            next_offset = offset.zip(width).map(|(offset, width)| offset + width);
            if let Inst::Text { start, end } = *inst {
                return Some(Needle {
                    text: &program.text[start..end],
                    offset,
                });
            }
        }
    })
}

impl Needle<'_> {
    /// The starts in `range` from which a match could reach the next place of this text.
    fn starts(&self, text: &[u8], range: Range<usize>) -> Option<Range<usize>> {
        let from = range.start + self.offset.unwrap_or(0);
        let at = find_text(text, self.text, from..range.end)?;
        Some(match self.offset {
            Some(offset) => at - offset..at - offset + 1,
            None => {
                let newline = memchr::memrchr(b'\n', &text[range.start..at]);
                range.start + newline.map_or(0, |newline| newline + 1)..at + 1
            }
        })
    }
}
