//! Finds what looks like a directive, and what was meant as one.
//!
//! FileCheck skips a mistyped directive in silence, and the test then checks less than it seems to.
//!
//! ```
//! use lowerdeck_filecheck::lint;
//!
//! let text = "; CHECK-LABLE: @f\n; CHECK: ret\n; AVX-NEXT: nop\n";
//! let scan = lint::scan(text.as_bytes(), &["CHECK"], &["COM", "RUN"]);
//!
//! assert_eq!((scan.suspects[0].line, &*scan.suspects[0].suggestion), (1, "CHECK-LABEL:"));
//! let idle = scan.directives.iter().find(|directive| !directive.active).unwrap();
//! assert_eq!((idle.line, &*idle.prefix), (3, "AVX"));
//! ```

mod prose;
mod spelling;
mod suspect;

use bstr::ByteSlice;
use rustc_hash::FxHashSet;

pub use spelling::Mistake;
pub use suspect::Suspect;

use crate::parse::scan::{self, Scanner, Suffix, is_word_byte};
use crate::parse::tables::Kind;
use crate::text::cursor::Cursor;

/// What [`scan`] found, in the order of the text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scan {
    /// All that has the form of a directive, whatever its prefix.
    pub directives: Vec<Directive>,
    /// All that nearly has the form of a directive with one of the given prefixes.
    pub suspects: Vec<Suspect>,
}

/// Text with the form of a directive.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Directive {
    /// Its line, from 1.
    pub line: usize,
    /// The byte of that line where it starts, from 1.
    pub column: usize,
    /// Such as `CHECK`.
    pub prefix: String,
    /// Such as `NEXT` or `COUNT`, or empty.
    pub suffix: &'static str,
    /// Whether its prefix is one of those given, so that FileCheck obeys it. If not, it is a word
    /// in capitals where directives stand, and does not read as a remark.
    pub active: bool,
}

/// Scans a check file, given all check prefixes and comment prefixes that it is run with.
pub fn scan(
    text: &[u8],
    check_prefixes: &[impl AsRef<str>],
    comment_prefixes: &[impl AsRef<str>],
) -> Scan {
    fn names(prefixes: &[impl AsRef<str>]) -> Vec<&str> {
        let names = prefixes.iter().map(AsRef::as_ref);
        names.filter(|name| !name.is_empty()).collect()
    }
    let (checks, comments) = (names(check_prefixes), names(comment_prefixes));
    let mut linter = Linter {
        margin: None,
        mentioned: mentioned_prefixes(text),
        checks: &checks,
        comments: &comments,
    };
    let mut active = Scanner::new(text, 0, &checks, &comments).peekable();
    let (mut scan, mut start) = (Scan::default(), 0);
    for (number, line) in (1..).zip(text.lines_with_terminator()) {
        let found = Vec::from_iter(std::iter::from_fn(|| {
            active.next_if(|found| found.start < start + line.len())
        }));
        let own = found.iter().find_map(|found| match found.suffix {
            Suffix::Valid { kind, count, .. } => Some((found, suffix_name(kind, count))),
            _ => None,
        });
        linter.note_margin(line, found.first().map(|found| found.start - start));
        let column = own.map_or(line.len(), |(found, _)| found.start - start);
        linter.line(&line[..column], number, &mut scan);
        scan.directives.extend(own.map(|(found, suffix)| Directive {
            line: number,
            column: column + 1,
            prefix: checks[found.prefix].to_owned(),
            suffix,
            active: true,
        }));
        start += line.len();
    }
    scan
}

fn suffix_name(kind: Kind, count: u32) -> &'static str {
    if count > 1 { "COUNT" } else { kind.suffix() }
}

/// The words that follow `-check-prefix` anywhere. These are never reported as typos.
fn mentioned_prefixes(text: &[u8]) -> FxHashSet<&[u8]> {
    let lists = text.find_iter("-check-prefix").map(|at| {
        let mut cursor = Cursor::new(text, at + "-check-prefix".len()..text.len());
        cursor.eat("es");
        cursor.take_while(|byte| b"= \t\"'".contains(&byte));
        cursor.take_while(|byte| is_word_byte(byte) || byte == b',')
    });
    lists.flat_map(|list| list.split_str(",")).collect()
}

