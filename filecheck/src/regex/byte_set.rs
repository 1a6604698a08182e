//! Sets of bytes.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct ByteSet([u64; 4]);

impl ByteSet {
    pub(super) const ALL: Self = Self([u64::MAX; 4]);
    /// What `.` matches.
    pub(super) const NOT_NEWLINE: Self = Self([!(1 << b'\n'), u64::MAX, u64::MAX, u64::MAX]);

    pub(super) fn of(byte: u8) -> Self {
        let mut set = Self::default();
        set.insert(byte);
        set
    }

    pub(super) fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] >> (byte % 64) & 1 != 0
    }

    pub(super) fn insert(&mut self, byte: u8) {
        self.0[usize::from(byte / 64)] |= 1 << (byte % 64);
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    /// Every other byte but the newline.
    pub(super) fn negated(self) -> Self {
        Self(std::array::from_fn(|word| {
            !self.0[word] & Self::NOT_NEWLINE.0[word]
        }))
    }

    pub(super) fn with_both_cases(mut self) -> Self {
        for lower in b'a'..=b'z' {
            let upper = lower.to_ascii_uppercase();
            if self.contains(lower) || self.contains(upper) {
                self.extend([lower, upper]);
            }
        }
        self
    }

    /// How many bytes at the front of `text` are in the set.
    pub(super) fn leading(&self, text: &[u8]) -> usize {
        let stop = if *self == Self::NOT_NEWLINE {
            memchr::memchr(b'\n', text)
        } else {
            text.iter().position(|&byte| !self.contains(byte))
        };
        stop.unwrap_or(text.len())
    }
}

impl Extend<u8> for ByteSet {
    fn extend<I: IntoIterator<Item = u8>>(&mut self, bytes: I) {
        bytes.into_iter().for_each(|byte| self.insert(byte));
    }
}
