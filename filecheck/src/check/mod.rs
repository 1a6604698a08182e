//! Runs all directives against an input, in LLVM's order, and stops where LLVM does.
//!
//! The first error ends its block, and a missing label ends the check.

mod dag;
pub(crate) mod event;
mod lines;
mod matcher;
mod miss;
mod order;
pub(crate) mod report;
mod variables;

pub(crate) use dag::DagGroup;
pub(crate) use lines::{LineFault, line_fault};
pub(crate) use matcher::{Atom, Matcher};
pub(crate) use miss::{Miss, PatternError};
pub(crate) use order::{Block, Step};

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::check::event::{Event, Substitution, Verbosity, Verdict};
use crate::explain::hints::{self, Hint};
use crate::limits;
use crate::parse::tables::{Checks, Kind, Variable};
use crate::text::Text;

/// Only this many errors get hints, since each hint searches the input again.
const HINTED_ERRORS: usize = 20;

#[derive(Default)]
pub(crate) struct Record {
    pub(crate) events: Vec<Event>,
    pub(crate) hints: Vec<Hint>,
}

impl Record {
    pub(crate) fn passed(&self) -> bool {
        !self.events.iter().any(Event::is_error)
    }

    pub(crate) fn passed_a_limit(&self) -> bool {
        self.events
            .last()
            .is_some_and(|event| matches!(event.verdict, Verdict::Exceeded(_)))
    }
}

pub(crate) fn check(checks: &Checks, input: &Text, verbosity: Verbosity) -> Record {
    let mut checker = Checker {
        checks,
        input,
        matcher: Matcher::new(checks, input.bytes()),
        verbosity,
        record: Record::default(),
        block: Block::whole(checks, input.bytes()),
        hinted: 0,
    };
    checker.blocks();
    let mut record = checker.record;
    if !record.passed() {
        record.hints.extend(hints::for_encoding(input.bytes()));
    }
    record
}

struct Checker<'a> {
    checks: &'a Checks,
    input: &'a Text,
    matcher: Matcher<'a>,
    verbosity: Verbosity,
    record: Record,
    block: Block<'a>,
    hinted: usize,
}

