//! Finds a test's `RUN:`, `REQUIRES:` and other directives, and joins their continuation lines.

use std::fmt;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::{Captures, Regex};

use super::error::{Malformed, ScriptError};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keyword {
    Run,
    Redefine,
    Define,
    Requires,
    Unsupported,
    Xfail,
    AllowRetries,
}

impl Keyword {
    /// `REDEFINE` comes before `DEFINE`, which it ends with.
    pub(crate) const ALL: [Self; 7] = [
        Self::Run,
        Self::Redefine,
        Self::Define,
        Self::Requires,
        Self::Unsupported,
        Self::Xfail,
        Self::AllowRetries,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Run => "RUN",
            Self::Redefine => "REDEFINE",
            Self::Define => "DEFINE",
            Self::Requires => "REQUIRES",
            Self::Unsupported => "UNSUPPORTED",
            Self::Xfail => "XFAIL",
            Self::AllowRetries => "ALLOW_RETRIES",
        }
    }

    /// The first keyword on `line`, and the text after its colon.
    pub(crate) fn find(line: &[u8]) -> Option<(Self, &[u8])> {
        memchr::memchr_iter(b':', line).find_map(|colon| {
            let keyword = Self::ALL
                .into_iter()
                .find(|keyword| line[..colon].ends_with(keyword.name().as_bytes()))?;
            Some((keyword, &line[colon + 1..]))
        })
    }
}

impl fmt::Display for Keyword {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A directive with its continuation lines, or one item of a comma-separated list.
#[derive(Debug, Clone)]
pub(crate) struct Directive {
    pub(crate) keyword: Keyword,
    pub(crate) line: usize,
    pub(crate) text: String,
}

#[derive(Debug, Default)]
pub(crate) struct Directives {
    /// `RUN`, `DEFINE` and `REDEFINE`, in order.
    pub(crate) steps: Vec<Directive>,
    /// The items of `REQUIRES`, `UNSUPPORTED` and `XFAIL`.
    pub(crate) conditions: Vec<Directive>,
    pub(crate) retries: Option<usize>,
}

/// A lone CR ends a line only in a file without LF.
pub(crate) fn line_ending(text: &[u8]) -> u8 {
    if text.contains(&b'\n') { b'\n' } else { b'\r' }
}

/// The lines of `text` with their numbers.
pub(crate) fn numbered_lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let ends = memchr::memchr_iter(line_ending(text), text).chain([text.len()]);
    (1..).zip(ends.scan(0, |start, end| {
        Some(&text[std::mem::replace(start, end + 1)..end])
    }))
}

/// What stands before `END.`, if `line` ends with it.
pub(crate) fn before_end_marker(line: &[u8]) -> Option<&[u8]> {
    line.trim_ascii_end().strip_suffix(b"END.")
}

impl Directives {
    pub(crate) fn parse(text: &[u8]) -> Result<Self, ScriptError> {
        let mut directives = Self::default();
        for (number, line) in numbered_lines(text) {
            if let Some((keyword, rest)) = Keyword::find(line) {
                let text = rest.to_str().map_err(|_| Malformed::NotUtf8(keyword));
                text.and_then(|text| directives.add(keyword, number, text.trim_end()))
                    .map_err(|cause| ScriptError::at(number, cause))?;
            } else if before_end_marker(line)
                .is_some_and(|before| !before.last().is_some_and(u8::is_ascii_alphanumeric))
            {
                break;
            }
        }
        // These are errors even in a test that is skipped.
        for directive in directives.steps.iter().chain(&directives.conditions) {
            let error = match directive.keyword {
                keyword if directive.text.ends_with('\\') => {
                    Some(Malformed::NoContinuation(keyword))
                }
                Keyword::Define | Keyword::Redefine => directive.definition().err(),
                _ => None,
            };
            if let Some(cause) = error {
                return Err(ScriptError::at(directive.line, cause));
            }
        }
        Ok(directives)
    }

    fn add(&mut self, keyword: Keyword, line: usize, text: &str) -> Result<(), Malformed> {
        match keyword {
            Keyword::Run | Keyword::Define | Keyword::Redefine => {
                let text = replace_line_numbers(text, line);
                let last = self.steps.last_mut().filter(|last| last.keyword == keyword);
                match last.and_then(continued_text) {
                    None => self.steps.push(Directive::new(keyword, line, &text)),
                    Some(start) if keyword == Keyword::Run => *start += &text,
                    Some(_) if text.is_empty() => return Err(Malformed::EmptyContinuation),
                    Some(start) => {
                        start.truncate(start.trim_end().len());
                        start.extend([" ", text.trim_start()]);
                    }
                }
            }
            Keyword::Requires | Keyword::Unsupported | Keyword::Xfail => {
                self.add_conditions(keyword, line, text)
            }
            Keyword::AllowRetries => {
                let text = text.trim();
                let count = text.parse().or(Err(Malformed::BadRetries(text.into())))?;
                if self.retries.replace(count).is_some() {
                    return Err(Malformed::RepeatedRetries);
                }
            }
        }
        Ok(())
    }

    fn add_conditions(&mut self, keyword: Keyword, line: usize, text: &str) {
        for item in text.split(',').map(str::trim).filter(|it| !it.is_empty()) {
            let last = self.conditions.iter_mut().rfind(|it| it.keyword == keyword);
            match last.and_then(continued_text) {
                Some(start) => *start += item,
                None => self.conditions.push(Directive::new(keyword, line, item)),
            }
        }
    }
}

/// If the directive ends in a backslash, removes that and returns the text to append to.
fn continued_text(directive: &mut Directive) -> Option<&mut String> {
    directive.text.ends_with('\\').then(|| {
        directive.text.pop();
        &mut directive.text
    })
}

/// Replaces `%(line)`, `%(line+N)` and `%(line-N)`.
fn replace_line_numbers(text: &str, line: usize) -> String {
    static LINE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"%\(line(?: *([-+]) *([0-9]{1,30}))?\)").expect("the regex is valid")
    });
    // Most runs never need the regex.
    if !text.contains("%(line") {
        return text.to_owned();
    }
    let number = |found: &Captures<'_>| {
        let offset = String::from_iter(found.iter().skip(1).flatten().map(|part| part.as_str()));
        (line as i128 + offset.parse().unwrap_or(0)).to_string()
    };
    LINE.replace_all(text, number).into_owned()
}

impl Directive {
    pub(super) fn new(keyword: Keyword, line: usize, text: &str) -> Self {
        Self {
            keyword,
            line,
            text: text.to_owned(),
        }
    }
    /// The name and value of a `DEFINE` or `REDEFINE`.
    pub(crate) fn definition(&self) -> Result<(&str, &str), Malformed> {
        let parts = self.text.split_once('=');
        let (name, value) = parts.ok_or(Malformed::BadDefinition(self.keyword))?;
        let name = name.trim();
        let is_identifier = |inner: &str| {
            let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_:".contains(c);
            inner.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
                && inner.chars().all(is_allowed)
        };
        let inner = name.strip_prefix("%{").and_then(|it| it.strip_suffix('}'));
        if !inner.is_some_and(is_identifier) {
            return Err(Malformed::BadName(name.into()));
        }
        Ok((name, value.trim()))
    }
}
