//! The check file, and the flags that hold patterns or definitions, as one text.

use std::ffi::OsString;
use std::io::{self, Write};
use std::ops::Range;

use crate::limits;
use crate::options::Options;
use crate::text::{Position, Source, Text};

/// Everything that is parsed. The flags stand before the file, spelled as messages quote them, so
/// that one offset can point at any of them.
#[derive(Default)]
pub(crate) struct Sources {
    pub(crate) text: Text,
    pub(crate) file_name: String,
    /// Where the file starts. It runs to the end.
    pub(crate) file_start: usize,
    /// Each `-D`: a string's `NAME=text`, or a number's `#NAME:expression`.
    pub(crate) defines: Vec<Range<usize>>,
    /// The pattern of each `--implicit-check-not`.
    pub(crate) implicit: Vec<Range<usize>>,
    /// Where the definitions and each implicit pattern stand, with all that is quoted around them.
    flag_sections: Vec<Range<usize>>,
}

/// An offset as a message shows it.
pub(crate) struct Place<'a> {
    pub(crate) name: &'a str,
    /// The file or flag that holds it.
    pub(crate) section: &'a [u8],
    pub(crate) offset: usize,
    pub(crate) position: Position,
}

impl Sources {
    pub(crate) fn read(file_name: &str, file: Source<'_>, options: &Options) -> io::Result<Self> {
        let mut flags = Vec::new();
        let defines = quote_defines(&options.defines, &mut flags)?;
        let mut flag_sections = Vec::from_iter(Some(0..flags.len()));
        let mut implicit = Vec::new();
        flags.push(b'\n');
        for pattern in &options.implicit_check_not {
            let start = flags.len();
            flags.extend_from_slice(b"-implicit-check-not='");
            implicit.push(append(&mut flags, pattern.as_encoded_bytes()));
            flags.extend_from_slice(b"'\n");
            flag_sections.push(start..flags.len() - 1);
        }
        let file_start = flags.len();
        let mut buffer = flags;
        file.read_into(
            &mut buffer,
            options.strict_whitespace,
            limits::CHECK_FILE_BYTES,
        )?;
        let (text, file_name) = (Text::new(buffer), file_name.to_owned());
        Ok(Self {
            text,
            file_name,
            file_start,
            defines,
            implicit,
            flag_sections,
        })
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        self.text.bytes()
    }

    pub(crate) fn place(&self, offset: usize) -> Place<'_> {
        let flag = self
            .flag_sections
            .iter()
            .position(|section| offset <= section.end);
        let (name, section) = match flag {
            Some(0) => ("Global defines", self.flag_sections[0].clone()),
            Some(index) => ("command line", self.flag_sections[index].clone()),
            None => (&*self.file_name, self.file_start..self.bytes().len()),
        };
        let mut position = self.text.position(offset);
        position.line -= self.text.line_of(section.start) - 1;
        Place {
            name,
            offset: offset - section.start,
            section: &self.bytes()[section],
            position,
        }
    }

    /// The line of the check file, unless the offset is in a flag.
    pub(crate) fn file_line(&self, offset: usize) -> Option<usize> {
        (offset >= self.file_start)
            .then(|| self.text.line_of(offset) - self.text.line_of(self.file_start) + 1)
    }

    /// The position in the check file, unless the offset is in a flag.
    pub(crate) fn file_position(&self, offset: usize) -> Option<Position> {
        (offset >= self.file_start).then(|| self.place(offset).position)
    }
}

fn append(text: &mut Vec<u8>, bytes: &[u8]) -> Range<usize> {
    text.extend_from_slice(bytes);
    text.len() - bytes.len()..text.len()
}

fn quote_defines(defines: &[OsString], text: &mut Vec<u8>) -> io::Result<Vec<Range<usize>>> {
    let mut ranges = Vec::new();
    for (number, define) in (1..).zip(defines) {
        let define = define.as_encoded_bytes();
        write!(text, "Global define #{number}: ")?;
        let mut range = append(text, define);
        if let (Some(b'#'), Some(equals)) = (define.first(), memchr::memchr(b'=', define)) {
            text.extend_from_slice(b" (parsed as: [[");
            range = append(text, define);
            text[range.start + equals] = b':';
            text.extend_from_slice(b"]])");
        }
        text.push(b'\n');
        ranges.push(range);
    }
    Ok(ranges)
}