impl Checker<'_> {
    fn blocks(&mut self) -> Option<()> {
        let mut left = Block::whole(self.checks, self.input.bytes());
        while !left.directives.is_empty() && !self.record.passed_a_limit() {
            self.block.range = left.rest.clone();
            let label = match left.labels().next() {
                Some(index) => Some((index, self.repeats(index, left.rest.clone())?)),
                None => None,
            };
            self.block = left.split_off(label, &mut self.matcher);
            self.block();
        }
        Some(())
    }

    fn block(&mut self) -> Option<()> {
        while let Some(step) = self.block.next_step() {
            let rest = self.block.rest.clone();
            self.block.rest.start = match step {
                Step::Ordered(index) => self.ordered(index, rest)?,
                Step::DagGroup(directives) => self.dag_group(directives, rest)?,
            };
        }
        Some(())
    }

    /// Returns where the match ends.
    fn ordered(&mut self, index: usize, range: Range<usize>) -> Option<usize> {
        let found = self.repeats(index, range.clone())?;
        let gap = range.start..found.start;
        let (kind, previous_end) = (self.checks.directive(index).kind, range.start);
        if let Some(fault) = line_fault(kind, self.input.bytes(), gap.clone()) {
            let verdict = Verdict::WrongLine {
                fault,
                previous_end,
            };
            self.error(index, verdict, found, 1);
            return None;
        }
        self.exclude(gap).map(|()| found.end)
    }

    /// Matches a directive as often as it asks, and returns the range of all matches.
    fn repeats(&mut self, index: usize, mut range: Range<usize>) -> Option<Range<usize>> {
        let directive = self.checks.directive(index);
        let wanted = if directive.kind == Kind::End {
            Verbosity::Everything
        } else {
            Verbosity::Matches
        };
        let mut start = None;
        for repeat in 1..=directive.count {
            let found = match self.matcher.find(directive, range.clone()) {
                Ok(found) => found,
                Err(miss) => return self.missed(index, miss, range, repeat),
            };
            start.get_or_insert(found.start);
            if self.verbosity >= wanted {
                self.note(index, Verdict::Found, found.clone(), repeat);
            }
            if found.end == range.start && repeat >= limits::EMPTY_REPEATS {
                break;
            }
            range.start = found.end;
        }
        Some(start?..range.start)
    }

    /// Returns where the group's last match ends.
    fn dag_group(&mut self, directives: Range<usize>, range: Range<usize>) -> Option<usize> {
        let mut group = DagGroup::new(range.clone());
        for index in directives {
            let directive = self.checks.directive(index);
            let events = &mut self.record.events;
            let mut observer = |matcher: &mut Matcher<'_>, found: Range<usize>, overlaps| {
                events.push(event(matcher, index, Verdict::Found, found.clone(), 1));
                if let Some(earlier) = overlaps {
                    events.push(event(matcher, index, Verdict::Discarded(earlier), found, 1));
                }
            };
            let observer = (self.verbosity == Verbosity::Everything).then_some(&mut observer as _);
            let find = |matcher: &mut Matcher<'_>, range| matcher.find(directive, range);
            match group.place(&mut self.matcher, directive, find, observer) {
                Ok(found) if self.verbosity == Verbosity::Matches => {
                    self.note(index, Verdict::Found, found, 1)
                }
                Ok(_) => {}
                Err((miss, searched)) => return self.missed(index, miss, searched, 1),
            }
        }
        let extent = group.extent()?;
        self.exclude(range.start..extent.start).map(|()| extent.end)
    }

    /// Searches `range` for all waiting `CHECK-NOT` lines, and reports each that is there.
    fn exclude(&mut self, range: Range<usize>) -> Option<()> {
        let mut clean = true;
        for waiting in 0..self.block.excluded.len() {
            let index = self.block.excluded[waiting];
            let directive = self.checks.directive(index);
            match self.matcher.find(directive, range.clone()) {
                Err(Miss::NotFound) if self.verbosity == Verbosity::Everything => {
                    self.note(index, Verdict::Absent, range.clone(), 1);
                }
                Err(Miss::NotFound) => {}
                Err(miss @ Miss::Exceeded(_)) => return self.missed(index, miss, range, 1),
                Err(miss) => clean &= self.missed::<()>(index, miss, range.clone(), 1).is_some(),
                Ok(found) => {
                    self.error(index, Verdict::Excluded, found, 1);
                    clean = false;
                }
            }
        }
        self.block.excluded.clear();
        clean.then_some(())
    }

    fn note(&mut self, index: usize, verdict: Verdict, range: Range<usize>, repeat: u32) {
        let event = event(&mut self.matcher, index, verdict, range, repeat);
        self.record.events.push(event);
    }

    fn missed<T>(
        &mut self,
        index: usize,
        miss: Miss,
        range: Range<usize>,
        repeat: u32,
    ) -> Option<T> {
        let verdict = match miss {
            Miss::NotFound => Verdict::Missing,
            Miss::Invalid(errors) => Verdict::Invalid(errors),
            Miss::Exceeded(limit) => Verdict::Exceeded(limit),
        };
        self.error(index, verdict, range, repeat);
        None
    }

    #[cold]
    fn error(&mut self, index: usize, verdict: Verdict, range: Range<usize>, repeat: u32) {
        let event = event(&mut self.matcher, index, verdict, range, repeat);
        if self.hinted < HINTED_ERRORS {
            self.hinted += 1;
            let block = self.block.range.clone();
            let hints = hints::for_event(&mut self.matcher, self.input, &event, block);
            self.record.hints.extend(hints);
        }
        self.record.events.push(event);
    }
}

/// An event about the matcher's last search, with the values that its variables have now.
fn event(
    matcher: &mut Matcher<'_>,
    index: usize,
    verdict: Verdict,
    range: Range<usize>,
    repeat: u32,
) -> Event {
    let checks = matcher.checks;
    let substitution = |&part| {
        Some(Substitution {
            source: checks.substituted(part)?.to_vec(),
            value: matcher.value(part)?.to_vec(),
        })
    };
    let parts = checks.parts(checks.directive(index));
    let substitutions = parts.iter().filter_map(substitution).collect();
    let mut captures = Vec::new();
    if matches!(verdict, Verdict::Found | Verdict::Excluded) {
        // If a line defines a variable twice, the later counts. Ties in position are sorted by name.
        let defined = matcher
            .captures()
            .filter_map(|(capture, range)| Some((capture.variable?, range)));
        captures.extend(FxHashMap::from_iter(defined));
        captures.sort_by_key(|(variable, range)| {
            let is_number = matches!(variable, Variable::Number(_));
            (range.start, is_number, checks.name(*variable))
        });
    }
    Event {
        directive: index,
        verdict,
        range,
        repeat,
        substitutions,
        captures,
    }
}
