//! The regular expressions that flags take.

use std::borrow::Cow;

use fancy_regex::{Regex, RegexBuilder};

use crate::script::pattern::compile;

/// A regular expression as Python reads it, look-around and back-references included.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    written: String,
    regex: Regex,
}

type Parsed = Result<Pattern, String>;

impl Pattern {
    /// A pattern that may match anywhere in a line.
    pub(crate) fn parse(written: &str) -> Parsed {
        Self::within("", written, "")
    }

    /// A pattern for the line that defines a global whose name matches.
    pub(crate) fn parse_global(written: &str) -> Parsed {
        Self::within("^[@!]", written, " = ")
    }

    fn within(before: &str, written: &str, after: &str) -> Parsed {
        let written = written.trim_matches('"').to_owned();
        let limited = compile(&format!("{before}{written}{after}"))?;
        // A search that gave up would count as no match, and silently drop a check.
        let regex = RegexBuilder::new(limited.as_str())
            .backtrack_limit(usize::MAX)
            .build();
        let regex = regex.map_err(|error| error.to_string())?;
        Ok(Self { written, regex })
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.written
    }

    pub(crate) fn is_match(&self, line: &str) -> bool {
        self.regex.is_match(line).unwrap_or(false)
    }

    pub(crate) fn matches_start(&self, text: &str) -> bool {
        matches!(self.regex.find(text), Ok(Some(found)) if found.start() == 0)
    }

    /// Replaces each match with the pattern itself, as a FileCheck regex in which every group
    /// has become the text that it matched.
    pub(crate) fn stand_in<'t>(&self, text: Cow<'t, str>) -> Cow<'t, str> {
        let (mut result, mut copied) = (String::new(), 0);
        for groups in self.regex.captures_iter(&text).flatten() {
            let mut groups = groups.iter();
            let Some(whole) = groups.next().flatten().filter(|m| m.start() < m.end()) else {
                continue;
            };
            result.push_str(&text[copied..whole.start()]);
            result.push_str("{{");
            let mut rest = self.as_str();
            for group in groups {
                let Some((before, inside)) = rest.split_once('(') else {
                    break;
                };
                let Some((_, after)) = inside.split_once(')') else {
                    break;
                };
                result.push_str(before);
                result.push_str(&regex::escape(group.map_or("", |m| m.as_str())));
                rest = after;
            }
            result.push_str(rest);
            result.push_str("}}");
            copied = whole.end();
        }
        if copied == 0 {
            text
        } else {
            Cow::Owned(result + &text[copied..])
        }
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.written == other.written
    }
}
