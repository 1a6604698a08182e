//! Checks for LLVM IR, in the format of `update_test_checks.py`: which prefixes check which
//! functions, and what one block tells the next.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::prefixes::{Run, choose_prefixes, dissenter};
use super::repairs::{Repair, Repairs};
use super::writer::Writer;
use crate::update::captures::Names;
use crate::update::error::Error;
use crate::update::existing::OldChecks;
use crate::update::formats::llvm_ir::captures::{Captured, Style};
use crate::update::formats::llvm_ir::compare::alike;
use crate::update::formats::llvm_ir::module::{self, Function, Module};
use crate::update::formats::llvm_ir::scan::Context;
use crate::update::options::Flags;
use crate::update::text::Whereabouts;

pub(crate) use crate::update::formats::llvm_ir::globals::Placement;

/// Writes the IR checks of one file, from top to bottom.
pub(crate) struct Generator<'a> {
    /// Those that print IR.
    pub runs: &'a [Run<'a>],
    /// As they stand at the top of the file. Methods take the flags in force at their place.
    pub file_flags: &'a Flags,
    pub repairs: Repairs,
    pub old: &'a OldChecks<'a, 'a>,
    pub whereabouts: &'a Whereabouts,
    pub names: Names,
    pub captured: Captured<'a>,
    /// The keys of the functions that have a block.
    pub checked: FxHashSet<&'a str>,
    /// The prefixes that have a block.
    pub used: FxHashSet<&'a str>,
}

