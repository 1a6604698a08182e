//! Python's regular expressions, as lit configurations and flags spell them.

use std::sync::OnceLock;

use fancy_regex::Regex;

/// A regular expression that is not valid.
#[derive(Debug, Clone, thiserror::Error)]
#[error("bad regular expression `{pattern}`: {cause}")]
pub struct PatternError {
    pattern: String,
    cause: Box<fancy_regex::Error>,
}

pub(crate) fn compile(source: &str) -> Result<Regex, PatternError> {
    let mut translated = String::new();
    let mut chars = source.chars();
    while let Some(c) = chars.next() {
        match (c, if c == '\\' { chars.next() } else { None }) {
            (_, Some(plain @ ('<' | '>'))) => translated.push(plain),
            (_, Some('Z')) => translated.push_str(r"\z"),
            (c, escaped) => translated.extend([Some(c), escaped].into_iter().flatten()),
        }
    }
    Regex::new(&translated).map_err(|cause| PatternError {
        pattern: source.to_owned(),
        cause: cause.into(),
    })
}

/// A regular expression that is compiled only if some text might match it. LLVM's configuration
/// holds hundreds, and a test uses two or three.
#[derive(Debug)]
pub(crate) struct LazyRegex {
    source: String,
    /// Every match holds this text.
    needle: String,
    compiled: OnceLock<Result<Regex, PatternError>>,
}

impl LazyRegex {
    pub(crate) fn new(source: &str) -> Self {
        Self {
            source: source.to_owned(),
            needle: required_text(source),
            compiled: OnceLock::new(),
        }
    }

    pub(crate) fn source(&self) -> &str {
        &self.source
    }

    /// Whether the expression matches its own spelling and nothing else.
    pub(crate) fn is_plain(&self) -> bool {
        self.needle == self.source
    }

    /// The compiled expression, unless it cannot match in `text`.
    pub(crate) fn for_text(&self, text: &str) -> Result<Option<&Regex>, PatternError> {
        if !text.contains(&self.needle) {
            return Ok(None);
        }
        self.compiled
            .get_or_init(|| compile(&self.source))
            .as_ref()
            .map(Some)
            .map_err(Clone::clone)
    }
}

/// The longest run of plain characters outside any group, or nothing when in doubt.
fn required_text(source: &str) -> String {
    let sets_flags = source
        .split("(?")
        .skip(1)
        .any(|rest| rest.starts_with(['i', 'x', 'a', 'm', 's', 'u', '#']));
    if sets_flags || source.contains('[') {
        return String::new();
    }
    let mut runs = vec![String::new()];
    let mut depth = 0_usize;
    let mut chars = source.chars().peekable();
    while let Some(c) = chars.next() {
        let is_count = c == '{'
            && chars
                .peek()
                .is_some_and(|&c| c.is_ascii_digit() || c == ',');
        let run = runs.last_mut().expect("there is always a run");
        match c {
            '\\' => match chars.next() {
                Some(c) if c.is_ascii_punctuation() && depth == 0 => {
                    run.push(c);
                    continue;
                }
                Some('x' | 'u' | 'U' | 'N' | '0'..='9') => return String::new(),
                _ => {}
            },
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            '|' => return String::new(),
            _ if is_count => return String::new(),
            '*' | '?' => _ = run.pop(),
            '+' | '.' | '^' | '$' => {}
            _ => {
                run.push(c);
                continue;
            }
        }
        runs.push(String::new());
    }
    runs.into_iter().max_by_key(String::len).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn required_text_is_in_every_match() {
        for (source, needle) in [
            ("%{name}", "%{name}"),
            (r"(?<!(\.|\-))\bllvm\-as\b(?!(\-|\.))", "llvm-as"),
            ("%tools?", "%tool"),
            ("one|two", ""),
            ("(?i)opt", ""),
            ("ab{0,2}", ""),
            (r"\x41bc", ""),
        ] {
            assert_eq!(required_text(source), needle, "{source}");
        }
    }

    #[test]
    fn python_spellings_compile() {
        for (source, text) in [
            (r"%{a}\b", "%{a}b"),
            (r"\<a\>\Z", "<a>"),
            (r"(?<!-)(?P<n>a)", "a"),
        ] {
            assert!(compile(source).unwrap().is_match(text).unwrap(), "{source}");
        }
    }
}
