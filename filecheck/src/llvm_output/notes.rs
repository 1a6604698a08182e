//! The notes about variables that messages and the dump share.

use std::ops::Range;

use crate::check::event::{Event, Substitution};
use crate::parse::tables::{Checks, Variable};

/// Each note with the range of the input that it is about.
pub(super) fn variable_notes<'a>(
    checks: &'a Checks,
    event: &'a Event,
) -> impl Iterator<Item = (Range<usize>, Vec<u8>)> {
    let start = event.range.start;
    let substitution = move |substitution| (start..start, describe(substitution));
    let capture = |(variable, range): &(Variable, Range<usize>)| {
        let note = [b"captured var \"", checks.name(*variable), b"\""].concat();
        (range.clone(), note)
    };
    let substitutions = event.substitutions.iter().map(substitution);
    substitutions.chain(event.captures.iter().map(capture))
}

fn describe(Substitution { source, value }: &Substitution) -> Vec<u8> {
    let mut note = [b"with \"", &*escape(source), b"\" equal to \""].concat();
    if value
        .iter()
        .all(|byte| matches!(byte, b' '..=b'~') && *byte != b'"')
    {
        note.extend([value, &b"\""[..]].concat());
    } else {
        note.extend([&*escape(value), b"\" (escaped value)"].concat());
    }
    note
}

fn escape(text: &[u8]) -> Vec<u8> {
    let mut escaped = Vec::new();
    for &byte in text {
        match byte {
            b'\\' | b'\t' | b'\n' | b'"' => escaped.extend(byte.escape_ascii()),
            b' '..=b'~' => escaped.push(byte),
            _ => escaped.extend(format!("\\{byte:03o}").bytes()),
        }
    }
    escaped
}
