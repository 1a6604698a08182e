//! What new text leaves unchecked that the old text checked. It is found by comparing the two, so
//! it holds for every format, however that lays out its checks.

use lowerdeck_filecheck::directive::Kind;
use rustc_hash::FxHashSet;

use super::context::Context;
use super::writer::Written;
use crate::update::counter::Counter;
use crate::update::error::{Severity, Warning};
use crate::update::existing::check::{ATTRIBUTES_COMMENT, Check};
use crate::update::existing::source::Line;
use crate::update::existing::{Block, Existing};
use crate::update::formats::{Run, Site};

pub(super) fn warnings(
    old: &Existing<'_>,
    written: &Written,
    context: &Context<'_>,
) -> Vec<Warning> {
    let has_checks = |line: &Line<'_>| line.check().is_some_and(|it| context.generates(it.prefix));
    // A new test has nothing to lose.
    let is_new = !old.source.lines.iter().any(has_checks);
    let new = &Existing::read(if is_new { "" } else { &written.text });
    let sites = context.format.sites(old, context);
    let comparison = Comparison {
        old,
        new,
        sites,
        context,
    };
    let mut warnings = comparison.lost_checks();
    let lost = comparison.lost_functions();
    for (name, is_defined) in &written.unchecked {
        let message = match is_defined {
            _ if lost.iter().any(|(lost, _)| lost == name) => continue,
            true => format!("@{name} is not in the output, so it has no checks"),
            false => {
                format!("@{name} is new in the output; `--include-generated-funcs` would check it")
            }
        };
        warnings.push(Severity::Remark.at(None, message));
    }
    for (name, line) in lost {
        let message = format!("@{name} is not in the output of this RUN line, so its checks go");
        warnings.push(Severity::Loss.at(line, message));
    }
    warnings
}

struct Comparison<'a> {
    old: &'a Existing<'a>,
    new: &'a Existing<'a>,
    /// In the old text.
    sites: Vec<Site<'a>>,
    context: &'a Context<'a>,
}

impl Comparison<'_> {
    /// The function that an old line stands in, or else the one that its block's label names. The
    /// two differ where the user has renamed or copied a function.
    fn function_at(&self, index: usize) -> Option<&str> {
        let above = self.sites.partition_point(|site| site.lines.end <= index);
        let site = self.sites.get(above);
        let is_right_above = |site: &Site<'_>| {
            site.is_below_its_checks()
                && self.old.source.find(index, Line::is_code) >= site.lines.start
        };
        let site = site.filter(|site| site.lines.contains(&index) || is_right_above(site));
        site.map(|site| &*site.name)
            .or_else(|| Some(&self.old.block_at(index)?.function))
    }

    /// Each function that loses its generated checks under some RUN line, with that line.
    fn lost_functions(&self) -> Vec<(&str, usize)> {
        let mut lost = Vec::new();
        for block in self.old.blocks.iter().filter(|it| it.is_generated) {
            let name = self.function_at(block.label).unwrap_or(&block.function);
            let checks =
                |run: &Run<'_>, name| self.new.blocks_of(name).any(|it| run.has(it.prefix));
            let runs = self.context.runs.iter().filter(|run| !run.is_listing());
            let mut runs = runs.filter(|run| run.has(block.prefix));
            let run = runs.find(|run| !checks(run, name) && !checks(run, &block.function));
            lost.extend(run.map(|run| (name, run.output.line)));
        }
        lost.dedup();
        lost
    }

    /// Names each hand-written check that is gone.
    fn lost_checks(&self) -> Vec<Warning> {
        let (old, new) = (self.old, self.new);
        let is_users = |&(index, check): &(usize, &Check<'_>)| {
            self.context.generates(check.prefix) && !old.is_generated(index)
        };
        let checks = (0..old.owners.len()).filter_map(|index| Some((index, old.check(index)?)));
        let mut lost = Vec::from_iter(checks.filter(is_users));
        if lost.is_empty() {
            return Vec::new();
        }
        let text = |index: usize| old.source.lines[index].text.trim_start();
        let (mut remaining, mut seen) = (Counter::default(), Counter::default());
        for line in &new.source.lines {
            remaining.add(line.text.trim_start());
        }
        // Of several equal checks, the last ones count as lost.
        lost.retain(|&(index, _)| seen.add(text(index)) >= remaining.get(&text(index)));

        let new_checks = new.source.lines.iter().filter_map(|line| line.check());
        let new_patterns = FxHashSet::from_iter(new_checks.map(|check| check.pattern));
        let warning = |(index, check): (usize, &Check<'_>)| {
            let is_covered = !check.is_hand_written()
                && (new_patterns.contains(check.pattern)
                    || self.is_replaced_by_block(index, check));
            let message = format!("this hand-written check goes: {}", text(index));
            match is_covered {
                true => Severity::Conversion.at(index + 1, message),
                false => Severity::Loss.at(index + 1, message),
            }
        };
        lost.into_iter().map(warning).collect()
    }

    /// Whether the check is about a function that gets its first generated block. A check that
    /// someone added beside an existing block says something that the block does not.
    fn is_replaced_by_block(&self, index: usize, check: &Check<'_>) -> bool {
        let is_in_body =
            self.context.flags.filters.is_empty() && !is_outside_functions(check.pattern);
        let gets_first_block = |name| {
            let is_generated = |it: &Block<'_>| it.prefix == check.prefix && it.is_generated;
            self.new.blocks_of(name).next().is_some() && !self.old.blocks_of(name).any(is_generated)
        };
        (check.kind == Kind::Label || is_in_body)
            && self.function_at(index).is_some_and(gets_first_block)
    }
}

/// Whether the pattern is for a global or a comment.
fn is_outside_functions(pattern: &str) -> bool {
    let starts = ["@", "!", ";", "declare", "attributes", "target"];
    starts.iter().any(|start| pattern.starts_with(start))
        || pattern.starts_with(ATTRIBUTES_COMMENT)
        || pattern.contains("= !")
}