impl<'a> Generator<'a> {
    pub(crate) fn new(
        runs: &'a [Run<'a>],
        file_flags: &'a Flags,
        repairs: Repairs,
        old: &'a OldChecks<'a, 'a>,
        whereabouts: &'a Whereabouts,
        names: Names,
    ) -> Self {
        let (captured, checked, used) = Default::default();
        Self {
            runs,
            file_flags,
            repairs,
            old,
            whereabouts,
            names,
            captured,
            checked,
            used,
        }
    }

    pub(crate) fn has_checked(&self, name: &str) -> bool {
        self.checked
            .contains(&*module::key(Cow::Borrowed(name), self.file_flags))
    }

    /// Whether `run` prints IR, but not the function with this name.
    pub(crate) fn is_missing(&self, name: &str, run: &Run<'_>) -> bool {
        let key = module::key(Cow::Borrowed(name), self.file_flags);
        run.module.is_some() && printing(run, &key).is_none()
    }

    pub(crate) fn has_used(&self, prefix: &str) -> bool {
        self.used.contains(prefix)
    }

    /// The key of every function that some run prints, perhaps more than once.
    pub(crate) fn printed(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.runs
            .iter()
            .flat_map(functions)
            .map(|function| &*function.key)
    }

    /// Writes the blocks of the function with this name, unless that is done already.
    pub(crate) fn function(
        &mut self,
        name: &str,
        flags: &Flags,
        out: &mut Writer<'_>,
    ) -> Result<(), Error> {
        let key = module::key(Cow::Borrowed(name), self.file_flags);
        if self.checked.contains(&*key) {
            return Ok(());
        }
        for (prefix, run) in self.prefixes_for(&key, flags)? {
            self.write_function(&key, prefix, run.prefixes_through(prefix), flags, out)?;
        }
        Ok(())
    }

    fn prefixes_for(&self, key: &str, flags: &Flags) -> Result<Vec<(&'a str, &'a Run<'a>)>, Error> {
        choose_prefixes(
            self.runs,
            || format!("the function @{key}"),
            |run| printing(run, key).is_some(),
            |one, other| agree_on(key, one, other, flags),
        )
    }

    /// Writes a block for every function of every output, prefix by prefix.
    pub(crate) fn all_functions(
        &mut self,
        flags: &Flags,
        out: &mut Writer<'_>,
    ) -> Result<(), Error> {
        let runs = self.runs;
        let mut written = FxHashSet::default();
        for (prefix, run) in self.prefixes_at_end(flags)? {
            let first = runs.iter().find(|run| run.has(prefix)).unwrap_or(run);
            for key in functions(first).map(|function| &*function.key) {
                if written.contains(&(prefix, key)) {
                    continue;
                }
                if !written.is_empty() {
                    out.spacer();
                }
                let agree = |one: &Run<'_>, other: &Run<'_>| agree_on(key, one, other, flags);
                if dissenter(runs, first, prefix, agree).is_none() {
                    written.insert((prefix, key));
                    self.write_or_keep(key, prefix, flags, out)?;
                }
            }
        }
        Ok(())
    }

    /// LLVM's script tries every prefix of every run, so a function that two prefixes of one run
    /// agree on gets two labels. The repair takes one prefix for a run's whole output.
    fn prefixes_at_end(&self, flags: &Flags) -> Result<Vec<(&'a str, &'a Run<'a>)>, Error> {
        if self.repairs.has(Repair::ShareWithCare) {
            let keys = |run: &Run<'a>| functions(run).map(|function| &*function.key);
            let agree = |one: &Run<'a>, other: &Run<'a>| {
                keys(one).eq(keys(other)) && keys(one).all(|key| agree_on(key, one, other, flags))
            };
            return choose_prefixes(self.runs, || "the output".to_owned(), |_| true, agree);
        }
        for key in self.printed() {
            self.prefixes_for(key, flags)?;
        }
        let prefixes = |run: &'a Run<'a>| run.prefixes.iter().map(move |&prefix| (prefix, run));
        Ok(self.runs.iter().flat_map(prefixes).collect())
    }

    /// Under `--function`, another function's old block is copied. It is generated all the same,
    /// so that later blocks know which globals it captures.
    fn write_or_keep(
        &mut self,
        key: &str,
        prefix: &'a str,
        flags: &Flags,
        out: &mut Writer<'_>,
    ) -> Result<(), Error> {
        let old = self.old;
        match old
            .blocks_of(key)
            .find(|block| block.prefix == prefix && !flags.selects(key))
        {
            Some(block) => {
                self.write_function(key, prefix, &[prefix], flags, &mut out.aside())?;
                old.lines_of(block).for_each(|line| out.keep(line.text));
                Ok(())
            }
            None => self.write_function(key, prefix, &[prefix], flags, out),
        }
    }

    /// How to capture for `prefix`, which comes last in `through`.
    pub(crate) fn style(
        &self,
        context: Option<Context>,
        module: &'a Module<'a>,
        through: &[&'a str],
    ) -> Style<'a> {
        let mut visible = through.to_vec();
        if let (true, Some(prefix)) = (self.repairs.has(Repair::ShareWithCare), through.last()) {
            visible.retain(|it| self.runs.iter().all(|run| run.has(it) || !run.has(prefix)));
        }
        let narrow = self.repairs.has(Repair::NarrowPatterns);
        Style {
            context,
            local_regex: if narrow { "[-a-zA-Z$._0-9]+" } else { ".*" },
            clash_prefix: self
                .file_flags
                .prefix_filecheck_ir_name
                .as_deref()
                .unwrap_or_default(),
            tbaa_words: &module.tbaa_words,
            visible,
            old: (!self.file_flags.reset_variable_names).then_some(self.old),
        }
    }
}

fn functions<'a>(run: &Run<'a>) -> impl Iterator<Item = &'a Function<'a>> + use<'a> {
    run.module.into_iter().flat_map(|module| &module.functions)
}

fn printing<'a>(run: &Run<'a>, key: &str) -> Option<&'a Function<'a>> {
    run.module?.function(key)
}

/// Whether both runs print the function, and alike.
fn agree_on(key: &str, one: &Run<'_>, other: &Run<'_>, flags: &Flags) -> bool {
    let both = printing(one, key).zip(printing(other, key));
    both.is_some_and(|(one, other)| alike(one, other, flags))
}
