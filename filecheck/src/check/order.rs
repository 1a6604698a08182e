//! The order in which directives are matched. The checker and the diff both follow it.
//!
//! Labels are matched first, and cut the directives and the input into blocks. Within a block, a
//! `CHECK-NOT` waits for the next match, which ends the range that it must not match in:
//!
//! ```text
//! CHECK:       a      block 1: Ordered
//! CHECK-NOT:   b               waits, and is searched between a and the first of c and d
//! CHECK-DAG:   c               DagGroup, with the next line
//! CHECK-DAG:   d
//! CHECK-LABEL: e               Ordered, and ends the block
//! CHECK:       f      block 2: Ordered
//! ```

use std::ops::Range;

use super::Matcher;
use crate::parse::tables::{Checks, Kind};

/// Directives, and the input that they are matched against. Both shrink from the front.
pub(crate) struct Block<'a> {
    checks: &'a Checks,
    pub(crate) directives: Range<usize>,
    pub(crate) rest: Range<usize>,
    /// All of its input.
    pub(crate) range: Range<usize>,
    /// The `CHECK-NOT` lines that wait for the next match.
    pub(crate) excluded: Vec<usize>,
    /// Implicit patterns apply anew after each ordered match.
    follows_ordered: bool,
}

/// What to match next.
pub(crate) enum Step {
    Ordered(usize),
    DagGroup(Range<usize>),
}

impl<'a> Block<'a> {
    /// The whole check, from which [`split_off`](Self::split_off) takes one block after another.
    pub(crate) fn whole(checks: &'a Checks, input: &[u8]) -> Self {
        Self::new(checks, checks.explicit(), 0..input.len())
    }

    fn new(checks: &'a Checks, directives: Range<usize>, range: Range<usize>) -> Self {
        let (rest, excluded) = (range.clone(), Vec::new());
        Self {
            checks,
            directives,
            rest,
            range,
            excluded,
            follows_ordered: true,
        }
    }

    pub(crate) fn labels(&self) -> impl Iterator<Item = usize> {
        let is_label = |&index: &usize| self.checks.directive(index).kind == Kind::Label;
        self.directives.clone().filter(is_label)
    }

    /// Takes all up to the end of a label's match, or else all that is left.
    pub(crate) fn split_off(
        &mut self,
        label: Option<(usize, Range<usize>)>,
        matcher: &mut Matcher<'_>,
    ) -> Self {
        if self.directives.start > self.checks.explicit().start {
            matcher.end_scope();
        }
        let all = (self.directives.end, self.rest.end);
        let (next, end) = label.map_or(all, |(index, found)| (index + 1, found.end));
        let directives = std::mem::replace(&mut self.directives.start, next)..next;
        let range = std::mem::replace(&mut self.rest.start, end)..end;
        Self::new(self.checks, directives, range)
    }

    #[inline]
    pub(crate) fn next_step(&mut self) -> Option<Step> {
        if std::mem::take(&mut self.follows_ordered) {
            self.excluded.clear();
            self.excluded.extend(self.checks.implicit());
        }
        let kind = |index| self.checks.directive(index).kind;
        loop {
            let index = self.directives.next()?;
            match kind(index) {
                Kind::Not => self.excluded.push(index),
                Kind::Dag => {
                    let more = self
                        .directives
                        .clone()
                        .take_while(|&next| kind(next) == Kind::Dag);
                    self.directives.start += more.count();
                    return Some(Step::DagGroup(index..self.directives.start));
                }
                _ => {
                    self.follows_ordered = true;
                    return Some(Step::Ordered(index));
                }
            }
        }
    }
}
