//! Holds what commands write, in bounded memory.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, Write};
use std::path::Path;

use lowerdeck_filecheck::command::Source;
use tempfile::{SpooledData, SpooledTempFile};

/// How much is kept of each end of an output that only the report will show.
const EXCERPT_BYTES: usize = 16 << 10;
/// More than this waits in a temporary file.
const SPOOL_MEMORY_BYTES: usize = 16 << 20;
/// The most that a built-in command takes as its input.
const MAX_INPUT_BYTES: u64 = 1 << 30;

fn too_large() -> io::Error {
    let limit = MAX_INPUT_BYTES >> 30;
    io::Error::other(format!(
        "more than {limit} GiB of input for a built-in command"
    ))
}

/// The start and the end of an output.
#[derive(Debug, Default)]
pub(super) struct Excerpt {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    dropped: usize,
}

impl Excerpt {
    pub(super) fn of(bytes: &[u8]) -> String {
        let mut excerpt = Self::default();
        excerpt.push(bytes);
        excerpt.into_text()
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        let (head, rest) = bytes.split_at(bytes.len().min(EXCERPT_BYTES - self.head.len()));
        self.head.extend(head);
        let (skipped, tail) = rest.split_at(rest.len().saturating_sub(EXCERPT_BYTES));
        let overflow = (self.tail.len() + tail.len()).saturating_sub(EXCERPT_BYTES);
        self.tail.drain(..overflow);
        self.tail.extend(tail);
        self.dropped += skipped.len() + overflow;
    }

    pub(super) fn into_text(mut self) -> String {
        if self.dropped > 0 {
            self.head
                .extend(format!("\n... {} bytes left out ...\n", self.dropped).bytes());
        }
        self.head.extend(self.tail);
        String::from_utf8_lossy(&self.head).into_owned()
    }
}

/// Where a stage's standard output goes when it is not redirected.
#[derive(Debug)]
pub(super) enum Output {
    /// To the report.
    Shown(Excerpt),
    /// To the next stage, which starts when this one has ended.
    Spooled { spool: SpooledTempFile, length: u64 },
}

impl Output {
    pub(super) fn new(has_reader: bool) -> Self {
        if has_reader {
            Self::Spooled {
                spool: SpooledTempFile::new(SPOOL_MEMORY_BYTES),
                length: 0,
            }
        } else {
            Self::Shown(Excerpt::default())
        }
    }

    pub(super) fn push(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Shown(excerpt) => excerpt.push(bytes),
            Self::Spooled { spool, length } => {
                *length += bytes.len() as u64;
                if *length > MAX_INPUT_BYTES {
                    return Err(too_large());
                }
                spool.write_all(bytes)?;
            }
        }
        Ok(())
    }

    /// The text for the report, and the input of the next stage.
    pub(super) fn finish(self) -> io::Result<(String, Input)> {
        match self {
            Self::Shown(excerpt) => Ok((excerpt.into_text(), Input::default())),
            Self::Spooled { mut spool, .. } => {
                spool.rewind()?;
                let input = match spool.into_inner() {
                    SpooledData::InMemory(bytes) => Input::Bytes(bytes),
                    SpooledData::OnDisk(file) => Input::File(file),
                };
                Ok((String::new(), input))
            }
        }
    }
}

/// A stage's standard input.
#[derive(Debug)]
pub(super) enum Input {
    Bytes(Cursor<Vec<u8>>),
    File(File),
}

impl Default for Input {
    fn default() -> Self {
        Self::Bytes(Cursor::default())
    }
}

impl Input {
    /// Opens a file in `folder`, or takes this input if `name` stands for stdin.
    pub(super) fn take_or_open(&mut self, folder: &Path, name: &Path) -> io::Result<Self> {
        match name.to_str() {
            Some("-" | "/dev/stdin") => Ok(std::mem::take(self)),
            _ => File::open(folder.join(name)).map(Self::File),
        }
    }

    pub(super) fn into_bytes(self) -> io::Result<Vec<u8>> {
        let file = match self {
            Self::Bytes(bytes) => return Ok(bytes.into_inner()),
            Self::File(file) => file,
        };
        let length = file.metadata()?.len();
        let mut bytes = Vec::new();
        if length <= MAX_INPUT_BYTES {
            bytes.try_reserve_exact(length as usize)?;
            if file.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)? as u64 <= MAX_INPUT_BYTES {
                return Ok(bytes);
            }
        }
        Err(too_large())
    }

    /// The bytes, unless they wait in a file.
    pub(super) fn in_memory(&self) -> Option<&[u8]> {
        match self {
            Self::Bytes(bytes) => Some(bytes.get_ref()),
            Self::File(_) => None,
        }
    }
}

impl From<Input> for Source<'_> {
    fn from(input: Input) -> Self {
        match input {
            Input::Bytes(bytes) => bytes.into_inner().into(),
            Input::File(file) => file.into(),
        }
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Bytes(bytes) => bytes.read(buffer),
            Self::File(file) => file.read(buffer),
        }
    }
}
