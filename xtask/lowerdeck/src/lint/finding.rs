//! What lint reports.

use std::fmt;

use crate::{Annotation, Test};

/// A kind of mistake. A suite, or a comment in a test, can allow it by its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Rule {
    /// Such as `CHECK-NXET:`
    MistypedCheck,
    /// Such as `RUN :`
    MistypedKeyword,
    /// Checks under a prefix that no RUN line enables
    IdlePrefix,
    /// Checks in a file that no FileCheck reads
    UnreadChecks,
    /// A FileCheck that does not run, or whose verdict is lost
    LostVerdict,
    /// A feature that nothing declares
    UnknownFeature,
    /// A sentence that ends in `END.`, with directives after it
    AccidentalEnd,
    /// A test whose directives cannot be read
    Malformed,
}

/// Its name, such as `idle-prefix`.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = clap::ValueEnum::to_possible_value(self).ok_or(fmt::Error)?;
        f.write_str(value.get_name())
    }
}

/// One mistake in a test.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// Its kind.
    pub rule: Rule,
    /// Counted from 1.
    pub line: Option<usize>,
    /// The text of that line, by which the finding can be known when lines have moved.
    pub source: String,
    /// What is wrong.
    pub message: String,
    pub(super) fix: Option<Fix>,
}

/// Text of the finding's line, and the one thing that can have been meant by it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Fix {
    /// Counted in bytes, from 0.
    pub(super) column: usize,
    pub(super) old: String,
    pub(super) new: String,
}

impl Finding {
    pub(super) fn new(rule: Rule, line: usize, message: impl ToString) -> Self {
        Self {
            rule,
            line: (line > 0).then_some(line),
            source: String::new(),
            message: message.to_string(),
            fix: None,
        }
    }

    /// Whether [`fix`](crate::fix) mends it.
    pub fn is_fixable(&self) -> bool {
        self.fix.is_some()
    }

    /// As an error about `test`, with the name of its rule.
    pub fn annotation(&self, test: &Test) -> Annotation {
        let message = format!("{} [{}]", self.message, self.rule);
        Annotation::error_at(&test.path, self.line, &message)
    }
}
