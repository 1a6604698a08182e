//! What happened to each directive, as data.

use std::ops::Range;

use crate::check::{LineFault, PatternError};
use crate::limits::Exceeded;
use crate::parse::tables::{Checks, Variable};

/// Which successes are recorded, beside every error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verbosity {
    #[default]
    Errors,
    /// `-v`
    Matches,
    /// `-vv`
    Everything,
}

#[derive(Debug)]
pub(crate) enum Verdict {
    /// Found, as it should be.
    Found,
    /// Found by a `CHECK-NOT`.
    Excluded,
    /// Found after a match that ended at `previous_end`, on a line where it does not belong.
    WrongLine {
        fault: LineFault,
        previous_end: usize,
    },
    /// The match just found overlaps this one of its `CHECK-DAG` group.
    Discarded(Range<usize>),
    /// Not found, as a `CHECK-NOT` wants.
    Absent,
    Missing,
    Invalid(Vec<PatternError>),
    Exceeded(Exceeded),
}

#[derive(Debug)]
pub(crate) struct Substitution {
    /// The variable's name, or the expression.
    pub(crate) source: Vec<u8>,
    pub(crate) value: Vec<u8>,
}

#[derive(Debug)]
pub(crate) struct Event {
    pub(crate) directive: usize,
    pub(crate) verdict: Verdict,
    /// The match or, if there is none, the range that was searched.
    pub(crate) range: Range<usize>,
    /// Which repeat of a `CHECK-COUNT` it is, from 1.
    pub(crate) repeat: u32,
    pub(crate) substitutions: Vec<Substitution>,
    pub(crate) captures: Vec<(Variable, Range<usize>)>,
}

impl Event {
    pub(crate) fn is_error(&self) -> bool {
        !matches!(
            self.verdict,
            Verdict::Found | Verdict::Absent | Verdict::Discarded(_)
        )
    }

    /// The errors or remarks that it makes, each with its offset in the sources.
    pub(crate) fn headlines(&self, checks: &Checks) -> Vec<(usize, String)> {
        let directive = checks.directive(self.directive);
        let (prefix, suffix) = (checks.prefix(directive), directive.kind.suffix());
        let title = checks.title(directive);
        let outcome = |what: &str| match directive.count {
            1 => format!("{title}: {what} in input"),
            count => format!("{title}: {what} in input ({} out of {count})", self.repeat),
        };
        let message = match &self.verdict {
            Verdict::Found => outcome("expected string found"),
            Verdict::Excluded => outcome("excluded string found"),
            Verdict::Absent => outcome("excluded string not found"),
            Verdict::Missing => outcome("expected string not found"),
            Verdict::WrongLine { fault, .. } => {
                let fault = match fault {
                    LineFault::TooEarly => "is on the same line as previous match",
                    LineFault::TooLate(_) => "is not on the line after the previous match",
                    LineFault::NotSame => "is not on the same line as the previous match",
                };
                format!("{prefix}-{suffix}: {fault}")
            }
            Verdict::Exceeded(limit) => format!("{title}: {limit}"),
            Verdict::Invalid(errors) => {
                return Vec::from_iter(errors.iter().map(|it| (it.at, it.message.clone())));
            }
            Verdict::Discarded(_) => return Vec::new(),
        };
        vec![(directive.pattern.start(), message)]
    }
}
