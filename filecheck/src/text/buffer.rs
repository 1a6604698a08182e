//! Room for a text that may be large.

use std::io;

use memmap2::MmapMut;

/// From this size on, page faults cost more than matching does, so huge pages pay.
const LARGE: usize = 1 << 20;
const HUGE_PAGE: usize = 2 << 20;
/// What a large text gets when it outgrows its room, as a piped one does. Pages cost nothing until
/// they are written, while each move copies the text and faults it in again.
const AMPLE: usize = 64 << 20;

enum Storage {
    Heap(Vec<u8>),
    Mapped(MmapMut),
}

impl Storage {
    fn zeroed(size: usize) -> io::Result<Self> {
        if size < LARGE {
            return Ok(Self::Heap(vec![0; size]));
        }
        let map = MmapMut::map_anon(size.next_multiple_of(HUGE_PAGE))?;
        // Only advice: a kernel without huge pages refuses, and small ones do as well.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self::Mapped(map))
    }

    fn all(&self) -> &[u8] {
        match self {
            Self::Heap(bytes) => bytes,
            Self::Mapped(bytes) => bytes,
        }
    }

    fn all_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Heap(bytes) => bytes,
            Self::Mapped(bytes) => bytes,
        }
    }
}

/// A growing run of bytes whose spare room can be written to directly.
pub(crate) struct Buffer {
    storage: Storage,
    len: usize,
}

impl Default for Buffer {
    fn default() -> Self {
        Self::from(Vec::new())
    }
}

impl From<Vec<u8>> for Buffer {
    fn from(bytes: Vec<u8>) -> Self {
        Self {
            len: bytes.len(),
            storage: Storage::Heap(bytes),
        }
    }
}

impl Buffer {
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.storage.all()[..self.len]
    }

    /// The room after the bytes, grown to at least `size`.
    pub(super) fn spare(&mut self, size: usize) -> io::Result<&mut [u8]> {
        let capacity = self.storage.all().len();
        if capacity - self.len < size {
            let next = match capacity * 2 {
                doubled @ ..LARGE => doubled,
                doubled => doubled.max(AMPLE),
            };
            let mut grown = Storage::zeroed(next.max(self.len + size))?;
            grown.all_mut()[..self.len].copy_from_slice(self.bytes());
            self.storage = grown;
        }
        Ok(&mut self.storage.all_mut()[self.len..])
    }

    /// Takes in `count` bytes that were written to the spare room.
    pub(super) fn advance(&mut self, count: usize) {
        self.len += count;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_text_that_comes_in_pieces_is_moved_once() {
        let (mut buffer, piece) = (Buffer::from(vec![1; LARGE]), [2; 1 << 16]);
        let mut places = Vec::new();
        for _ in 0..100 {
            buffer.spare(piece.len()).unwrap()[..piece.len()].copy_from_slice(&piece);
            buffer.advance(piece.len());
            places.push(buffer.bytes().as_ptr());
        }
        places.dedup();
        assert_eq!(places.len(), 1);
        assert!(buffer.bytes() == [vec![1; LARGE], piece.repeat(100)].concat());
    }
}
