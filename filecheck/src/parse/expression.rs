//! Numeric expressions, such as `mul(N, 4) + 1`.

use std::ops::Range;

use super::error::{ParseError, Parsed, Style, fail_spaced, quoting};
use super::symbols::{Name, Symbols};
use crate::limits;
use crate::numeric::{Format, Function, Number, Op};
use crate::parse::tables::LINE_VARIABLE;
use crate::text::cursor::Cursor;

/// An expression whose operations have been emitted.
struct Operand {
    /// What a message quotes for it.
    text: Range<usize>,
    /// The format of its variables, if it has any and they agree.
    format: Option<Format>,
    in_conflict: bool,
}

pub(super) struct ExpressionParser<'p, 'a> {
    symbols: &'p mut Symbols<'a>,
    cursor: Cursor<'a>,
    line: Option<u32>,
    depth: usize,
    /// Operands with different formats. They are errors only if no format is given.
    conflicts: Vec<ParseError>,
}

/// The format that an expression takes from its variables.
pub(super) type ImplicitFormat = Parsed<Option<Format>>;

impl<'p, 'a> ExpressionParser<'p, 'a> {
    pub(super) fn new(symbols: &'p mut Symbols<'a>, cursor: Cursor<'a>, line: Option<u32>) -> Self {
        Self {
            symbols,
            cursor,
            line,
            depth: 0,
            conflicts: Vec::new(),
        }
    }

    /// Reads everything. Without `==` before it, a bad start may be a mistyped constraint.
    pub(super) fn expression(mut self, after_constraint: bool) -> Parsed<ImplicitFormat> {
        let start = self.cursor.at();
        let mut left = self.operand(if after_constraint {
            ""
        } else {
            "matching constraint or "
        })?;
        while !self.cursor.is_empty() {
            left = self.binary(start, left)?;
        }
        Ok(if self.conflicts.is_empty() {
            Ok(left.format)
        } else {
            Err(self.conflicts)
        })
    }

    /// Reads the older form without `#`: `@LINE`, `@LINE+n` or `@LINE-n`.
    pub(super) fn line_expression(mut self) -> Parsed<()> {
        let name = Name::expect(&mut self.cursor)?;
        if self.cursor.sees("(") {
            return fail_spaced(name.at, "unexpected function call");
        }
        self.variable(name)?;
        if !self.cursor.is_empty() {
            let function = self.operator()?;
            self.literal(Some(10), "")?;
            self.symbols.tables.ops.push(Op::Apply(function));
        }
        if !self.cursor.is_empty() {
            let before = "unexpected characters at end of expression ";
            return fail_spaced(self.cursor.at(), quoting(before, self.cursor.rest(), ""));
        }
        Ok(())
    }

    fn operator(&mut self) -> Parsed<Function> {
        self.cursor.skip_blanks();
        let at = self.cursor.at();
        let function = match self.cursor.bump() {
            Some(b'+') => Function::Add,
            Some(b'-') => Function::Sub,
            other => {
                return fail_spaced(at, quoting("unsupported operation ", other.as_slice(), ""));
            }
        };
        self.expect_more()?;
        Ok(function)
    }

    fn expect_more(&mut self) -> Parsed<()> {
        self.cursor.skip_blanks();
        if self.cursor.is_empty() {
            fail_spaced(self.cursor.at(), "missing operand in expression")
        } else {
            Ok(())
        }
    }

    fn binary(&mut self, start: usize, left: Operand) -> Parsed<Operand> {
        let function = self.operator()?;
        let right = self.operand("")?;
        Ok(self.apply(function, &left, &right, start..self.cursor.at()))
    }

    fn apply(
        &mut self,
        function: Function,
        left: &Operand,
        right: &Operand,
        text: Range<usize>,
    ) -> Operand {
        self.symbols.tables.ops.push(Op::Apply(function));
        let mut in_conflict = left.in_conflict || right.in_conflict;
        if let (false, Some(a), Some(b)) = (in_conflict, left.format, right.format)
            && a != b
        {
            let quote = |before, operand: &Operand, format: Format| {
                let after = format!(" (%{})", format.notation.letter());
                quoting(before, &self.symbols.text[operand.text.clone()], &after)
            };
            let message = [
                quote("implicit format conflict between ", left, a),
                quote(" and ", right, b),
                b", need an explicit format specifier".to_vec(),
            ];
            let message = message.concat();
            self.conflicts
                .push(ParseError::at(text.start, Style::Spaced, message));
            in_conflict = true;
        }
        Operand {
            text,
            format: left.format.or(right.format),
            in_conflict,
        }
    }

    fn operand(&mut self, alternative: &str) -> Parsed<Operand> {
        if self.cursor.sees("(") {
            return self.nested(Self::parenthesised);
        }
        let Some(name) = Name::read(&mut self.cursor) else {
            return self.literal(None, alternative);
        };
        let mut ahead = self.cursor;
        ahead.skip_blanks();
        if !ahead.sees("(") {
            return self.variable(name);
        }
        self.cursor = ahead;
        self.nested(|this| this.call(name))
    }

