//! Turns a tool's text into FileCheck patterns that match it.
//!
//! Most lines need no change, so each step hands its input back unless it has work to do.

use std::borrow::Cow;
use std::ops::Range;

use itertools::intersperse;
use regex::{Captures, Regex};

/// Compiles a regular expression of our own on first use.
macro_rules! static_regex {
    ($pattern:expr) => {{
        static REGEX: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("a valid regex"));
        &*REGEX
    }};
}
pub(crate) use static_regex;

/// `Regex::replace_all` that keeps an owned line owned.
pub(crate) fn replace<'a>(
    line: Cow<'a, str>,
    regex: &Regex,
    with: impl regex::Replacer,
) -> Cow<'a, str> {
    match regex.replace_all(&line, with) {
        Cow::Owned(changed) => Cow::Owned(changed),
        Cow::Borrowed(_) => line,
    }
}

pub(crate) fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_ascii_start().len()]
}

/// The longest start of `text` whose bytes are all `accepted`, which must be ASCII.
pub(crate) fn leading(text: &str, accepted: impl Fn(u8) -> bool) -> &str {
    &text[..text.bytes().take_while(|&byte| accepted(byte)).count()]
}

/// The offsets of the `wanted` bytes that are not inside a string.
pub(crate) fn find_unquoted(line: &str, wanted: u8) -> impl Iterator<Item = usize> {
    let mut quoted = false;
    memchr::memchr2_iter(b'"', wanted, line.as_bytes()).filter(move |&at| {
        quoted ^= line.as_bytes()[at] == b'"';
        !quoted && line.as_bytes()[at] == wanted
    })
}

/// The span of the name whose `%` is at `start`, if that name is a number.
pub(crate) fn numbered_name(line: &str, start: usize) -> Option<Range<usize>> {
    let name = leading(&line[start + 1..], |b| {
        b.is_ascii_alphanumeric() || b == b'_'
    });
    let is_number = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then_some(start..start + 1 + name.len())
}

/// Shrinks each run of blanks after the indentation to one space, as FileCheck does. A tab in the
/// indentation reaches the next even column.
pub(crate) fn squeeze(line: &str) -> Cow<'_, str> {
    let line = line.trim_ascii_end();
    if !line.contains('\t') && !line.trim_ascii_start().contains("  ") {
        return Cow::Borrowed(line);
    }
    let advance = |column: usize, blank| if blank == b'\t' { column | 1 } else { column } + 1;
    let mut squeezed = " ".repeat(indentation(line).bytes().fold(0, advance));
    let words = line.trim_ascii_start().split([' ', '\t']);
    squeezed.extend(intersperse(words.filter(|word| !word.is_empty()), " "));
    Cow::Owned(squeezed)
}

/// [`squeeze`] as LLVM's scripts apply it to a function's body: a word of one character, such as a
/// comment's `;`, loses its indentation, of which one blank stays on the body's first line.
pub(crate) fn squeeze_in_body(line: &str, is_first: bool) -> Cow<'_, str> {
    match line.trim_ascii_start().as_bytes() {
        [_, b' ' | b'\t', ..] => {
            squeeze(&line[indentation(line).len().saturating_sub(is_first.into())..])
        }
        _ => squeeze(line),
    }
}

/// Keeps FileCheck from reading `[[` and `{{` as its own syntax, and keeps control characters out
/// of the test.
pub(crate) fn escape(line: Cow<'_, str>) -> Cow<'_, str> {
    let is_suspect = |byte: u8| matches!(byte, b'[' | b'{') || byte.is_ascii_control();
    // Unlike `any`, this compiles to vector instructions.
    if !line
        .bytes()
        .fold(false, |found, byte| found | is_suspect(byte))
    {
        return line;
    }
    let special = static_regex!(r"\[\[+|\{\{+|[\x00-\x08\x0b-\x1f\x7f]");
    replace(line, special, |found: &Captures<'_>| match &found[0] {
        control if control.len() == 1 => "{{.}}".to_owned(),
        brackets => ["{{", &regex::escape(brackets), "}}"].concat(),
    })
}
