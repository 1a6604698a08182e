//! The instructions for one line, which are concatenated from its parts.

use std::ops::Range;

use super::byte_set::ByteSet;

/// The `max` of a repeat that has none.
pub(super) const UNBOUNDED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Anchor {
    LineStart,
    LineEnd,
    WordStart,
    WordEnd,
}

/// Jumps are relative, so that code can be copied from a block into a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Inst {
    /// These bytes of the program's text.
    Text {
        start: usize,
        end: usize,
    },
    /// Between `min` and `max` bytes of a set, the most first.
    Run {
        set: ByteSet,
        min: u32,
        max: u32,
    },
    Anchor(Anchor),
    /// Go on, and afterwards try the instruction this far ahead.
    Fork(u32),
    Jump(i32),
    /// Note the position: slot `2 * group` for a start, and the next for an end.
    Save(u32),
    Backreference(u32),
    /// Starts a piece with choices of its own, which takes this many instructions. All its ends
    /// are gathered, then tried from the longest down.
    Gather(u32),
    /// Ends such a piece.
    Yield,
}

/// The bytes that a match can start with: its FIRST set, in the terms of parsing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct FirstBytes {
    pub(super) bytes: ByteSet,
    pub(super) may_be_empty: bool,
}

impl Default for FirstBytes {
    fn default() -> Self {
        Self {
            bytes: ByteSet::default(),
            may_be_empty: true,
        }
    }
}

impl FirstBytes {
    pub(super) const ANY: Self = Self {
        bytes: ByteSet::ALL,
        may_be_empty: true,
    };

    pub(super) fn of(bytes: ByteSet) -> Self {
        Self {
            bytes,
            may_be_empty: false,
        }
    }

    pub(super) fn or(self, other: Self) -> Self {
        Self {
            bytes: self.bytes.union(other.bytes),
            may_be_empty: self.may_be_empty || other.may_be_empty,
        }
    }

    pub(super) fn then(self, next: Self) -> Self {
        if self.may_be_empty {
            Self {
                bytes: self.bytes.union(next.bytes),
                ..next
            }
        } else {
            self
        }
    }
}

/// A regex under construction, from left to right.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Program {
    pub(super) code: Vec<Inst>,
    pub(super) text: Vec<u8>,
    pub(super) first_bytes: FirstBytes,
    pub(super) groups: u32,
    /// The groups that back-references name.
    pub(super) referenced: Vec<u32>,
    /// No instruction before this one matches a newline.
    pub(super) first_multiline: Option<usize>,
    /// The end, in `text`, of a bare `{` that ends a block. LLVM pastes the line together as one
    /// regex, so a digit after it starts a bound that never closes, and nothing matches.
    pub(super) open_brace: Option<usize>,
    pub(super) ignore_case: bool,
}

impl Program {
    /// Empties the program and keeps its memory.
    pub(crate) fn reset(&mut self, ignore_case: bool) {
        self.code.clear();
        self.text.clear();
        self.referenced.clear();
        self.first_bytes = FirstBytes::default();
        self.groups = 0;
        self.first_multiline = None;
        self.open_brace = None;
        self.ignore_case = ignore_case;
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.code.is_empty()
    }

    /// Adds text that holds no newline.
    #[inline]
    pub(crate) fn push_text(&mut self, text: &[u8]) {
        if text.is_empty() {
            return;
        }
        let start = self.text.len();
        self.text.extend_from_slice(text);
        if self.ignore_case {
            self.text[start..].make_ascii_lowercase();
        }
        if self.first_bytes.may_be_empty {
            self.first_bytes = self
                .first_bytes
                .then(FirstBytes::of(ByteSet::of(self.text[start])));
        }
        self.push_inst(Inst::Text {
            start,
            end: self.text.len(),
        });
    }

    /// Adds text that may hold newlines.
    pub(crate) fn push_lines(&mut self, text: &[u8]) {
        self.push_text(text);
        if text.contains(&b'\n') {
            self.first_multiline.get_or_insert(self.code.len() - 1);
        }
    }

