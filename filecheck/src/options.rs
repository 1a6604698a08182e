//! What FileCheck's flags say about parsing and matching.

use std::ffi::OsString;

/// How check text is read and matched. Each field is the flag of the same name.
///
/// ```
/// use lowerdeck_filecheck::{CheckFile, Options};
///
/// let options = Options {
///     check_prefixes: vec!["X86".into()],
///     defines: vec!["REG=eax".into()],
///     ..Options::default()
/// };
/// CheckFile::new("X86: inc [[REG]]", &options)?.check("inc eax")?;
/// # Ok::<(), lowerdeck_filecheck::Failure>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The prefixes of directives. None means `CHECK`.
    pub check_prefixes: Vec<String>,
    /// The prefixes that hide the rest of a line. None means `COM` and `RUN`.
    pub comment_prefixes: Vec<String>,
    /// Variables as `-D` takes them: `NAME=text` or `#NAME=expression`.
    pub defines: Vec<OsString>,
    /// Patterns that must not match between the positive checks.
    pub implicit_check_not: Vec<OsString>,
    /// Tell spaces from tabs, and one from many.
    pub strict_whitespace: bool,
    /// Make positive checks cover whole lines.
    pub match_full_lines: bool,
    /// Take upper and lower case ASCII letters as equal.
    pub ignore_case: bool,
    /// Forget variables at each label, except those whose name starts with `$`.
    pub enable_var_scope: bool,
    /// Accept an empty input.
    pub allow_empty: bool,
    /// Accept a prefix that no directive has, as long as another is used.
    pub allow_unused_prefixes: bool,
    /// Let the matches of one group of `CHECK-DAG` lines overlap.
    pub allow_deprecated_dag_overlap: bool,
}

impl Options {
    /// The check prefixes in force: those given, or the default.
    pub fn effective_check_prefixes(&self) -> Vec<&str> {
        or_default(&self.check_prefixes, &["CHECK"])
    }

    /// The comment prefixes in force: those given, or the defaults.
    pub fn effective_comment_prefixes(&self) -> Vec<&str> {
        or_default(&self.comment_prefixes, &["COM", "RUN"])
    }
}

fn or_default<'a>(given: &'a [String], default: &[&'a str]) -> Vec<&'a str> {
    if given.is_empty() {
        default.to_vec()
    } else {
        given.iter().map(String::as_str).collect()
    }
}
