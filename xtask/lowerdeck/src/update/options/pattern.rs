//! The regular expressions that flags take.

use std::borrow::Cow;
use std::str::FromStr;

use fancy_regex::{Captures, Regex, RegexBuilder};

use crate::script::pattern::compile;
use crate::update::text::static_regex;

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
        let instance = |found: &Captures<'_>| self.with_groups_of(found);
        let generalized = self.anywhere.replace_all(&text, instance);
        if generalized == text {
            text
        } else {
            generalized.into_owned().into()
        }
    }

    fn with_groups_of(&self, found: &Captures<'_>) -> String {
        if found[0].is_empty() {
            return String::new();
        }
        let mut groups = found.iter().skip(1);
        let fill = |written: &regex::Captures<'_>| match groups.next() {
            Some(group) => regex::escape(group.map_or("", |it| it.as_str())),
            None => written[0].to_owned(),
        };
        let regex = static_regex!(r"\(.*?\)").replace_all(&self.written, fill);
        ["{{", &regex, "}}"].concat()
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.written == other.written
    }
}
