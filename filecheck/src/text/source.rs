//! Reading a text in pieces, so that it is never in memory twice.

use std::fs::File;
use std::io::{self, Cursor, Read};

use super::canonical::{self, SLACK};

/// Small enough to stay in the processor's cache between the read and the copy.
const CHUNK: usize = 16 << 10;

/// A text that is yet to be read: bytes, an open file, or any reader.
pub struct Source<'a> {
    reader: Box<dyn Read + 'a>,
    size_hint: usize,
}

impl<'a> Source<'a> {
    /// A text of unknown size, such as a pipe.
    pub fn from_reader(reader: impl Read + 'a) -> Self {
        Self::sized(reader, 0)
    }

    fn sized(reader: impl Read + 'a, size_hint: usize) -> Self {
        Self {
            reader: Box::new(reader),
            size_hint,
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
        buffer: &mut Vec<u8>,
        strict: bool,
        limit: usize,
    ) -> io::Result<()> {
        refuse_past(limit, self.size_hint)?;
        buffer.try_reserve_exact(self.size_hint)?;
        let size = match self.size_hint {
            0 => CHUNK,
            known => CHUNK.min(known + 1),
        };
        let (mut chunk, mut copy) = (vec![0; size + SLACK], vec![0; size + SLACK]);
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
            let written = canonical::copy(&mut chunk, ready, &mut copy, strict);
            buffer.try_reserve(written)?;
            buffer.extend_from_slice(&copy[..written]);
            if count == 0 {
                return Ok(());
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
        Self::sized(file, usize::try_from(size).unwrap_or(usize::MAX))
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
                let mut buffer = Vec::new();
                source.read_into(&mut buffer, strict, usize::MAX).unwrap();
                assert_eq!(buffer, byte_by_byte(&text, strict));
            }
        }
    }

    #[test]
    fn an_endless_text_is_refused() {
        let endless = Source::from_reader(io::repeat(b'y'));
        let error = endless
            .read_into(&mut Vec::new(), false, 1 << 20)
            .unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::FileTooLarge);
    }
}
