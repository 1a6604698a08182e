//! What is decided once for a file, and holds for all its drafts: its format, its flags, and which
//! RUN lines get generated checks.

use std::rc::Rc;

use crate::update::collect::{Collected, Output};
use crate::update::error::{Cause, Result};
use crate::update::existing::Existing;
use crate::update::formats::lines::Lines;
use crate::update::formats::llvm_ir::LlvmIr;
use crate::update::formats::{self, Format, Module, Run};
use crate::update::options::note::{self, OURS, Origin};
use crate::update::options::{CheckGlobals, Flags};

#[derive(Clone)]
pub(crate) struct Context<'a> {
    pub collected: &'a Collected,
    /// The prefixes of all the test's FileCheck commands, hand-written ones too.
    pub all_prefixes: Vec<&'a str>,
    pub runs: Vec<Run<'a>>,
    pub format: &'static dyn Format,
    /// As they stand at the top of the file.
    pub flags: Flags,
    /// The `--function` that the note records.
    recorded_function: Option<String>,
    /// Functions are checked at the end of the file, and not where they are defined.
    pub at_end: bool,
    /// LLVM's script could not refresh these checks, so they carry our name.
    pub is_ours: bool,
}

impl<'a> Context<'a> {
    /// Returns `None` if all checks are hand-written and stay so. With `converts`, they do not.
    pub(super) fn new(
        old: &Existing<'_>,
        collected: &'a Collected,
        mut flags: Flags,
        converts: bool,
    ) -> Result<Option<Self>> {
        let source = &old.source;
        let format = formats::of_origin(source.origin).unwrap_or(&LlvmIr);
        let runs = adopt(&collected.outputs, format, old, &flags, converts)?;
        let has_functions = runs.iter().any(|run| !run.is_listing);
        if runs.is_empty() {
            return Ok(None);
        } else if !has_functions && flags.function.is_some() {
            return Err(Cause::NoFunctions.into());
        }
        if source.origin == Origin::Unstated && runs.iter().any(is_final_dxil) {
            flags.check_globals.get_or_insert(CheckGlobals::All);
        }
        let is_another_language = source.marker != ";" && format.sites(source).is_empty();
        Ok(Some(Self {
            collected,
            all_prefixes: collected
                .outputs
                .iter()
                .flat_map(Output::prefixes)
                .collect(),
            format: if has_functions { format } else { &Lines },
            recorded_function: recorded_function(old, &flags)?,
            at_end: has_functions && (flags.include_generated_funcs || is_another_language),
            is_ours: source.origin == Origin::Ours
                || is_another_language
                || runs.iter().any(|run| run.is_listing),
            runs,
            flags,
        }))
    }

    /// The file's first line, without a comment marker.
    pub(super) fn note(&self, script: &'static str) -> String {
        let function = self.recorded_function.clone();
        let flags = Flags {
            function,
            ..self.flags.clone()
        };
        note::write(if self.is_ours { OURS } else { script }, &flags)
    }

    /// Whether `output` is read under a prefix whose checks are generated.
    pub(super) fn generates_for(&self, output: &Output) -> bool {
        output
            .prefixes()
            .iter()
            .any(|prefix| self.generates(prefix))
    }

    pub(super) fn generates(&self, prefix: &str) -> bool {
        self.runs.iter().any(|run| run.has(prefix))
    }

    /// Refuses checks that would say nothing about what the tools do.
    pub(super) fn require_substance(&self) -> Result<()> {
        for run in self.runs.iter().filter(|run| run.is_listing) {
            if let Some(message) = run.output.usage_error() {
                return Err(Cause::Usage(message.to_owned()).at(run.output.line));
            }
        }
        let functions = self
            .runs
            .iter()
            .flat_map(|run| run.module.functions.values());
        let mut lines = functions.flat_map(|function| &function.body);
        if !self.flags.filters.is_empty() && lines.all(|line| line.is_empty()) {
            return Err(Cause::AllFiltered.into());
        }
        Ok(())
    }
}

/// The outputs whose checks are generated. Those that LLVM's script would take always are. Any
/// other is if it has a prefix of its own and nobody wrote checks for that by hand, so error tests
/// and other hand-written parts of a generated file stay. With `converts`, a file in which that
/// leaves nothing is taken whole.
fn adopt<'a>(
    outputs: &'a [Output],
    format: &'static dyn Format,
    old: &Existing<'_>,
    flags: &Flags,
    converts: bool,
) -> Result<Vec<Run<'a>>> {
    let mut runs = Vec::from_iter(outputs.iter().map(|output| {
        let module = format.split(output, flags);
        let is_listing = module.is_none();
        let module: Option<Module<'_>> = module.or_else(|| Lines.split(output, flags));
        Run {
            output,
            prefixes: output.prefixes(),
            format: if is_listing { &Lines } else { format },
            module: Rc::new(module.unwrap_or_default()),
            is_listing,
        }
    }));
    let is_claimed = |run: &Run<'_>| run.format.claims(run.output, flags);
    let claimed = runs.iter().filter(|run| is_claimed(run));
    let taken = Vec::from_iter(claimed.flat_map(|run| run.prefixes.clone()));
    // The answer must not change when the file gets its note, or the next update would differ.
    let is_free = |run: &Run<'_>, prefix: &str| {
        let has_block = || {
            old.blocks
                .iter()
                .any(|it| it.prefix == prefix && it.has_generated_form)
        };
        old.has_listing(prefix)
            || (!run.is_listing && (has_block() || old.has_globals(prefix)))
            || !old.mentions(prefix, false)
    };
    let is_adopted = |run: &Run<'_>| {
        let mut own = run
            .prefixes
            .iter()
            .filter(|it| !taken.contains(it))
            .peekable();
        is_claimed(run) || (own.peek().is_some() && own.all(|prefix| is_free(run, prefix)))
    };
    if !converts || runs.iter().any(is_adopted) {
        runs.retain(is_adopted);
    }
    runs.iter()
        .try_for_each(|run| run.output.text().map(drop))?;
    Ok(runs)
}

/// Its thread counts, flags and bindings are in metadata that no function refers to.
fn is_final_dxil(run: &Run<'_>) -> bool {
    !run.is_listing
        && run
            .output
            .text()
            .is_ok_and(|text| text.contains("\n!dx.entryPoints = "))
}

/// A `--function` in the note would stop the file's other functions from ever being updated, so
/// it is recorded only if they have no generated checks.
fn recorded_function(old: &Existing<'_>, flags: &Flags) -> Result<Option<String>> {
    let first_line = old.source.lines.first().map_or("", |line| line.text);
    let is_noted = Flags::default().for_file(first_line)?.function.is_some();
    let mut generated = old
        .blocks
        .iter()
        .filter(|block| old.is_generated_block(block));
    let is_alone = generated.all(|block| flags.selects(&block.function));
    Ok(flags.function.clone().filter(|_| is_noted || is_alone))
}
