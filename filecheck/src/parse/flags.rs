//! The flags that name prefixes and define variables.

use std::ops::Range;

use bstr::ByteSlice;
use rustc_hash::FxHashSet;

use super::error::{ParseError, Parsed, Style, fail_general, fail_spaced, quoting};
use super::numeric;
use super::scan::is_word_byte;
use super::symbols::{Name, Symbols};
use crate::numeric::{EvalError, evaluate};
use crate::options::Options;
use crate::parse::tables::{NumericMatch, Variable};
use crate::text::Span;
use crate::text::cursor::Cursor;

/// Refuses the options that are wrong whatever the check file holds.
pub(crate) fn validate(options: &Options) -> Result<(), Vec<ParseError>> {
    let defines = options.defines.iter();
    let errors = Vec::from_iter(defines.filter_map(|it| malformed(it.as_encoded_bytes())));
    if !errors.is_empty() {
        return Err(errors);
    }
    validate_prefixes(options)
}

fn malformed(define: &[u8]) -> Option<ParseError> {
    let missing = match define.find_byte(b'=') {
        None => "equal sign",
        Some(0) => "variable name",
        Some(_) => return None,
    };
    let before = format!("Missing {missing} in command-line definition ");
    let message = quoting(&before, &[b"-D", define].concat(), "");
    Some(ParseError::general(Style::Bare, message))
}

fn validate_prefixes(options: &Options) -> Parsed<()> {
    // The defaults count as taken from the start, so that the message blames a given prefix.
    let mut taken = FxHashSet::default();
    if options.check_prefixes.is_empty() {
        taken.extend(options.effective_check_prefixes());
    }
    if options.comment_prefixes.is_empty() {
        taken.extend(options.effective_comment_prefixes());
    }
    for (kind, prefixes) in [
        ("check", &options.check_prefixes),
        ("comment", &options.comment_prefixes),
    ] {
        for prefix in prefixes {
            let rule = if prefix.is_empty() {
                return fail_general(format!(
                    "supplied {kind} prefix must not be the empty string"
                ));
            } else if !prefix.bytes().all(is_word_byte) {
                "start with a letter and contain only alphanumeric characters, hyphens, and underscores"
            } else if !taken.insert(prefix) {
                "be unique among check and comment prefixes"
            } else {
                continue;
            };
            return fail_general(format!("supplied {kind} prefix must {rule}: '{prefix}'"));
        }
    }
    Ok(())
}

/// Gives the variables of `-D` their values, and reports every definition that is wrong.
pub(super) fn define_all(symbols: &mut Symbols<'_>, defines: &[Range<usize>]) -> Parsed<()> {
    let mut errors = Vec::new();
    for range in defines {
        let mut cursor = Cursor::new(symbols.text, range.clone());
        let result = if cursor.eat("#") {
            define_number(symbols, cursor)
        } else {
            define_string(symbols, cursor)
        };
        errors.extend(result.err().unwrap_or_default());
    }
    if errors.is_empty() {
        Ok(())
    } else {
        Err(errors)
    }
}

fn define_string<'a>(symbols: &mut Symbols<'a>, mut cursor: Cursor<'a>) -> Parsed<()> {
    let before_equals = cursor.take_before(b'=').unwrap_or(cursor);
    let mut after_name = before_equals;
    let name = Name::expect(&mut after_name)?;
    if name.is_pseudo() || !after_name.is_empty() {
        let before = "invalid name in string variable definition ";
        return fail_spaced(name.at, quoting(before, before_equals.rest(), ""));
    }
    if let Some(message) = symbols.clash_with_number(name) {
        return fail_spaced(name.at, message);
    }
    let variable = symbols.string(name);
    variable.defined = true;
    let id = variable.id;
    slot(&mut symbols.tables.defined_strings, id).get_or_insert(Span::new(cursor.range()));
    Ok(())
}

fn define_number<'a>(symbols: &mut Symbols<'a>, cursor: Cursor<'a>) -> Parsed<()> {
    let known = symbols.tables.number_names.len() as u32;
    let block = numeric::block(symbols, cursor, None)?;
    let (Some(variable), NumericMatch::Expression(ops)) = (block.defines, block.matches) else {
        return fail_spaced(
            cursor.range().end,
            "missing expression in numeric variable definition",
        );
    };
    let tables = &mut symbols.tables;
    let describe = |error| match error {
        EvalError::Undefined { id, .. } => {
            let name = tables.name(symbols.text, Variable::Number(id));
            format!("undefined variable: {}", name.as_bstr())
        }
        EvalError::Overflow => "overflow error".to_owned(),
        EvalError::Exceeded(limit) => limit.to_string(),
    };
    let value_of = |id| tables.defined_numbers.get(id as usize)?.clone();
    let value =
        evaluate(&tables.ops[ops.range()], value_of, &mut Vec::new()).map_err(|errors| {
            // Forget a new name, so that the next definition gets no second error for it.
            if variable >= known {
                symbols.numbers.retain(|_, number| number.id != variable);
            }
            let messages = errors.into_iter().map(describe);
            Vec::from_iter(messages.map(|message| ParseError::general(Style::Bare, message)))
        })?;
    *slot(&mut tables.defined_numbers, variable) = Some(value);
    Ok(())
}

fn slot<T: Clone>(values: &mut Vec<Option<T>>, variable: u32) -> &mut Option<T> {
    values.resize(values.len().max(variable as usize + 1), None);
    &mut values[variable as usize]
}
