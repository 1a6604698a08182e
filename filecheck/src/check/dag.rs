//! A group of `CHECK-DAG` lines, whose matches come in any order and must not overlap.
//!
//! Each line searches from the start of the group's range, and discards a match that overlaps an
//! earlier one. For n lines of `CHECK-DAG: nop`, the last would discard n - 1 matches, so the group
//! remembers for each pattern where the matches that are taken end.

use std::collections::BTreeMap;
use std::ops::{Bound, Range};

use rustc_hash::FxHashMap;

use super::matcher::Matcher;
use super::miss::Miss;
use crate::parse::tables::Directive;
use crate::regex::Program;

/// A match, and the earlier one that it overlaps, if it does.
pub(crate) struct Attempt {
    pub(crate) found: Range<usize>,
    pub(crate) overlaps: Option<Range<usize>>,
}

type Watcher<'w, 'a> = dyn FnMut(&mut Matcher<'a>, Attempt) + 'w;

pub(crate) struct DagGroup {
    region: Range<usize>,
    /// The starts of the matches so far, by their ends. Of those that share an end, all but the
    /// first are empty.
    taken: BTreeMap<usize, usize>,
    /// Where the search for a pattern may pick up, so that many equal lines take linear time.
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

    /// Finds and takes the first match that is free, or tells where the last search was.
    ///
    /// `find` searches a range. A `watcher` sees every attempt, and so forgoes the shortcuts.
    pub(crate) fn place<'a>(
        &mut self,
        matcher: &mut Matcher<'a>,
        directive: &Directive,
        find: impl Fn(&mut Matcher<'a>, Range<usize>) -> Result<Range<usize>, Miss>,
        mut watcher: Option<&mut Watcher<'_, 'a>>,
    ) -> Result<Range<usize>, (Miss, Range<usize>)> {
        let mut from = self.region.start;
        // Every match before this position lies within a taken one, so an equal pattern may skip them.
        let mut settled = None;
        let mut is_settling = false;
        loop {
            let range = from..self.region.end;
            let found = find(matcher, range.clone()).map_err(|miss| (miss, range))?;
            let overlaps = self
                .overlap(&found)
                .filter(|_| !matcher.checks.options.allow_deprecated_dag_overlap);
            if let Some(watcher) = &mut watcher {
                watcher(
                    matcher,
                    Attempt {
                        found: found.clone(),
                        overlaps: overlaps.clone(),
                    },
                );
            }
            let Some(earlier) = overlaps else {
                if let Some(settled) = settled {
                    self.resume.insert(matcher.program().clone(), settled);
                }
                self.take(found.clone());
                return Ok(found);
            };
            let is_first = from == self.region.start;
            from = earlier.end;
            if is_first {
                is_settling = watcher.is_none() && !depends_on_itself(matcher, directive);
            }
            is_settling &= earlier.start <= found.start;
            if is_settling {
                if is_first {
                    from = self.resume.get(matcher.program()).copied().unwrap_or(from);
                }
                settled = Some(from);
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
