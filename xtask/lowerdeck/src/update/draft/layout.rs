//! One draft: walks a test from top to bottom, copies the user's lines, leaves out the old checks,
//! and puts new ones in their places.

use lowerdeck_filecheck::directive::{self, Kind};
use rustc_hash::FxHashSet;

use super::Draft;
use super::context::Context;
use super::prefixes;
use super::repairs::{Repair, Repairs};
use super::writer::Written;
use crate::update::error::{Cause, Result};
use crate::update::existing::source::{ANYTHING, Line, NOTHING, Role, UNUSED_HEADING};
use crate::update::existing::{Existing, Owner};
use crate::update::formats::{Placement, Run, Site};
use crate::update::options::note::Origin;
use crate::update::options::{Flags, recorded};

pub(super) fn write(
    old: &Existing<'_>,
    context: &Context<'_>,
    repairs: Repairs,
) -> Result<Written> {
    let runs = match repairs.has(Repair::StrictSharing) || context.format.sorts_prefixes() {
        true => prefixes::shared_first(&context.runs),
        false => context.runs.clone(),
    };
    let sites = match context.at_end {
        true => Vec::new(),
        false => context.format.sites(old, context),
    };
    let prefixes = Vec::from_iter(runs.iter().flat_map(|run| run.prefixes.clone()));
    let skipped = sites.iter().filter(|site| site.is_skipped);
    let mut layout = Layout {
        draft: Draft::new(context, &runs, old, repairs),
        flags: context.flags.clone(),
        disabled: context.flags.disable.then(|| context.flags.clone()),
        has_flag_changes: false,
        converts_listings: !prefixes.iter().any(|prefix| old.has_listing(prefix)),
        skipped: skipped.map(|site| &*site.name).collect(),
        defined: Vec::new(),
        has_variables: false,
        current: None,
        is_pending: false,
        follows_removed: false,
    };
    layout.draft.out.comment(&context.note);
    layout.walk(&sites)?;
    layout.finish(prefixes)
}

struct Layout<'a> {
    draft: Draft<'a>,
    /// The flags in force at the last line that was not disabled.
    flags: Flags,
    /// The flags in force, while `--disable` is among them.
    disabled: Option<Flags>,
    /// A line below the first has `UTC_ARGS:`.
    has_flag_changes: bool,
    /// The file has no listing yet, so new ones replace the hand-written checks of their prefixes.
    converts_listings: bool,
    /// The functions that `--functions` leaves out.
    skipped: FxHashSet<&'a str>,
    /// The names of the functions so far.
    defined: Vec<&'a str>,
    /// The checks of global variables, which come before those of functions, are written.
    has_variables: bool,
    /// The latest function, unless `--function` leaves it out.
    current: Option<&'a Site<'a>>,
    /// Its checks are still to be written.
    is_pending: bool,
    /// The line above was removed.
    follows_removed: bool,
}

