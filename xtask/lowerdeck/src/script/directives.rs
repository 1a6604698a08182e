//! Finds a test's `RUN:`, `REQUIRES:` and other directives, and joins their continuation lines.

use std::fmt;

use bstr::ByteSlice;

/// What is wrong with a test's directives, and where.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct ScriptError {
    /// The line of the test, counted from 1, if the problem has one.
    pub line: Option<usize>,
    /// The cause.
    pub message: String,
}

impl ScriptError {
    pub(crate) fn at(line: usize, message: impl Into<String>) -> Self {
        Self {
            line: Some(line),
            message: message.into(),
        }
    }

    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self {
            line: None,
            message: message.into(),
        }
    }
}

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
                let rest = rest.to_str().map_err(|_| {
                    ScriptError::at(number, format!("the {keyword} line is not UTF-8"))
                })?;
                directives
                    .add(keyword, number, rest.trim_end())
                    .map_err(|message| ScriptError::at(number, message))?;
            } else if before_end_marker(line)
                .is_some_and(|before| !before.last().is_some_and(u8::is_ascii_alphanumeric))
            {
                break;
            }
        }
        match directives
            .steps
            .iter()
            .chain(&directives.conditions)
            .find(|directive| directive.text.ends_with('\\'))
        {
            Some(Directive { keyword, line, .. }) => Err(ScriptError::at(
                *line,
                format!("the line ends with `\\`, but no {keyword} line continues it"),
            )),
            None => directives.check_definitions().map(|()| directives),
        }
    }

    /// A malformed definition is an error even in a test that is skipped.
    fn check_definitions(&self) -> Result<(), ScriptError> {
        for step in self
            .steps
            .iter()
            .filter(|step| step.keyword != Keyword::Run)
        {
            step.definition()
                .map_err(|message| ScriptError::at(step.line, message))?;
        }
        Ok(())
    }

    fn add(&mut self, keyword: Keyword, line: usize, text: &str) -> Result<(), String> {
        match keyword {
            Keyword::Run | Keyword::Define | Keyword::Redefine => {
                let text = replace_line_numbers(text, line);
                match self
                    .steps
                    .last_mut()
                    .filter(|last| last.keyword == keyword)
                    .and_then(reopen)
                {
                    None => self.steps.push(Directive {
                        keyword,
                        line,
                        text,
                    }),
                    Some(start) if keyword == Keyword::Run => *start += &text,
                    Some(_) if text.is_empty() => {
                        return Err("the continuation line is empty".into());
                    }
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
                let count = text
                    .trim()
                    .parse()
                    .map_err(|_| format!("{keyword} takes a number, not `{}`", text.trim()))?;
                if self.retries.replace(count).is_some() {
                    return Err(format!("the test has more than one {keyword} line"));
                }
            }
        }
        Ok(())
    }

    fn add_conditions(&mut self, keyword: Keyword, line: usize, text: &str) {
        for item in text
            .split(',')
            .map(str::trim)
            .filter(|item| !item.is_empty())
        {
            match self
                .conditions
                .iter_mut()
                .rfind(|last| last.keyword == keyword)
                .and_then(reopen)
            {
                Some(start) => *start += item,
                None => self.conditions.push(Directive {
                    keyword,
                    line,
                    text: item.to_owned(),
                }),
            }
        }
    }
}

/// The text of a directive that ends in a backslash, without it.
fn reopen(directive: &mut Directive) -> Option<&mut String> {
    directive.text.ends_with('\\').then(|| {
        directive.text.pop();
        &mut directive.text
    })
}

/// Replaces `%(line)`, `%(line+N)` and `%(line-N)`.
fn replace_line_numbers(text: &str, line: usize) -> String {
    let number = |offset: &str| {
        if offset.is_empty() {
            return Some(line as i128);
        }
        let (sign, digits) = offset.trim_start_matches(' ').split_at_checked(1)?;
        let distance = i128::from(digits.trim_start_matches(' ').parse::<u64>().ok()?);
        match sign {
            "+" => Some(line as i128 + distance),
            "-" => Some(line as i128 - distance),
            _ => None,
        }
    };
    let mut pieces = text.split("%(line");
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece
            .split_once(')')
            .and_then(|(offset, rest)| Some((number(offset)?, rest)))
        {
            Some((number, rest)) => result.extend([&number.to_string(), rest]),
            None => result.extend(["%(line", piece]),
        }
    }
    result
}

impl Directive {
    /// The name and value of a `DEFINE` or `REDEFINE`.
    pub(crate) fn definition(&self) -> Result<(&str, &str), String> {
        let (name, value) = self
            .text
            .split_once('=')
            .ok_or_else(|| format!("expected `{}: %{{name}} = value`", self.keyword))?;
        let name = name.trim();
        let inner = name
            .strip_prefix("%{")
            .and_then(|name| name.strip_suffix('}'))
            .unwrap_or_default();
        let starts_well = inner.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        if !starts_well
            || !inner
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c))
        {
            return Err(format!(
                "`{name}` is not of the form `%{{name}}`, with letters, digits, `-`, `_` and `:`"
            ));
        }
        Ok((name, value.trim()))
    }
}
