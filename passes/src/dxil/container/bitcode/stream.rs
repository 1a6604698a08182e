//! LLVM's bitstream: nested blocks of records, each a code and a list of numbers.
//!
//! Abbreviations would make the file smaller, and are optional. Without them, every number is
//! written in chunks of six bits.

const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const RECORD: u64 = 3;
/// The bits that those three take.
const ID_WIDTH: u32 = 2;

/// The contents of a block. They start on a word, so a block can be written before its parent.
#[derive(Default)]
pub(super) struct Stream {
    bytes: Vec<u8>,
    /// The low `used` bits of the next word.
    pending: u64,
    used: u32,
}

impl Stream {
    pub(super) fn record(&mut self, code: u32, operands: &[u64]) {
        self.fixed(RECORD, ID_WIDTH);
        self.variable(code.into(), 6);
        self.variable(operands.len() as u64, 6);
        operands
            .iter()
            .for_each(|&operand| self.variable(operand, 6));
    }

    /// A record of `operands`, and then the bytes of `text`.
    pub(super) fn text(&mut self, code: u32, operands: &[u64], text: &str) {
        let all = operands.iter().copied().chain(text.bytes().map(u64::from));
        self.record(code, &all.collect::<Vec<_>>());
    }

    /// Nests a block, unless it is empty.
    pub(super) fn block(&mut self, id: u32, mut contents: Self) {
        if contents.bytes.is_empty() && contents.used == 0 {
            return;
        }
        contents.fixed(END_BLOCK, ID_WIDTH);
        let contents = contents.into_bytes();
        self.fixed(ENTER_BLOCK, ID_WIDTH);
        self.variable(id.into(), 8);
        self.variable(ID_WIDTH.into(), 4);
        self.align();
        self.fixed(contents.len() as u64 / 4, 32);
        self.bytes.extend(contents);
    }

    pub(super) fn into_bytes(mut self) -> Vec<u8> {
        self.align();
        self.bytes
    }

    fn align(&mut self) {
        self.fixed(0, (32 - self.used) % 32);
    }

    fn fixed(&mut self, value: u64, width: u32) {
        self.pending |= value << self.used;
        self.used += width;
        if self.used >= 32 {
            self.bytes.extend((self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.used -= 32;
        }
    }

    /// The top bit of each chunk says whether another follows.
    #[inline(always)]
    fn variable(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed(value & (more - 1) | more, width);
            value >>= width - 1;
        }
        self.fixed(value, width);
    }
}

/// A signed number as an operand: its magnitude, and then its sign in the lowest bit.
pub(super) fn signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

/// An alignment as an operand, where 0 stands for none.
pub(super) fn alignment(bytes: u32) -> u64 {
    // LLVM 3.7 has no alignment above 2^29.
    bytes
        .checked_ilog2()
        .map_or(0, |log| u64::from(log.min(29)) + 1)
}