impl<'a> Layout<'a> {
    fn walk(&mut self, sites: &'a [Site<'a>]) -> Result<()> {
        let lines = &self.draft.old.source.lines;
        let trailer = self.start_of_trailer();
        let mut sites = sites.iter().peekable();
        for (index, line) in lines.iter().enumerate() {
            if matches!(line.role, Role::Note) {
                continue;
            }
            self.follow_flags(line)
                .map_err(|cause| cause.at(index + 1))?;
            self.write_pending(index)?;
            while let Some(site) = sites.next_if(|site| site.lines.start <= index) {
                self.enter(site)?;
                self.write_pending(index)?;
            }
            if (self.disabled.is_some() && index < trailer) || self.is_inactive(index) {
                self.draft.out.line(&[line.text]);
            } else {
                self.copy_or_remove(index, line);
            }
        }
        self.write_pending(lines.len())
    }

    fn follow_flags(&mut self, line: &Line<'_>) -> Result<(), Cause> {
        if let Some(change) = recorded::flags_in(line.text) {
            let disabled = self.disabled.take();
            let flags = disabled.as_ref().unwrap_or(&self.flags).then(change)?;
            self.has_flag_changes = true;
            match flags.disable {
                true => self.disabled = Some(flags),
                false => self.flags = flags,
            }
        }
        Ok(())
    }

    /// Where the generated lines start that an earlier update added at the end. They are replaced
    /// even if the file ends disabled.
    fn start_of_trailer(&self) -> usize {
        let (old, at_end) = (self.draft.old, self.draft.context.at_end);
        let is_appended = |index: usize| match (old.owners[index], old.source.lines[index].role) {
            (Owner::Globals | Owner::Listing(_), _) | (_, Role::Note) => true,
            (_, Role::Spacer) => at_end,
            _ => at_end && old.is_generated(index),
        };
        let last_own = (0..old.owners.len()).rposition(|index| !is_appended(index));
        last_own.map_or(0, |index| index + 1)
    }

    /// Starts on a function of the test.
    fn enter(&mut self, site: &'a Site<'a>) -> Result<()> {
        if self.disabled.is_some() {
            return Ok(());
        }
        self.is_pending = self.selects(&site.name);
        if site.is_below_its_checks() && self.is_pending {
            // Remove the old block's spacer, but put one between functions that share a line.
            self.draft.out.remove_spacers();
            if self.current.is_some_and(|last| last.lines == site.lines) {
                self.draft.out.spacer();
            }
        }
        if !self.has_variables && (self.is_pending || !site.is_below_its_checks()) {
            self.has_variables = true;
            self.write_globals(Placement::BeforeFunctions)?;
        }
        self.defined.push(&site.name);
        self.current = self.is_pending.then_some(site);
        let old = self.draft.old;
        if !self.is_pending && old.blocks_of(&site.name).any(|it| it.is_generated) {
            // Its block stays, but later blocks must know which globals it captures.
            let start = self.draft.out.text().len();
            self.draft.function(Some(site), &self.flags)?;
            self.draft.out.truncate(start);
        }
        Ok(())
    }

    fn selects(&self, function: &str) -> bool {
        self.flags.selects(function) && !self.skipped.contains(function)
    }

    /// Writes the current function's checks, if they belong above line `index`.
    fn write_pending(&mut self, index: usize) -> Result<()> {
        let Some(site) = self.current.filter(|_| self.is_pending) else {
            return Ok(());
        };
        let is_old_check =
            || self.is_replaceable(index) || self.draft.old.owners[index] == Owner::Globals;
        let is_enabled = self.disabled.is_none();
        if index >= site.opening.end
            || (index >= site.opening.start && is_enabled && is_old_check())
        {
            self.is_pending = false;
            if is_enabled {
                self.draft.function(Some(site), &self.flags)?;
            }
        }
        Ok(())
    }

    fn copy_or_remove(&mut self, index: usize, line: &Line<'a>) {
        let is_in_opening =
            self.is_pending && self.current.is_some_and(|it| it.opening.contains(&index));
        self.follows_removed = match is_in_opening {
            true => line.text.is_empty(),
            false => self.is_old_listing(index) || self.removes(index, line),
        };
        if self.follows_removed {
            return;
        }
        let is_skipped = self.flags.is_selective()
            && (self.is_replaceable(index) || matches!(line.role, Role::Spacer));
        let Context { format, at_end, .. } = self.draft.context;
        match format.indentation(line, &self.flags) {
            _ if is_skipped => self.draft.out.keep(line.text),
            Some(new) if !at_end && !is_in_opening => {
                self.draft.out.line(&[new, line.text.trim_start()])
            }
            _ => self.draft.out.line(&[line.text]),
        }
    }

    fn is_inactive(&self, index: usize) -> bool {
        let inactive = &self.draft.context.collected.inactive_prefixes;
        let block = self.draft.old.block_at(index);
        block.is_some_and(|block| inactive.iter().any(|prefix| prefix == block.prefix))
    }

    fn is_old_listing(&self, index: usize) -> bool {
        let (old, context) = (self.draft.old, self.draft.context);
        match (old.owners[index], old.check(index)) {
            (Owner::Listing(prefix), _) => context.generates(prefix),
            (_, Some(check)) if self.converts_listings => {
                context.generates(check.prefix) && !self.has_blocks(check.prefix)
            }
            _ => false,
        }
    }

    /// Whether `prefix` is checked function by function.
    fn has_blocks(&self, prefix: &str) -> bool {
        self.draft.function_runs().any(|run| run.has(prefix))
    }

    /// Whether line `index` is a check that new blocks may replace.
    fn is_replaceable(&self, index: usize) -> bool {
        let removes_leftovers = self.draft.repairs.has(Repair::RemoveLeftovers);
        let check = self.draft.old.check(index);
        check.is_some_and(|it| (!it.is_foreign || removes_leftovers) && self.has_blocks(it.prefix))
    }

    fn removes(&self, index: usize, line: &Line<'a>) -> bool {
        let (context, old) = (self.draft.context, self.draft.old);
        let is_inside = context.at_end || self.current.is_some_and(|it| it.lines.contains(&index));
        let goes_outside = || context.format.removes_outside(line, self.follows_removed);
        match line.role {
            Role::Spacer => is_inside,
            Role::Separator => is_inside || goes_outside(),
            _ if !self.is_replaceable(index) => false,
            _ if is_inside || old.owners[index] == Owner::Globals => true,
            _ if self.flags.is_selective() => old
                .block_at(index)
                .is_some_and(|block| self.selects(&block.function)),
            _ => {
                let is_converted = old.source.origin == Origin::Unstated;
                goes_outside() || (is_converted && self.draft.repairs.has(Repair::RemoveLeftovers))
            }
        }
    }

    fn write_globals(&mut self, placement: Placement) -> Result<()> {
        let format = self.draft.context.format;
        format.write_globals(placement, &self.flags, &mut self.draft)
    }

    /// Writes all that belongs at the end of the file.
    fn finish(mut self, prefixes: Vec<&'a str>) -> Result<Written> {
        if !self.has_variables {
            self.write_globals(Placement::BeforeFunctions)?;
        }
        if self.draft.context.at_end {
            // LLVM's script ignores `-p` for these blocks.
            let flags = Flags {
                preserve_names: false,
                ..self.flags.clone()
            };
            self.draft.all_functions(&flags)?;
        }
        self.write_globals(Placement::AfterFunctions)?;
        self.draft.function(None, &self.flags)?;

        self.require_checks(&prefixes)?;
        if !self.flags.no_generate_body_for_unused_prefixes {
            self.write_unused(prefixes);
        }
        let unchecked = self.unchecked_functions();
        Ok(self.draft.out.finish(unchecked))
    }

    /// Refuses to make a test that passes whatever its tools print.
    fn require_checks(&self, prefixes: &[&str]) -> Result<(), Cause> {
        match &self.draft.context.flags.function {
            Some(name) if !self.defined.contains(&&**name) && !self.draft.has_checked(name) => {
                Err(Cause::NoSuchFunction(name.clone()))
            }
            _ if self.draft.checked.is_empty()
                && directive::count(self.draft.out.text(), prefixes) == 0 =>
            {
                Err(Cause::NothingChecked)
            }
            _ => Ok(()),
        }
    }

    /// FileCheck refuses a prefix that has no check, so each gets one that always passes.
    fn write_unused(&mut self, mut prefixes: Vec<&'a str>) {
        let (context, old) = (self.draft.context, self.draft.old);
        prefixes.retain(|prefix| !self.draft.used.contains(prefix));
        if !context.format.lists_unused_prefixes() {
            let is_strict = |run: &Run<'_>| !run.output.options.allow_unused_prefixes;
            prefixes.retain(|it| context.runs.iter().any(|run| run.has(it) && is_strict(run)));
        }
        let inactive = context.collected.inactive_prefixes.iter().map(|it| &**it);
        prefixes.extend(inactive.filter(|prefix| old.mentions(prefix, true)));
        prefixes.sort_unstable();
        prefixes.dedup();
        let out = &mut self.draft.out;
        if !prefixes.is_empty() {
            out.heading(UNUSED_HEADING);
        }
        for prefix in prefixes {
            match context.is_ours {
                true => out.check(prefix, Kind::Not, 1, NOTHING),
                false => out.check(prefix, Kind::Plain, 1, ANYTHING),
            }
        }
    }

    /// The functions that got no block, each with whether the test defines it. There are none to
    /// report if the user has chosen which functions go unchecked.
    fn unchecked_functions(&self) -> Vec<(String, bool)> {
        if self.flags.is_selective() || self.has_flag_changes {
            return Vec::new();
        }
        let mut seen = FxHashSet::default();
        let defined = self.defined.iter().map(|&name| (name, true));
        defined
            .chain(self.draft.printed().map(|key| (key, false)))
            .filter(|&(name, _)| !self.draft.has_checked(name) && seen.insert(name))
            .map(|(name, is_defined)| (name.to_owned(), is_defined))
            .collect()
    }
}
