//! Builds the new text of a test, line by line.

use lowerdeck_filecheck::directive::{self, Kind};

use crate::script::directives::Keyword;
use crate::update::error::Warning;
use crate::update::options::recorded::ARGS_KEY;

/// Whether lit or the updater would act on `word` and a colon. They look inside words too.
pub(crate) fn ends_in_keyword(word: &str) -> bool {
    let mut keywords = Keyword::ALL.iter().map(|keyword| keyword.name());
    word.ends_with(|last: char| last.is_ascii_uppercase())
        && (word.ends_with(ARGS_KEY.trim_end_matches(':')) || keywords.any(|it| word.ends_with(it)))
}

pub(crate) struct Writer<'a> {
    text: String,
    marker: &'a str,
    /// What starts the checks of the current block: the marker, unless its format says otherwise.
    lead: String,
    /// Prefixes whose directives must not appear inside a pattern.
    guarded: &'a [&'a str],
    /// Where the lines that `keep` wrote start.
    kept: Vec<usize>,
}

/// The new text of a test.
pub(crate) struct Written {
    pub text: String,
    /// The functions that got no block, each with whether the test defines it.
    pub unchecked: Vec<(String, bool)>,
    /// What verifying it has found.
    pub warnings: Vec<Warning>,
    /// A second update has given the same text.
    pub is_stable: bool,
    pub(super) kept: Vec<usize>,
}

impl Written {
    /// Whether each of these lines, counted from 1, is a check that `--function` left out.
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
            lead: marker.to_owned(),
            guarded,
            kept: Vec::new(),
        }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn guarded(&self) -> &'a [&'a str] {
        self.guarded
    }

    /// Holds for checks and spacers until the end of the block.
    pub(crate) fn start_comments_with(&mut self, lead: &str) {
        lead.clone_into(&mut self.lead);
    }

    pub(super) fn end_block(&mut self) {
        self.start_comments_with(self.marker);
    }

    /// Takes back the lone markers at the end.
    pub(super) fn remove_spacers(&mut self) {
        while let Some((above, last)) = self.text.trim_end_matches('\n').rsplit_once('\n')
            && last.trim() == self.marker
            && !self.text.ends_with("\n\n")
        {
            self.text.truncate(above.len() + 1);
        }
    }

    /// Takes back what was written since the text had this length.
    pub(crate) fn truncate(&mut self, length: usize) {
        self.text.truncate(length);
    }

    pub(crate) fn finish(self, unchecked: Vec<(String, bool)>) -> Written {
        Written {
            text: self.text,
            unchecked,
            warnings: Vec::new(),
            is_stable: false,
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
        self.text.extend([&self.lead, "\n"]);
    }

    /// The marker and dot around a group of checks for globals.
    pub(crate) fn separator(&mut self) {
        self.line(&[self.marker, "."]);
    }

    pub(crate) fn label(&mut self, prefix: &str, parts: &[&str]) {
        self.check(prefix, Kind::Label, 1, &parts.concat());
    }

    /// A line of a body: `-NEXT` if it `is_adjacent` to the one before, or else a plain check whose
    /// pattern starts in the same column.
    pub(crate) fn body_line(&mut self, prefix: &str, is_adjacent: bool, pattern: &str) {
        match is_adjacent {
            true => self.check(prefix, Kind::Next, 2, pattern),
            false => self.check(prefix, Kind::Plain, 7, pattern),
        }
    }

    /// A directive whose pattern stands `gap` blanks after the colon.
    pub(crate) fn check(&mut self, prefix: &str, kind: Kind, gap: usize, pattern: &str) {
        let hyphen = if kind == Kind::Plain { "" } else { "-" };
        self.text
            .extend([&self.lead, " ", prefix, hyphen, kind.suffix(), ":"]);
        self.text.extend(std::iter::repeat_n(' ', gap));
        // A colon that would end a directive, of lit or of another prefix, becomes a regex.
        let mut copied = 0;
        for colon in memchr::memchr_iter(b':', pattern.as_bytes()) {
            let is_guarded = || directive::count(&pattern[copied..=colon], self.guarded) > 0;
            if ends_in_keyword(&pattern[..colon]) || (!self.guarded.is_empty() && is_guarded()) {
                self.text.extend([&pattern[copied..colon], "{{:}}"]);
                copied = colon + 1;
            }
        }
        self.line(&[&pattern[copied..]]);
    }
}