struct Linter<'a> {
    checks: &'a [&'a str],
    comments: &'a [&'a str],
    mentioned: FxHashSet<&'a [u8]>,
    /// The indentation of the last directive or RUN line, if it stood outside any comment.
    margin: Option<&'a [u8]>,
}

impl<'a> Linter<'a> {
    /// `directive` is where on the line the first active directive starts.
    fn note_margin(&mut self, line: &'a [u8], directive: Option<usize>) {
        if let Some(start) = line.find("RUN:").or(directive) {
            let before = line[..start].trim_start_with(|c| c == '\u{feff}');
            self.margin = Some(before).filter(|before| before.trim_ascii().is_empty());
        } else if line.find("--- ").is_some_and(|at| at <= 2) {
            // What follows is a part for `split-file`, or YAML.
            self.margin = None;
        }
    }

    /// Looks at the first word of the line and of each comment in it.
    fn line(&self, line: &[u8], number: usize, scan: &mut Scan) {
        let mut cursor = Cursor::new(line, 0..line.len());
        loop {
            let is_first = cursor.at() == 0;
            let gap = cursor.take_while(|byte| !byte.is_ascii_alphanumeric());
            let start = cursor;
            let word = cursor.take_while(is_word_byte);
            let is_comment = |comment: &&str| comment.as_bytes() == word;
            if word.is_empty() || cursor.sees(":") && self.comments.iter().any(is_comment) {
                return;
            }
            if !is_first && !opens_trailing_comment(gap) {
                continue;
            }
            let in_comment = has_comment_mark(gap);
            let directive = idle_directive(start, number);
            let prefix = directive
                .as_ref()
                .map_or(word, |directive| directive.prefix.as_bytes());
            let is_prefix =
                self.mentioned.contains(prefix) && (directive.is_some() || cursor.sees(":"));
            if !is_prefix
                && let Some(suspect) = suspect::judge(gap, start, number, in_comment, self.checks)
            {
                return scan.suspects.push(suspect);
            }
            // Elsewhere, `NAME:` is a label or a key.
            let is_in_place = if is_first {
                in_comment || self.margin == Some(gap) || word.starts_with(b"CHECK")
            } else {
                prose::is_check_after_code(start.rest())
            };
            if let Some(directive) = directive
                && (is_in_place || !directive.suffix.is_empty())
                && !prose::is_embedded(&line[..start.at()])
            {
                return scan.directives.push(directive);
            }
        }
    }
}

/// Whether this punctuation, in the middle of a line, makes the next word the first of a comment.
fn opens_trailing_comment(gap: &[u8]) -> bool {
    matches!(gap.trim_ascii_end(), [.., b';' | b'#'] | [.., b'/', b'/'])
}

/// Whether this punctuation starts or continues a comment in some language.
fn has_comment_mark(gap: &[u8]) -> bool {
    gap.iter().any(|byte| b";#*!".contains(byte))
        || gap
            .windows(2)
            .any(|pair| matches!(pair, b"//" | b"--" | b"@ " | b"% "))
}

/// The directive at the cursor, if there is one with a prefix in capitals.
fn idle_directive(start: Cursor<'_>, line: usize) -> Option<Directive> {
    let word = { start }.take_while(is_word_byte);
    if !word[0].is_ascii_uppercase() {
        return None;
    }
    // The longest suffix is the right one, and it starts at one of the last two hyphens.
    let mut hyphens = memchr::memrchr_iter(b'-', word);
    let (last, second_last) = (hyphens.next(), hyphens.next());
    [second_last, last, Some(word.len())]
        .into_iter()
        .flatten()
        .find_map(|len| {
            let mut cursor = start;
            let prefix = cursor.take(len).rest().to_str().ok()?;
            let Suffix::Valid { kind, count, .. } = scan::suffix(&mut cursor)? else {
                return None;
            };
            let suffix = suffix_name(kind, count);
            let is_prose = prose::is_remark(prefix, cursor.rest());
            (!suffix.is_empty() || !is_prose).then(|| Directive {
                line,
                column: start.at() + 1,
                prefix: prefix.to_owned(),
                suffix,
                active: false,
            })
        })
}
