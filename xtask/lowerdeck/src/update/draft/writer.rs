//! Builds the new text of a test, line by line.

use crate::script::directives::Keyword;
use crate::update::existing::check::{self as directive, Kind};
use crate::update::options::note::ARGS_KEY;

/// Whether lit or the updater would act on `word` and a colon. They look inside words too.
pub(crate) fn ends_in_keyword(word: &str) -> bool {
    let ends_in = |keyword: &str| {
        word.as_bytes().last() == keyword.as_bytes().last() && word.ends_with(keyword)
    };
    ends_in(&ARGS_KEY[..ARGS_KEY.len() - 1]) || Keyword::ALL.iter().any(|it| ends_in(it.name()))
}

pub(crate) struct Writer<'a> {
    text: String,
    marker: &'a str,
    /// Prefixes whose directives must not appear inside a pattern.
    guarded: &'a [&'a str],
    /// Where the lines that `keep` wrote start.
    kept: Vec<usize>,
}

/// The new text of a test.
pub(crate) struct Written {
    pub text: String,
    kept: Vec<usize>,
}

impl Written {
    /// Whether each of these lines, counted from 1, is a check that `--function` passed over.
    pub(crate) fn all_kept(&self, mut lines: impl Iterator<Item = Option<usize>>) -> bool {
        let ends = memchr::memchr_iter(b'\n', self.text.as_bytes());
        let starts: Vec<_> = std::iter::once(0).chain(ends.map(|end| end + 1)).collect();
        let start = |line: Option<usize>| starts.get(line?.checked_sub(1)?);
        lines.all(|line| start(line).is_some_and(|start| self.kept.binary_search(start).is_ok()))
    }
}

impl<'a> Writer<'a> {
    pub(crate) fn new(marker: &'a str, guarded: &'a [&'a str]) -> Self {
        Self {
            text: String::new(),
            marker,
            guarded,
            kept: Vec::new(),
        }
    }

    /// An empty writer for the same file, for lines that are thrown away.
    pub(crate) fn aside(&self) -> Self {
        Self::new(self.marker, self.guarded)
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn finish(self) -> Written {
        Written {
            text: self.text,
            kept: self.kept,
        }
    }

    /// Copies a check of a function that was not asked for.
    pub(crate) fn keep(&mut self, line: &str) {
        self.kept.push(self.text.len());
        self.line(&[line]);
    }

    pub(crate) fn line(&mut self, parts: &[&str]) {
        self.text.extend(parts.iter().copied());
        self.text.push('\n');
    }

    pub(crate) fn comment(&mut self, text: &str) {
        self.line(&[self.marker, " ", text]);
    }

    /// A comment with a doubled marker, which heads a generated list.
    pub(crate) fn heading(&mut self, text: &str) {
        self.line(&[self.marker, self.marker, " ", text]);
    }

    /// The lone marker that ends a function's block.
    pub(crate) fn spacer(&mut self) {
        self.line(&[self.marker]);
    }

    /// The marker and dot around a group of checks for globals.
    pub(crate) fn separator(&mut self) {
        self.line(&[self.marker, "."]);
    }

    /// A directive whose pattern stands `gap` blanks after the colon.
    pub(crate) fn check(&mut self, prefix: &str, kind: Kind, gap: usize, pattern: &str) {
        self.text
            .extend([self.marker, " ", prefix, kind.suffix(), ":"]);
        self.text.extend(std::iter::repeat_n(' ', gap));
        let mut copied = 0;
        for colon in memchr::memchr_iter(b':', pattern.as_bytes()) {
            let before = &pattern[..colon];
            let is_guarded = || self.guarded.contains(&directive::prefix_at_end(before));
            if ends_in_keyword(before) || (!self.guarded.is_empty() && is_guarded()) {
                self.text.extend([&pattern[copied..colon], "{{:}}"]);
                copied = colon + 1;
            }
        }
        self.line(&[&pattern[copied..]]);
    }
}
