//! A pattern's text to its parts.

use std::ops::Range;

use super::error::{ParseError, Parsed, Style, fail};
use super::numeric;
use super::symbols::{Name, Symbols};
use crate::parse::tables::{NumericBlock, NumericMatch, Part};
use crate::text::cursor::Cursor;
use crate::text::{Span, find_either, is_blank};

/// Counts lines on demand, as only numeric blocks need them.
pub(super) struct LineCounter {
    file_start: usize,
    at: usize,
    line: u32,
}

impl LineCounter {
    pub(super) fn new(file_start: usize) -> Self {
        Self {
            file_start,
            at: file_start,
            line: 1,
        }
    }

    /// The line of an offset that is not before the last one. A flag has none.
    fn line_at(&mut self, text: &[u8], offset: usize) -> Option<u32> {
        if offset < self.file_start {
            return None;
        }
        self.line += memchr::memchr_iter(b'\n', &text[self.at..offset]).count() as u32;
        self.at = offset;
        Some(self.line)
    }
}

/// Appends the parts of a pattern to the tables, and returns their range. A fixed string has none.
#[inline]
pub(super) fn parse<'a>(
    symbols: &mut Symbols<'a>,
    lines: &mut LineCounter,
    cursor: Cursor<'a>,
) -> Parsed<Span> {
    let Some(first_block) = next_block(symbols.text, cursor.range()) else {
        return Ok(Span::default());
    };
    let first_part = symbols.tables.parts.len();
    PatternParser {
        symbols,
        lines,
        start: cursor.at(),
        groups: 0,
        last_bar: None,
    }
    .parts(cursor, first_block)?;
    Ok(Span::new(first_part..symbols.tables.parts.len()))
}

/// How far into `range` the next `{{` or `[[` stands. Of three brackets, the first is text.
#[inline]
fn next_block(text: &[u8], range: Range<usize>) -> Option<usize> {
    let mut from = range.start;
    loop {
        let at = find_either(text, from..range.end, *b"{[")?;
        match text[at..range.end] {
            [b'[', b'[', b'[', ..] => {}
            [first, second, ..] if first == second => return Some(at - range.start),
            _ => {}
        }
        from = at + 1;
    }
}

struct PatternParser<'p, 'a> {
    symbols: &'p mut Symbols<'a>,
    lines: &'p mut LineCounter,
    /// Where the pattern starts. This also identifies it.
    start: usize,
    groups: u32,
    /// Where the pattern's last `|` stands, if it has one. It is looked for at the first regex.
    last_bar: Option<Option<usize>>,
}

