//! A draft while it is being written: which prefixes check which functions, and what one block
//! passes on to the next.

use indexmap::IndexSet;
use lowerdeck_filecheck::directive::Kind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Context;
use super::prefixes::{self, first_to_differ};
use super::repairs::{Repair, Repairs};
use super::writer::Writer;
use crate::update::captures::{Name, Names};
use crate::update::error::Result;
use crate::update::existing::Existing;
use crate::update::formats::lines::WHOLE_OUTPUT;
use crate::update::formats::{NewBlock, Run, Site};
use crate::update::options::Flags;

pub(crate) struct Draft<'a> {
    pub context: &'a Context<'a>,
    /// Those of `context`, perhaps with their prefixes in another order.
    pub runs: &'a [Run<'a>],
    pub old: &'a Existing<'a>,
    pub repairs: Repairs,
    pub out: Writer<'a>,
    pub names: Names,
    /// The variable in which a prefix's checks have captured a global: `DBG4` for `!4`.
    pub captured: FxHashMap<(&'a str, Name), Name>,
    /// The opcodes of `<MCInst #N`, which are numbered across all prefixes.
    pub opcodes: IndexSet<Name>,
    /// The keys of the functions that have a block.
    pub(super) checked: FxHashSet<&'a str>,
    /// The prefixes that have a block.
    pub(super) used: FxHashSet<&'a str>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(
        context: &'a Context<'a>,
        runs: &'a [Run<'a>],
        old: &'a Existing<'a>,
        repairs: Repairs,
    ) -> Self {
        let guarded = match repairs.has(Repair::SeparateNames) {
            true => &context.all_prefixes[..],
            false => &[],
        };
        Self {
            context,
            runs,
            old,
            repairs,
            out: Writer::new(old.source.marker, guarded),
            names: Names::avoiding(guarded),
            captured: FxHashMap::default(),
            opcodes: IndexSet::default(),
            checked: FxHashSet::default(),
            used: FxHashSet::default(),
        }
    }

    /// The old checks, unless their names are to be ignored.
    pub(crate) fn old_names(&self) -> Option<&'a Existing<'a>> {
        (!self.context.flags.reset_variable_names).then_some(self.old)
    }

    /// The runs that are checked function by function.
    pub(crate) fn function_runs(&self) -> impl Iterator<Item = &'a Run<'a>> + use<'a> {
        self.runs.iter().filter(|run| !run.is_listing())
    }

    /// Those of `prefixes` whose captures a check of the last one may use.
    pub(crate) fn visible_prefixes(&self, prefixes: &[&'a str]) -> Vec<&'a str> {
        let (own, mut visible) = (prefixes[prefixes.len() - 1], prefixes.to_vec());
        if self.repairs.has(Repair::StrictSharing) {
            visible
                .retain(|prefix| first_to_differ(self.runs, own, |run| run.has(prefix)).is_none());
        }
        visible
    }

    /// The variable in which the last of `prefixes` to do so has captured `global`.
    pub(crate) fn capture_of(&self, global: Name, prefixes: &[&'a str]) -> Option<Name> {
        let mut prefixes = prefixes.iter().rev();
        prefixes.find_map(|&prefix| self.captured.get(&(prefix, global)).copied())
    }

    /// `regex` if labels need an anchor, or else nothing.
    pub(crate) fn anchor<'r>(&self, regex: &'r str) -> &'r str {
        match self.repairs.has(Repair::AnchorLabels) {
            true => regex,
            false => "",
        }
    }

    /// Writes a line of a body as the formats do that check empty lines and capture nothing.
    pub(crate) fn write_line(&mut self, prefix: &str, pattern: &str) {
        let has_gaps = self.context.flags.filters.leave_gaps();
        match pattern {
            "" if has_gaps && self.repairs.has(Repair::NarrowPatterns) => {}
            "" => self.out.check(prefix, Kind::Empty, 0, ""),
            _ if has_gaps => self.out.check(prefix, Kind::Plain, 2, pattern),
            _ => self.out.check(prefix, Kind::Next, 2, pattern),
        }
    }

    pub(super) fn has_checked(&self, name: &str) -> bool {
        let key = self.context.flags.function_key(name.into());
        self.checked.contains(&*key)
    }

    /// The key of every function that some run prints, perhaps more than once.
    pub(super) fn printed(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.function_runs().flat_map(Run::keys)
    }

    /// Writes the blocks of a function, unless that is done already. Without a `site`, it writes
    /// those of the listings.
    pub(super) fn function(&mut self, site: Option<&'a Site<'a>>, flags: &Flags) -> Result<()> {
        let name = site.map_or(WHOLE_OUTPUT, |site| &site.name);
        if self.has_checked(name) {
            return Ok(());
        }
        let key = self.context.flags.function_key(name.into());
        let mut chosen = self.prefixes_for(&key, flags)?;
        chosen.sort_by_key(|(_, run)| run.format.name());
        let mut previous = None;
        for (prefix, run) in chosen {
            let is_first = previous.replace(run.format.name()) != Some(run.format.name());
            self.block(&key, run.prefixes_through(prefix), site, is_first, flags);
        }
        Ok(())
    }

    fn prefixes_for(&self, key: &str, flags: &Flags) -> Result<Vec<(&'a str, &'a Run<'a>)>> {
        let subject = match key {
            WHOLE_OUTPUT => "the output",
            _ => &format!("the function @{key}"),
        };
        let prints = |run: &Run<'_>| run.function(key).is_some();
        prefixes::choose(self.runs, subject, prints, |one, other| {
            one.agrees_on(key, other, flags)
        })
    }

    /// Writes the block of the last of `prefixes`.
    fn block(
        &mut self,
        key: &str,
        prefixes: &[&'a str],
        site: Option<&'a Site<'a>>,
        is_first: bool,
        flags: &Flags,
    ) {
        let prefix = prefixes[prefixes.len() - 1];
        // The runs agree up to the names of arguments, and the last one supplies those.
        let run = self.runs.iter().rfind(|run| run.has(prefix));
        let printing = run.and_then(|run| Some((run, run.module.functions.get_key_value(key)?)));
        if let Some((run, (key, function))) = printing {
            let block = NewBlock {
                key,
                prefix,
                prefixes,
                run,
                function,
                site,
                is_first,
                flags,
            };
            let start = self.out.text().len();
            run.format.write_block(&block, self);
            self.out.end_block();
            if self.out.text().len() > start {
                self.checked.insert(key);
                self.used.insert(prefix);
            }
        }
    }

    /// Writes a block for every function of every output, prefix by prefix.
    pub(super) fn all_functions(&mut self, flags: &Flags) -> Result<()> {
        let (runs, old) = (self.runs, self.old);
        let mut written = FxHashSet::default();
        for (prefix, run) in self.prefixes_at_end(flags)? {
            let first = runs.iter().find(|run| run.has(prefix)).unwrap_or(run);
            for key in first.keys() {
                if written.contains(&(prefix, key)) {
                    continue;
                }
                if !written.is_empty() {
                    self.out.spacer();
                }
                if first_to_differ(runs, prefix, |other| first.agrees_on(key, other, flags))
                    .is_some()
                {
                    continue;
                }
                written.insert((prefix, key));
                let start = self.out.text().len();
                self.block(key, &[prefix], None, true, flags);
                // Under `--function`, another function keeps its old block. The new one was needed
                // all the same, so that later blocks know which globals it captures.
                let kept = old.blocks_of(key).find(|block| block.prefix == prefix);
                if let Some(kept) = kept.filter(|_| !flags.selects(key)) {
                    // Unless the format ends a block with a spacer, the old one just parted two.
                    let marker = old.source.marker;
                    let has_spacer = self.out.text().lines().next_back() == Some(marker);
                    self.out.truncate(start);
                    let lines = old
                        .lines_of(kept)
                        .filter(|it| has_spacer || it.trim() != marker);
                    lines.for_each(|line| self.out.keep(line));
                }
            }
        }
        Ok(())
    }

    /// LLVM's script tries every prefix of every run, so a function that two prefixes of one run
    /// agree on gets two labels. The repair takes one prefix for a run's whole output.
    fn prefixes_at_end(&self, flags: &Flags) -> Result<Vec<(&'a str, &'a Run<'a>)>> {
        if self.repairs.has(Repair::StrictSharing) {
            let agree = |one: &Run<'a>, other: &Run<'a>| {
                one.keys().eq(other.keys())
                    && one.keys().all(|key| one.agrees_on(key, other, flags))
            };
            return prefixes::choose(self.runs, "the output", |run| !run.is_listing(), agree);
        }
        for key in self.printed() {
            self.prefixes_for(key, flags)?;
        }
        let prefixes = |run: &'a Run<'a>| run.prefixes.iter().map(move |&prefix| (prefix, run));
        Ok(self.function_runs().flat_map(prefixes).collect())
    }
}