    /// Adds an instruction outside any piece, where adjoining texts can be joined.
    fn push_inst(&mut self, inst: Inst) {
        match (self.code.last_mut(), inst) {
            (
                Some(Inst::Text { end, .. }),
                Inst::Text {
                    start,
                    end: new_end,
                },
            ) => {
                *end = new_end;
                if self.open_brace == Some(start) && self.text[start].is_ascii_digit() {
                    self.push_dead_end();
                }
            }
            _ => self.code.push(inst),
        }
    }

    pub(crate) fn push_anchor(&mut self, anchor: Anchor) {
        self.code.push(Inst::Anchor(anchor));
    }

    /// Adds ` *`.
    pub(crate) fn push_spaces(&mut self) {
        self.push_repeat(ByteSet::of(b' '), 0);
    }

    /// Adds any word, up to a blank or the punctuation between operands.
    pub(crate) fn push_word(&mut self) {
        let mut stops = ByteSet::default();
        stops.extend(*b" \t,;()<>[]{}");
        self.push_repeat(stops.negated(), 1);
    }

    /// Adds `min` or more bytes of `set`.
    #[inline]
    fn push_repeat(&mut self, set: ByteSet, min: u32) {
        self.first_bytes = self.first_bytes.then(FirstBytes {
            bytes: set,
            may_be_empty: min == 0,
        });
        let max = UNBOUNDED;
        self.code.push(Inst::Run { set, min, max });
    }

    /// Adds what nothing matches.
    pub(crate) fn push_dead_end(&mut self) {
        self.code.push(Inst::Run {
            set: ByteSet::default(),
            min: 1,
            max: 1,
        });
    }

    /// Starts a group, and returns its number.
    pub(crate) fn open_group(&mut self) -> u32 {
        self.groups += 1;
        self.code.push(Inst::Save(2 * self.groups));
        self.groups
    }

    pub(crate) fn close_group(&mut self, group: u32) {
        self.code.push(Inst::Save(2 * group + 1));
    }

    /// Adds the text that `group` matched. LLVM wants the group's regex to match there too, which
    /// makes a difference only for its anchors.
    pub(crate) fn push_backreference(&mut self, group: u32) {
        let body = &self.code[self.group_body(group)];
        let anchor =
            |inst: Option<&Inst>| inst.copied().filter(|inst| matches!(inst, Inst::Anchor(_)));
        let (before, after) = (anchor(body.first()), anchor(body.last()));
        let code = [before, Some(Inst::Backreference(group)), after];
        self.code.extend(code.into_iter().flatten());
        self.first_bytes = self.first_bytes.then(FirstBytes::ANY);
        self.referenced.push(group);
    }

    fn group_body(&self, group: u32) -> Range<usize> {
        let find = |slot| {
            self.code
                .iter()
                .rposition(|inst| matches!(inst, Inst::Save(at) if *at == slot))
        };
        find(2 * group)
            .zip(find(2 * group + 1))
            .map_or(0..0, |(open, close)| open + 1..close)
    }

    /// Adds a compiled block. Its groups take the next numbers, while its back-references count
    /// from the start of the line, as in LLVM.
    pub(super) fn append(&mut self, block: &Self) {
        let (text_offset, slot_offset) = (self.text.len(), 2 * self.groups);
        let moved = |inst: &Inst| match *inst {
            Inst::Text { start, end } => Inst::Text {
                start: start + text_offset,
                end: end + text_offset,
            },
            Inst::Save(slot) => Inst::Save(slot + slot_offset),
            other => other,
        };
        let Some((first, rest)) = block.code.split_first() else {
            return;
        };
        self.text.extend_from_slice(&block.text);
        self.push_inst(moved(first));
        if block.first_multiline.is_some() {
            self.first_multiline.get_or_insert(self.code.len() - 1);
        }
        self.code.extend(rest.iter().map(moved));
        self.open_brace = block.open_brace.map(|end| end + text_offset);
        self.referenced.extend_from_slice(&block.referenced);
        self.first_bytes = self.first_bytes.then(block.first_bytes);
        self.groups += block.groups;
    }
}
