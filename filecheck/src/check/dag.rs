//! A group of `CHECK-DAG` lines, whose matches come in any order and must not overlap.
//!
//! Each line searches from the start of the group's range. If its match overlaps one that an
//! earlier line has taken, it discards that match and searches again from the end of the taken one:
//!
//! ```text
//! input:          nop nop nop
//! CHECK-DAG: nop  ^^^            takes the first
//! CHECK-DAG: nop  !!! ^^^        discards one, and takes the second
//! CHECK-DAG: nop  !!! !!! ^^^    discards two
//! ```
//!
//! That is quadratic for many equal lines. So the group remembers, for each pattern, the position
//! before which all its matches are taken, and the next equal line resumes there.

use std::collections::BTreeMap;
use std::ops::{Bound, Range};

use rustc_hash::FxHashMap;

use super::matcher::Matcher;
use super::miss::Miss;
use crate::parse::tables::Directive;
use crate::regex::Program;

/// Receives each match, and the taken one that it overlaps, if any.
type Observer<'w, 'a> = dyn FnMut(&mut Matcher<'a>, Range<usize>, Option<Range<usize>>) + 'w;

pub(crate) struct DagGroup {
    region: Range<usize>,
    /// The starts of the matches so far, by their ends. Of those that share an end, all but the
    /// first are empty.
    taken: BTreeMap<usize, usize>,
    /// For each pattern, the position before which all its matches are taken.
    resume: FxHashMap<Program, usize>,
}

impl DagGroup {
    pub(crate) fn new(region: Range<usize>) -> Self {
        Self {
            region,
            taken: BTreeMap::new(),
            resume: FxHashMap::default(),
        }
    }

    /// From the first match to the last.
    pub(crate) fn extent(&self) -> Option<Range<usize>> {
        Some(*self.taken.first_key_value()?.1..*self.taken.last_key_value()?.0)
    }

    /// The first match that `range` overlaps.
    pub(crate) fn overlap(&self, range: &Range<usize>) -> Option<Range<usize>> {
        let (&end, &start) = self
            .taken
            .range((Bound::Excluded(range.start), Bound::Unbounded))
            .next()?;
        (start < range.end).then_some(start..end)
    }

    pub(crate) fn take(&mut self, range: Range<usize>) {
        let start = self.taken.entry(range.end).or_insert(range.start);
        *start = range.start.min(*start);
    }

    /// Finds and takes the first free match. An error comes with the range that was searched last.
    ///
    /// `find` searches a range. An `observer` sees every match, so with one no match is skipped.
    pub(crate) fn place<'a>(
        &mut self,
        matcher: &mut Matcher<'a>,
        directive: &Directive,
        find: impl Fn(&mut Matcher<'a>, Range<usize>) -> Result<Range<usize>, Miss>,
        mut observer: Option<&mut Observer<'_, 'a>>,
    ) -> Result<Range<usize>, (Miss, Range<usize>)> {
        let mut from = self.region.start;
        let (mut resume_at, mut can_skip) = (None, false);
        loop {
            let range = from..self.region.end;
            let found = find(matcher, range.clone()).map_err(|miss| (miss, range))?;
            let overlaps = self
                .overlap(&found)
                .filter(|_| !matcher.checks.options.allow_deprecated_dag_overlap);
            if let Some(observer) = &mut observer {
                observer(matcher, found.clone(), overlaps.clone());
            }
            let Some(earlier) = overlaps else {
                if let Some(position) = resume_at {
                    self.resume.insert(matcher.program().clone(), position);
                }
                self.take(found.clone());
                return Ok(found);
            };
            let is_first = from == self.region.start;
            from = earlier.end;
            if is_first {
                can_skip = observer.is_none() && !depends_on_itself(matcher, directive);
            }
            // Only a match that starts within a taken one is sure to be discarded next time too.
            can_skip &= earlier.start <= found.start;
            if can_skip {
                if is_first {
                    from = self.resume.get(matcher.program()).copied().unwrap_or(from);
                }
                resume_at = Some(from);
            }
        }
    }
}

/// Whether a discarded match changes what the directive looks for next.
fn depends_on_itself(matcher: &Matcher<'_>, directive: &Directive) -> bool {
    let checks = matcher.checks;
    let mut uses = checks
        .parts(directive)
        .iter()
        .flat_map(|&part| checks.uses(part));
    uses.any(|used| checks.definitions(directive).any(|defined| defined == used))
}
