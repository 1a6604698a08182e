//! The few things that the updater must know about how IR is written.

use std::borrow::Cow;

use crate::update::text::{find_unquoted, indentation, leading};

pub(crate) fn in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.' | b'-')
}

pub(crate) fn without_comment(line: &str) -> &str {
    let comment = find_unquoted(line, b';').next();
    comment.map_or(line, |comment| line[..comment].trim_ascii_end())
}

/// Whether a string is open at the end of `line`, given whether one is at its start.
pub(crate) fn ends_in_string(line: &str, mut quoted: bool) -> bool {
    for at in memchr::memchr2_iter(b'"', b';', line.as_bytes()) {
        match line.as_bytes()[at] {
            b'"' => quoted = !quoted,
            _ if !quoted => break,
            _ => {}
        }
    }
    quoted
}

/// What follows `define` on a line that starts a function.
pub(crate) fn after_define(line: &str) -> Option<&str> {
    let rest = line.trim_ascii_start().strip_prefix("define")?;
    (rest.is_empty() || !indentation(rest).is_empty()).then(|| rest.trim_ascii_start())
}

/// A line cut at the first global that it names.
pub(crate) struct Header<'a> {
    /// Everything before the `@`.
    pub head: &'a str,
    /// With its quotes, if it has any.
    pub name: &'a str,
    pub tail: &'a str,
}

impl<'a> Header<'a> {
    pub(crate) fn parse(line: &'a str) -> Option<Self> {
        let at = find_unquoted(line, b'@').next()?;
        let rest = &line[at + 1..];
        let length = match rest.strip_prefix('"') {
            Some(quoted) => quoted.find('"')? + 2,
            None => leading(rest, in_name).len(),
        };
        let (name, tail) = rest.split_at(length);
        (length > 0).then(|| Self {
            head: &line[..at],
            name,
            tail: tail.trim_ascii_start(),
        })
    }
}

/// The name without quotes and escapes, which is the same however it was written.
pub(crate) fn plain_name(name: &str) -> Cow<'_, str> {
    let mut rest = name.trim_matches('"');
    if !rest.contains('\\') {
        return Cow::Borrowed(rest);
    }
    let mut bytes = Vec::new();
    while let Some((before, after)) = rest.split_once('\\') {
        let code = after
            .get(..2)
            .and_then(|hex| u8::from_str_radix(hex, 16).ok());
        bytes.extend(before.bytes().chain([code.unwrap_or(b'\\')]));
        rest = code.map_or(after.strip_prefix('\\').unwrap_or(after), |_| &after[2..]);
    }
    bytes.extend(rest.bytes());
    Cow::Owned(String::from_utf8_lossy(&bytes).into_owned())
}
