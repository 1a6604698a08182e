//! The tables under construction, and the names in them.

use rustc_hash::FxHashMap;

use super::error::{Parsed, fail, fail_spaced, quoting};
use crate::numeric::Format;
use crate::parse::tables::Tables;
use crate::regex::Regex;
use crate::text::Span;
use crate::text::cursor::Cursor;

/// A variable's name, with its `$` or `@`.
#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    pub(super) text: &'a [u8],
    pub(super) at: usize,
}

impl<'a> Name<'a> {
    /// Reads a name, or stays in place.
    #[inline]
    pub(super) fn read(cursor: &mut Cursor<'a>) -> Option<Self> {
        let (at, rest) = (cursor.at(), cursor.rest());
        let sigil = usize::from(matches!(rest.first()?, b'$' | b'@'));
        let len = rest[sigil..]
            .iter()
            .take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_')
            .count();
        (len > 0 && !rest[sigil].is_ascii_digit()).then(|| Self {
            text: cursor.take(sigil + len).rest(),
            at,
        })
    }

    #[inline]
    pub(super) fn expect(cursor: &mut Cursor<'a>) -> Parsed<Self> {
        match (Self::read(cursor), cursor.rest()) {
            (Some(name), _) => Ok(name),
            (None, b"") => fail_spaced(cursor.at(), "empty variable name"),
            (None, b"$") => fail_spaced(cursor.at() + 1, "empty global variable name"),
            (None, b"@") => fail_spaced(cursor.at() + 1, "empty pseudo variable name"),
            (None, _) => fail_spaced(cursor.at(), "invalid variable name"),
        }
    }

    pub(super) fn is_pseudo(self) -> bool {
        self.text[0] == b'@'
    }

    fn span(self) -> Span {
        Span::new(self.at..self.at + self.text.len())
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct StringVariable {
    pub(super) id: u32,
    pub(super) defined: bool,
    /// The pattern that last defined it, and its group there.
    pub(super) defined_in: Option<(u32, u32)>,
}

#[derive(Clone, Copy)]
pub(super) struct NumericVariable {
    pub(super) id: u32,
    pub(super) format: Format,
    /// The line of its definition, if that was its first mention.
    pub(super) line: Option<u32>,
}

pub(super) struct Symbols<'a> {
    pub(super) text: &'a [u8],
    pub(super) tables: Tables,
    ignore_case: bool,
    strings: FxHashMap<&'a [u8], StringVariable>,
    pub(super) numbers: FxHashMap<&'a [u8], NumericVariable>,
    regexes: FxHashMap<Box<[u8]>, u32>,
    /// The `[[#...]]` blocks so far. What one means never changes once it has been accepted.
    pub(super) numeric_blocks: FxHashMap<&'a [u8], u32>,
}

impl<'a> Symbols<'a> {
    pub(super) fn new(text: &'a [u8], ignore_case: bool) -> Self {
        let tables = Tables {
            number_names: vec![Span::default()],
            ..Tables::default()
        };
        let (strings, numbers, regexes, numeric_blocks) = Default::default();
        Self {
            text,
            tables,
            ignore_case,
            strings,
            numbers,
            regexes,
            numeric_blocks,
        }
    }

    #[inline]
    pub(super) fn string(&mut self, name: Name<'a>) -> &mut StringVariable {
        self.strings.entry(name.text).or_insert_with(|| {
            self.tables.string_names.push(name.span());
            StringVariable {
                id: self.tables.string_names.len() as u32 - 1,
                ..StringVariable::default()
            }
        })
    }

    /// The message for a string definition whose name a number has, if one does.
    pub(super) fn clash_with_number(&self, name: Name<'_>) -> Option<Vec<u8>> {
        self.numbers
            .contains_key(name.text)
            .then(|| quoting("numeric variable with name ", name.text, " already exists"))
    }

    pub(super) fn is_defined_string(&self, name: Name<'_>) -> bool {
        self.strings
            .get(name.text)
            .is_some_and(|variable| variable.defined)
    }

    /// The numeric variable of this name. The format and the line count only if it is new.
    pub(super) fn number(
        &mut self,
        name: Name<'a>,
        format: Format,
        line: Option<u32>,
    ) -> NumericVariable {
        *self.numbers.entry(name.text).or_insert_with(|| {
            let id = self.tables.number_names.len() as u32;
            self.tables.number_names.push(name.span());
            NumericVariable { id, format, line }
        })
    }

    /// Compiles a regex that stands at `at`, unless the same one came before.
    #[inline]
    pub(super) fn regex(&mut self, source: &[u8], at: usize) -> Parsed<u32> {
        if let Some(&id) = self.regexes.get(source) {
            return Ok(id);
        }
        let id = self.tables.regexes.len() as u32;
        match Regex::new(source, self.ignore_case) {
            Ok(regex) => self.tables.regexes.push(regex),
            Err(error) => return fail(at, format!("invalid regex: {error}")),
        }
        self.regexes.insert(source.into(), id);
        Ok(id)
    }
}
