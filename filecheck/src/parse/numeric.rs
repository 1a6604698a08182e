//! Numeric blocks: `[[#%format, NAME: == expression]]`, of which every part may be missing.

use super::error::{Parsed, fail_spaced, quoting};
use super::expression::ExpressionParser;
use super::symbols::{Name, Symbols};
use crate::limits;
use crate::numeric::{Format, Notation};
use crate::parse::tables::{NumericBlock, NumericMatch};
use crate::text::Span;
use crate::text::cursor::Cursor;

/// The regex for any number spells the precision as a repeat count, which cannot be larger.
const WILDCARD_PRECISION: u32 = 255;

/// What stands before the comma. `%.8,` has a precision and no notation.
#[derive(Default)]
struct Specifier {
    notation: Option<Notation>,
    prefixed: bool,
    precision: u32,
}

/// Parses what stands between `[[#` and `]]`.
pub(super) fn block<'a>(
    symbols: &mut Symbols<'a>,
    mut cursor: Cursor<'a>,
    line: Option<u32>,
) -> Parsed<NumericBlock> {
    let span = Span::new(cursor.range());
    let Specifier {
        notation,
        prefixed,
        precision,
    } = match take_specifier(&mut cursor) {
        Some(text) => specifier(text)?,
        None => Specifier::default(),
    };
    let definition = cursor.take_before(b':');
    cursor.skip_blanks();
    let constrained = cursor.eat("==");
    cursor.skip_blanks();
    cursor.trim_end();
    if cursor.is_empty() && constrained {
        return fail_spaced(
            cursor.at(),
            "empty numeric expression should not have a constraint",
        );
    }

    let first_op = symbols.tables.ops.len();
    let implicit = match cursor.is_empty() {
        true => Ok(None),
        false => ExpressionParser::new(symbols, cursor, line).expression(constrained)?,
    };
    let format = match notation {
        Some(notation) => Format {
            notation,
            prefixed,
            precision,
        },
        None => implicit?.unwrap_or(Format {
            precision,
            ..Format::default()
        }),
    };
    let defines = definition
        .map(|name| define(symbols, name, format, line))
        .transpose()?;
    let matches = if !cursor.is_empty() {
        NumericMatch::Expression(Span::new(first_op..symbols.tables.ops.len()))
    } else if precision <= WILDCARD_PRECISION {
        NumericMatch::Any(symbols.regex(format.wildcard().as_bytes(), span.start())?)
    } else {
        let message = format!(
            "precision passes the limit of {WILDCARD_PRECISION} digits for a number that is not known"
        );
        return fail_spaced(span.start(), message);
    };
    Ok(NumericBlock {
        span,
        format,
        defines,
        matches,
    })
}

/// Parses what stands between `[[` and `]]` when it starts with `@`.
pub(super) fn line_block<'a>(
    symbols: &mut Symbols<'a>,
    cursor: Cursor<'a>,
    line: Option<u32>,
) -> Parsed<NumericBlock> {
    if take_specifier(&mut { cursor }).is_some() {
        return block(symbols, cursor, line);
    }
    let first_op = symbols.tables.ops.len();
    ExpressionParser::new(symbols, cursor, line).line_expression()?;
    let matches = NumericMatch::Expression(Span::new(first_op..symbols.tables.ops.len()));
    Ok(NumericBlock {
        span: Span::new(cursor.range()),
        format: Format::default(),
        defines: None,
        matches,
    })
}

/// Splits off what stands before a comma, unless that comma is within a call.
fn take_specifier<'a>(cursor: &mut Cursor<'a>) -> Option<Cursor<'a>> {
    let first = cursor.rest().iter().find(|byte| b",(".contains(byte))?;
    (*first == b',').then(|| cursor.take_before(b','))?
}

fn specifier(mut cursor: Cursor<'_>) -> Parsed<Specifier> {
    const MALFORMED: &str = "invalid matching format specification in expression";
    cursor.skip_blanks();
    cursor.trim_end();
    if !cursor.eat("%") {
        return fail_spaced(cursor.at(), MALFORMED);
    }
    let flag_at = cursor.at();
    let mut specifier = Specifier {
        prefixed: cursor.eat("#"),
        ..Specifier::default()
    };
    if cursor.eat(".") {
        let at = cursor.at();
        specifier.precision = match cursor.decimal() {
            Some(precision) if precision <= limits::DIGITS as u64 => precision as u32,
            Some(precision) if u32::try_from(precision).is_ok() => {
                let message = format!("precision passes the limit of {} digits", limits::DIGITS);
                return fail_spaced(at, message);
            }
            _ => return fail_spaced(cursor.at(), "invalid precision in format specifier"),
        };
    }
    if let Some(letter) = cursor.bump() {
        specifier.notation = Notation::from_letter(letter);
        if specifier.notation.is_none() {
            return fail_spaced(cursor.at() - 1, "invalid format specifier in expression");
        }
    }
    if specifier.prefixed && specifier.notation.map(Notation::radix) != Some(16) {
        return fail_spaced(flag_at, "alternate form only supported for hex values");
    }
    cursor.skip_blanks();
    if cursor.is_empty() {
        Ok(specifier)
    } else {
        fail_spaced(cursor.at(), MALFORMED)
    }
}

fn define<'a>(
    symbols: &mut Symbols<'a>,
    mut cursor: Cursor<'a>,
    format: Format,
    line: Option<u32>,
) -> Parsed<u32> {
    cursor.skip_blanks();
    let name = Name::expect(&mut cursor)?;
    if name.is_pseudo() {
        return fail_spaced(name.at, "definition of pseudo numeric variable unsupported");
    }
    if symbols.is_defined_string(name) {
        return fail_spaced(
            name.at,
            quoting("string variable with name ", name.text, " already exists"),
        );
    }
    cursor.skip_blanks();
    if !cursor.is_empty() {
        return fail_spaced(
            cursor.at(),
            "unexpected characters after numeric variable name",
        );
    }
    let variable = symbols.number(name, format, line);
    if variable.format != format {
        return fail_spaced(
            cursor.at(),
            "format different from previous variable definition",
        );
    }
    Ok(variable.id)
}