    /// Steps over an opening parenthesis and reads on with `inside`.
    fn nested(&mut self, inside: impl FnOnce(&mut Self) -> Parsed<Operand>) -> Parsed<Operand> {
        if self.depth == limits::NESTING {
            let message = format!("expression passes the limit of {} levels", limits::NESTING);
            return fail_spaced(self.cursor.at(), message);
        }
        self.cursor.bump();
        self.depth += 1;
        let operand = inside(self);
        self.depth -= 1;
        operand
    }

    /// Skips blanks, and returns whether the text ends or one of `stops` follows.
    fn stops_at(&mut self, stops: &[u8]) -> bool {
        self.cursor.skip_blanks();
        self.cursor.peek().is_none_or(|byte| stops.contains(&byte))
    }

    fn parenthesised(&mut self) -> Parsed<Operand> {
        self.expect_more()?;
        let mut left = self.operand("")?;
        while !self.stops_at(b")") {
            left = self.binary(self.cursor.at(), left)?;
        }
        if !self.cursor.eat(")") {
            return fail_spaced(self.cursor.at(), "missing ')' at end of nested expression");
        }
        Ok(left)
    }

    fn call(&mut self, name: Name<'a>) -> Parsed<Operand> {
        let Some(function) = Function::named(name.text) else {
            return fail_spaced(
                name.at,
                quoting("call to undefined function ", name.text, ""),
            );
        };
        let mut arguments = Vec::new();
        while !self.stops_at(b")") {
            arguments.push(self.argument()?);
            if !self.cursor.eat(",") {
                break;
            }
            if self.stops_at(b")") && !self.cursor.is_empty() {
                return fail_spaced(self.cursor.at(), "missing argument");
            }
        }
        if !self.cursor.eat(")") {
            return fail_spaced(self.cursor.at(), "missing ')' at end of call expression");
        }
        let [left, right] = &arguments[..] else {
            let after = format!(" takes 2 arguments but {} given", arguments.len());
            return fail_spaced(name.at, quoting("function ", name.text, &after));
        };
        // LLVM's messages quote what follows a call in place of the call.
        Ok(self.apply(function, left, right, self.cursor.range()))
    }

    fn argument(&mut self) -> Parsed<Operand> {
        let start = self.cursor.at();
        if self.cursor.sees(",") {
            return fail_spaced(start, "missing argument");
        }
        let mut left = self.operand("")?;
        while !self.stops_at(b",)") {
            left = self.binary(start, left)?;
        }
        Ok(left)
    }

    fn variable(&mut self, name: Name<'a>) -> Parsed<Operand> {
        let (id, format) = if name.text == b"@LINE" {
            (LINE_VARIABLE, Format::default())
        } else if name.is_pseudo() {
            return fail_spaced(
                name.at,
                quoting("invalid pseudo numeric variable ", name.text, ""),
            );
        } else {
            let variable = self.symbols.number(name, Format::default(), None);
            if variable.line.is_some() && variable.line == self.line {
                let after = " defined earlier in the same CHECK directive";
                return fail_spaced(name.at, quoting("numeric variable ", name.text, after));
            }
            (variable.id, variable.format)
        };
        self.symbols.tables.ops.push(Op::Variable {
            id,
            at: name.at as u32,
        });
        Ok(Operand {
            text: name.at..self.cursor.at(),
            format: Some(format),
            in_conflict: false,
        })
    }

    fn literal(&mut self, radix: Option<u32>, alternative: &str) -> Parsed<Operand> {
        let start = self.cursor.at();
        if self.cursor.sees("(") {
            return fail_spaced(start, "parenthesized expression not permitted here");
        }
        let negative = self.cursor.eat("-");
        let before_radix = self.cursor.at();
        let radix = radix.unwrap_or_else(|| read_radix(&mut self.cursor));
        let digits = self
            .cursor
            .take_while(|byte| char::from(byte).is_digit(radix));
        // LLVM reads `0x` without digits as 0, unless it ends the expression.
        if digits.is_empty() && (self.cursor.at() == before_radix || self.cursor.is_empty()) {
            return fail_spaced(start, format!("invalid {alternative}operand format"));
        }
        match Number::from_digits(digits, radix, negative) {
            Ok(number) => self.symbols.tables.ops.push(Op::Literal(number)),
            Err(limit) => return fail_spaced(start, limit.to_string()),
        }
        Ok(Operand {
            text: start..self.cursor.at(),
            format: None,
            in_conflict: false,
        })
    }
}

/// Reads the `0x`, `0b`, `0o` or `0` before a number's digits.
pub(crate) fn read_radix(cursor: &mut Cursor<'_>) -> u32 {
    let (radix, len) = match cursor.rest() {
        [b'0', b'x' | b'X', ..] => (16, 2),
        [b'0', b'b' | b'B', ..] => (2, 2),
        [b'0', b'o', ..] => (8, 2),
        [b'0', b'0'..=b'9', ..] => (8, 1),
        _ => (10, 0),
    };
    cursor.take(len);
    radix
}
