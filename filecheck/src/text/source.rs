//! Reading a text in pieces, so that it is never in memory twice.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};

use super::buffer::Buffer;
use super::canonical::{self, SLACK};

/// Small enough to stay in the processor's cache between the read and the copy.
const CHUNK: usize = 64 << 10;
/// The first chunk of a text whose size is unknown.
const FIRST_CHUNK: usize = 4 << 10;

/// A text that is yet to be read: bytes, an open file, or any reader.
pub struct Source<'a> {
    reader: Reader<'a>,
    size_hint: usize,
}

enum Reader<'a> {
    File(File),
    Other(Box<dyn Read + 'a>),
}

impl Read for Reader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => file.read(buffer),
            Self::Other(reader) => reader.read(buffer),
        }
    }
}

impl<'a> Source<'a> {
    /// A text of unknown size, such as a pipe.
    pub fn from_reader(reader: impl Read + 'a) -> Self {
        Self::sized(reader, 0)
    }

    fn sized(reader: impl Read + 'a, size_hint: usize) -> Self {
        Self {
            reader: Reader::Other(Box::new(reader)),
            size_hint,
        }
    }

    /// Lets `look` read a file of at least `size` bytes, and then goes back to where it was.
    pub(crate) fn preview<T>(
        &mut self,
        size: usize,
        look: impl FnOnce(&mut File) -> io::Result<Option<T>>,
    ) -> io::Result<Option<T>> {
        match &mut self.reader {
            Reader::File(file) if self.size_hint >= size => {
                let start = file.stream_position()?;
                let seen = look(file)?;
                file.seek(SeekFrom::Start(start)).map(|_| seen)
            }
            _ => Ok(None),
        }
    }

    /// Reads up to `limit` bytes as they are.
    pub(crate) fn read_raw(self, limit: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.reader.take(limit as u64 + 1).read_to_end(&mut bytes)?;
        refuse_past(limit, bytes.len())?;
        Ok(bytes)
    }

    /// Appends the canonical form of up to `limit` bytes to `buffer`.
    pub(crate) fn read_into(
        mut self,
        buffer: &mut Buffer,
        strict: bool,
        limit: usize,
    ) -> io::Result<()> {
        refuse_past(limit, self.size_hint)?;
        buffer.spare(self.size_hint + SLACK)?;
        let mut size = if self.size_hint == 0 {
            FIRST_CHUNK
        } else {
            CHUNK.min(self.size_hint + 1)
        };
        let mut chunk = vec![0; size + SLACK];
        // The last byte of each read waits at the front of the chunk for the byte that follows it.
        let (mut held, mut total) = (0, 0);
        loop {
            let count = match self.reader.read(&mut chunk[held..size]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                result => result?,
            };
            total += count;
            refuse_past(limit, total)?;
            let ready = if count == 0 { held } else { held + count - 1 };
            if count == 0 {
                chunk[ready] = 0;
            }
            let written = canonical::copy(&mut chunk, ready, buffer.spare(ready + SLACK)?, strict);
            buffer.advance(written);
            if count == 0 {
                return Ok(());
            }
            if held + count == size && size < CHUNK {
                size = CHUNK;
                chunk.resize(size + SLACK, 0);
            }
            (chunk[0], held) = (chunk[ready], 1);
        }
    }
}

fn refuse_past(limit: usize, size: usize) -> io::Result<()> {
    if size <= limit {
        return Ok(());
    }
    let message = format!("larger than the limit of {} GiB", limit.div_ceil(1 << 30));
    Err(io::Error::new(io::ErrorKind::FileTooLarge, message))
}

impl From<File> for Source<'_> {
    fn from(file: File) -> Self {
        let size = file.metadata().map_or(0, |metadata| metadata.len());
        Self {
            reader: Reader::File(file),
            size_hint: usize::try_from(size).unwrap_or(usize::MAX),
        }
    }
}

impl From<Vec<u8>> for Source<'_> {
    fn from(bytes: Vec<u8>) -> Self {
        let size = bytes.len();
        Self::sized(Cursor::new(bytes), size)
    }
}

impl<'a> From<&'a [u8]> for Source<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        Self::sized(bytes, bytes.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn byte_by_byte(text: &[u8], strict: bool) -> Vec<u8> {
        let mut out = Vec::new();
        for (at, &byte) in text.iter().enumerate() {
            match byte {
                b'\r' if text.get(at + 1) == Some(&b'\n') => {}
                b' ' | b'\t' if !strict && out.last() == Some(&b' ') => {}
                b'\t' if !strict => out.push(b' '),
                _ => out.push(byte),
            }
        }
        out
    }

    #[test]
    fn any_split_of_a_text_gives_the_same_canonical_form() {
        let mut rng = fastrand::Rng::with_seed(1);
        for round in 0..2000 {
            let len = rng.usize(..if round % 200 == 0 { 3 * CHUNK } else { 300 });
            let text: Vec<u8> = (0..len).map(|_| b"  \t\r\nab"[rng.usize(..7)]).collect();
            let (front, back) = text.split_at(rng.usize(..=len));
            let strict = rng.bool();
            for source in [
                Source::from(&text[..]),
                Source::from_reader(front.chain(back)),
            ] {
                let mut buffer = Buffer::default();
                source.read_into(&mut buffer, strict, usize::MAX).unwrap();
                assert_eq!(buffer.bytes(), byte_by_byte(&text, strict));
            }
        }
    }

    #[test]
    fn an_endless_text_is_refused() {
        let endless = Source::from_reader(io::repeat(b'y'));
        let error = endless
            .read_into(&mut Buffer::default(), false, 1 << 20)
            .unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::FileTooLarge);
    }
}
