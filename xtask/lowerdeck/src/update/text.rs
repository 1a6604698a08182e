//! Turns a tool's text into FileCheck patterns that match it.
//!
//! Most lines need no change, so each step hands its input back unless it has work to do.

use std::borrow::Cow;
use std::path::Path;

use regex::{Captures, Regex};

/// Compiles a regular expression of our own on first use.
macro_rules! static_regex {
    ($pattern:literal) => {{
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
    replacement: impl regex::Replacer,
) -> Cow<'a, str> {
    match regex.replace_all(&line, replacement) {
        Cow::Owned(changed) => Cow::Owned(changed),
        Cow::Borrowed(_) => line,
    }
}

/// `str::lines`, but several times as fast.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
    let unended = (!text.is_empty() && !text.ends_with('\n')).then_some(text.len());
    let mut start = 0;
    memchr::memchr_iter(b'\n', text.as_bytes())
        .chain(unended)
        .map(move |end| {
            let line = &text[std::mem::replace(&mut start, end + 1)..end];
            line.strip_suffix('\r').unwrap_or(line)
        })
}

/// Shrinks each run of blanks after the indentation to one space, as FileCheck does.
pub(crate) fn squeeze(line: &str) -> Cow<'_, str> {
    let line = line.trim_ascii_end();
    let content = line.trim_ascii_start();
    let doubled = content.as_bytes().array_windows().any(|pair| pair == b"  ");
    if !doubled && memchr::memchr(b'\t', line.as_bytes()).is_none() {
        return Cow::Borrowed(line);
    }
    let mut squeezed = String::with_capacity(line.len());
    for blank in line[..line.len() - content.len()].bytes() {
        squeezed.push_str(if blank == b'\t' && squeezed.len().is_multiple_of(2) {
            "  "
        } else {
            " "
        });
    }
    let words: Vec<_> = content
        .split([' ', '\t'])
        .filter(|word| !word.is_empty())
        .collect();
    Cow::Owned(squeezed + &words.join(" "))
}

/// Keeps FileCheck from reading `[[` and `{{` as its own syntax, and keeps control characters out
/// of the test.
pub(crate) fn escape(line: Cow<'_, str>) -> Cow<'_, str> {
    let suspect = |byte: u8| matches!(byte, b'[' | b'{') || byte.is_ascii_control();
    if !line
        .bytes()
        .fold(false, |found, byte| found | suspect(byte))
    {
        return line;
    }
    replace(
        line,
        static_regex!(r"\[\[+|\{\{+|[\x00-\x08\x0b-\x1f\x7f]"),
        |found: &Captures<'_>| {
            let syntax = found[0].len() > 1;
            format!(
                "{{{{{}}}}}",
                if syntax {
                    regex::escape(&found[0])
                } else {
                    ".".to_owned()
                }
            )
        },
    )
}

/// What a tool may print about where the test lies, which differs from one checkout to the next.
#[derive(Debug, Default)]
pub(crate) struct Whereabouts {
    /// Escaped, and longest first so that a folder is found before its parent.
    folders: Vec<String>,
    /// The ways in which a message names the test before a line number.
    names: Vec<String>,
}

impl Whereabouts {
    pub(crate) fn new<'p>(file_name: &str, folders: impl IntoIterator<Item = &'p Path>) -> Self {
        let folders = folders
            .into_iter()
            .filter(|folder| folder.parent().is_some());
        let mut folders: Vec<_> = folders
            .map(|folder| escape(format!("{}/", folder.display()).into()).into())
            .collect();
        folders.sort_by_key(|folder: &String| std::cmp::Reverse(folder.len()));
        let names = [file_name, "<stdin>"].map(|name| format!("{}:", escape(name.into())));
        Self {
            folders,
            names: names.into(),
        }
    }

    /// Makes an escaped line match wherever the test lies and however many checks it holds.
    pub(crate) fn hide<'a>(&self, mut line: Cow<'a, str>) -> Cow<'a, str> {
        for folder in &self.folders {
            if line.contains(folder) {
                line = line.replace(folder, "{{.*}}").into();
            }
        }
        for name in &self.names {
            if let Some((before, after)) = line.split_once(name) {
                let rest = after.trim_start_matches(|c: char| c.is_ascii_digit());
                if rest.len() < after.len() {
                    line = [before, name, "{{[0-9]+}}", rest].concat().into();
                }
            }
        }
        line
    }
}