impl<'a> PatternParser<'_, 'a> {
    fn parts(&mut self, mut cursor: Cursor<'a>, mut text_len: usize) -> Parsed<()> {
        loop {
            if text_len > 0 {
                let text = Span::new(cursor.take(text_len).range());
                self.symbols.tables.parts.push(Part::Text(text));
            }
            let part = match cursor.peek() {
                None => return Ok(()),
                Some(b'{') => self.regex_block(&mut cursor)?,
                Some(_) => self.variable_block(&mut cursor)?,
            };
            self.symbols.tables.parts.push(part);
            text_len = next_block(self.symbols.text, cursor.range()).unwrap_or(cursor.rest().len());
        }
    }

    fn regex(&mut self, source: Cursor<'a>) -> Parsed<u32> {
        let regex = self.symbols.regex(source.rest(), source.at())?;
        self.groups += self.symbols.tables.regexes[regex as usize].groups();
        Ok(regex)
    }

    fn regex_block(&mut self, cursor: &mut Cursor<'a>) -> Parsed<Part> {
        let (start, rest) = (cursor.at(), cursor.rest());
        let Some(end) = rest.array_windows().position(|pair| pair == b"}}") else {
            return fail(start, "found start of regex string with no end '}}'");
        };
        let last_bar = *self
            .last_bar
            .get_or_insert_with(|| memchr::memrchr(b'|', rest).map(|at| start + at));
        let grouped = last_bar > Some(start);
        self.groups += u32::from(grouped);
        cursor.take(2);
        let regex = self.regex(cursor.take(end - 2))?;
        cursor.take(2);
        Ok(Part::Regex { regex, grouped })
    }

    fn variable_block(&mut self, cursor: &mut Cursor<'a>) -> Parsed<Part> {
        cursor.take(2);
        let mut inside = cursor.take(block_len(*cursor)?);
        cursor.take(2);
        if inside.eat("#") {
            return self.numeric_block(inside);
        }
        let whole = inside;
        let name = Name::read(&mut inside);
        match name.filter(|name| !name.is_pseudo()) {
            Some(name) if inside.is_empty() => Ok(self.string_use(name)),
            Some(name) if inside.eat(":") => self.string_definition(name, inside),
            _ => self.unusual_block(whole),
        }
    }

    /// An `@LINE` expression, or an error.
    #[cold]
    fn unusual_block(&mut self, whole: Cursor<'a>) -> Parsed<Part> {
        let before_colon = { whole }.take_before(b':');
        let name = before_colon.unwrap_or(whole).rest();
        if let Some(blank) = name.iter().position(|&byte| is_blank(byte)) {
            return fail(whole.at() + blank, "unexpected whitespace");
        }
        let name = Name::expect(&mut { whole })?;
        if before_colon.is_some() {
            return fail(name.at, "invalid name in string variable definition");
        }
        if !name.is_pseudo() {
            return fail(name.at, "invalid name in string variable use");
        }
        let line = self.lines.line_at(self.symbols.text, self.start);
        let block = numeric::line_block(self.symbols, whole, line)?;
        let block = self.keep(block);
        Ok(self.numeric_part(block, whole.at()))
    }

    fn numeric_block(&mut self, inside: Cursor<'a>) -> Parsed<Part> {
        let block = match self.symbols.numeric_blocks.get(inside.rest()) {
            Some(&known) => known,
            None => {
                let line = self.lines.line_at(self.symbols.text, self.start);
                let block = numeric::block(self.symbols, inside, line)?;
                let id = self.keep(block);
                self.symbols.numeric_blocks.insert(inside.rest(), id);
                id
            }
        };
        Ok(self.numeric_part(block, inside.at()))
    }

    fn keep(&mut self, block: NumericBlock) -> u32 {
        self.symbols.tables.numerics.push(block);
        self.symbols.tables.numerics.len() as u32 - 1
    }

    fn numeric_part(&mut self, block: u32, at: usize) -> Part {
        let tables = &self.symbols.tables;
        let NumericBlock {
            defines, matches, ..
        } = tables.numerics[block as usize];
        self.groups += u32::from(defines.is_some());
        if let NumericMatch::Any(regex) = matches {
            self.groups += tables.regexes[regex as usize].groups();
        }
        Part::Numeric {
            block,
            at: at as u32,
        }
    }

    fn string_use(&mut self, name: Name<'a>) -> Part {
        let variable = self.symbols.string(name);
        match variable.defined_in {
            Some((pattern, group)) if pattern as usize == self.start => Part::Reuse {
                variable: variable.id,
                group,
            },
            _ => Part::Use {
                variable: variable.id,
                at: name.at as u32,
            },
        }
    }

    fn string_definition(&mut self, name: Name<'a>, regex: Cursor<'a>) -> Parsed<Part> {
        if let Some(message) = self.symbols.clash_with_number(name) {
            return fail(name.at, message);
        }
        self.groups += 1;
        let variable = self.symbols.string(name);
        variable.defined = true;
        variable.defined_in = Some((self.start as u32, self.groups));
        let variable = variable.id;
        let regex = if regex.is_empty() {
            None
        } else {
            Some(self.regex(regex)?)
        };
        Ok(Part::Define { variable, regex })
    }
}

/// How far the `]]` is that closes a block. Brackets of a regex inside it come in pairs.
pub(crate) fn block_len(cursor: Cursor<'_>) -> Parsed<usize> {
    let text = cursor.rest();
    let (mut at, mut depth) = (0, 0_usize);
    while let Some(byte) = text.get(at) {
        match byte {
            b'\\' => at += 1,
            b'[' => depth += 1,
            b']' if depth > 0 => depth -= 1,
            b']' if text.get(at + 1) == Some(&b']') => return Ok(at),
            b']' => {
                let message = "missing closing \"]\" for regex variable";
                let error = ParseError::at(cursor.at() + at, Style::Abort, message);
                return Err(vec![error]);
            }
            _ => {}
        }
        at += 1;
    }
    fail(cursor.at() - 2, "Invalid substitution block, no ]] found")
}
