//! The regular expressions that flags take.

use std::borrow::Cow;
use std::str::FromStr;

use fancy_regex::{Regex, RegexBuilder};

use crate::script::pattern::compile;

/// A regular expression as Python reads it, look-around and back-references included.
#[derive(Clone, Debug)]
pub struct Pattern {
    written: String,
    anywhere: Regex,
    /// Matches the line that defines a global whose whole name matches.
    as_global: Regex,
}

/// A regular expression is malformed.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct PatternError(String);

impl FromStr for Pattern {
    type Err = PatternError;

    fn from_str(written: &str) -> Result<Self, PatternError> {
        let build = |source: &str| {
            let limited = compile(source).map_err(|error| PatternError(error.to_string()))?;
            // A search that gave up would count as no match, and silently drop a check.
            let regex = RegexBuilder::new(limited.as_str())
                .backtrack_limit(usize::MAX)
                .build();
            regex.map_err(|error| PatternError(error.to_string()))
        };
        let written = written.trim_matches('"').to_owned();
        Ok(Self {
            anywhere: build(&written)?,
            as_global: build(&format!("^[@!]{written} = "))?,
            written,
        })
    }
}

impl Pattern {
    /// As it was written.
    pub fn as_str(&self) -> &str {
        &self.written
    }

    pub(crate) fn is_match(&self, line: &str) -> bool {
        self.anywhere.is_match(line).unwrap_or(false)
    }

    pub(crate) fn matches_start(&self, text: &str) -> bool {
        matches!(self.anywhere.find(text), Ok(Some(found)) if found.start() == 0)
    }

    pub(crate) fn matches_global(&self, line: &str) -> bool {
        self.as_global.is_match(line).unwrap_or(false)
    }

    /// Replaces each match with the pattern itself, as a FileCheck regex in which every group has
    /// become the text that it matched: `(tmp|new)_[0-9]+` turns `tmp_42` into `{{tmp_[0-9]+}}`.
    pub(crate) fn generalize<'t>(&self, text: Cow<'t, str>) -> Cow<'t, str> {
        let group = crate::update::text::static_regex!(r"\(.*?\)");
        let generalized = self
            .anywhere
            .replace_all(&text, |found: &fancy_regex::Captures<'_>| {
                let mut matched = found
                    .iter()
                    .skip(1)
                    .map(|it| it.map_or("", |it| it.as_str()));
                let regex = group.replace_all(&self.written, |written: &regex::Captures<'_>| {
                    matched
                        .next()
                        .map_or_else(|| written[0].to_owned(), regex::escape)
                });
                if found[0].is_empty() {
                    String::new()
                } else {
                    ["{{", &regex, "}}"].concat()
                }
            });
        if generalized == text {
            text
        } else {
            generalized.into_owned().into()
        }
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.written == other.written
    }
}
