//! What is decided once for a file, and holds for all its drafts: its format, its flags, and which
//! RUN lines get generated checks.

use std::iter::{chain, repeat, zip};
use std::sync::Arc;

use crate::update::collect::{Collected, Output};
use crate::update::error::{Cause, Result};
use crate::update::existing::{Block, Existing};
use crate::update::formats::lines::Lines;
use crate::update::formats::{FORMATS, Format, Run};
use crate::update::options::note::{self, Origin};
use crate::update::options::{CheckGlobals, Flags, FormatName};

#[derive(Clone)]
pub(crate) struct Context<'a> {
    pub collected: &'a Collected,
    /// The prefixes of all the test's FileCheck commands, hand-written ones too.
    pub all_prefixes: Vec<&'a str>,
    pub runs: Vec<Run<'a>>,
    pub format: &'static dyn Format,
    /// As they stand at the top of the file.
    pub flags: Flags,
    /// The file's first line, without a comment marker.
    pub note: String,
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
        let (source, outputs) = (&old.source, &collected.outputs);
        let (format, runs) = choose_format(outputs, old, &flags)?;
        flags = flags.restricted_to(format.name())?;
        let is_taken_over = flags.force_update && matches!(source.origin, Origin::Script(_));
        let runs = adopt(runs, old, &flags, converts || is_taken_over)?;
        let has_functions = runs.iter().any(|run| !run.is_listing());
        if runs.is_empty() {
            return Ok(None);
        } else if !has_functions && flags.function.is_some() {
            return Err(Cause::NoFunctions.into());
        }
        if source.origin == Origin::Unstated && runs.iter().any(is_final_dxil) {
            flags.check_globals.get_or_insert(CheckGlobals::All);
        }
        let mut context = Self {
            collected,
            all_prefixes: outputs.iter().flat_map(Output::prefixes).collect(),
            format: if has_functions { format } else { &Lines },
            note: String::new(),
            at_end: has_functions && flags.include_generated_funcs,
            is_ours: source.origin == Origin::Ours
                || format.name().script().is_none()
                || runs.iter().any(Run::is_listing),
            runs,
            flags,
        };
        // IR from a source in another language has no `define` lines to put checks under.
        if context.format.name() == FormatName::LlvmIr
            && source.marker != ";"
            && format.sites(old, &context).is_empty()
        {
            (context.at_end, context.is_ours) = (true, true);
        }
        context.with_note(old).map(Some)
    }

    /// The same, as version 0.1.0 would have written it.
    pub(super) fn as_first_release(&self, old: &Existing<'_>) -> Result<Self> {
        Self {
            is_ours: false,
            ..self.clone()
        }
        .with_note(old)
    }

    /// The same, with all functions checked at the end of the file.
    pub(super) fn moved_to_end(&self, old: &Existing<'_>) -> Result<Self> {
        let mut moved = self.clone();
        (moved.at_end, moved.flags.include_generated_funcs) = (true, true);
        moved.with_note(old)
    }

    fn with_note(mut self, old: &Existing<'_>) -> Result<Self> {
        let first_line = old.source.lines.first().map_or("", |line| line.text);
        // The scripts of these formats know no checks at the end of a file.
        self.is_ours |=
            self.at_end && matches!(self.format.name(), FormatName::Mir | FormatName::Analysis);
        let noted = Flags::default().for_file(first_line)?;
        let mut flags = self.flags.clone();
        // A choice of functions in the note would stop the others from ever being updated.
        if flags.is_selective() && !noted.is_selective() {
            let sites = self.format.sites(old, &self);
            let is_other = |name: &str| {
                !flags.selects(name) || sites.iter().any(|it| it.is_skipped && it.name == name)
            };
            let mut generated = old.blocks.iter().filter(|block| block.is_generated);
            if generated.any(|block| is_other(&block.function)) {
                (flags.function, flags.functions) = Default::default();
            }
        }
        // Listings need no `--format`, unless the user wants them for output that has functions.
        let format = match self.format.name() {
            FormatName::Lines if flags.format != Some(FormatName::Lines) => FormatName::LlvmIr,
            format => format,
        };
        self.note = note::write(format, &flags, self.is_ours);
        Ok(self)
    }

    /// Whether `output` is read under a prefix whose checks are generated.
    pub(super) fn generates_for(&self, output: &Output) -> bool {
        output.prefixes().iter().any(|it| self.generates(it))
    }

    pub(super) fn generates(&self, prefix: &str) -> bool {
        self.runs.iter().any(|run| run.has(prefix))
    }

    /// Refuses checks that would say nothing about what the tools do.
    pub(super) fn refuse_vacuous_checks(&self) -> Result<()> {
        for run in self.runs.iter().filter(|run| run.is_listing()) {
            if let Some(message) = run.output.usage_error() {
                return Err(Cause::Usage(message.to_owned()).at(run.output.line));
            }
        }
        let functions = self.runs.iter().flat_map(|it| it.module.functions.values());
        let mut lines = functions.flat_map(|function| &function.body);
        if !self.flags.filters.is_empty() && lines.all(|line| line.is_empty()) {
            return Err(Cause::AllFiltered.into());
        }
        Ok(())
    }
}

/// The file's format, and each output split into functions by it.
fn choose_format<'a>(
    outputs: &'a [Output],
    old: &Existing<'_>,
    flags: &Flags,
) -> Result<(&'static dyn Format, Vec<Run<'a>>)> {
    let is_called_for = |format: &dyn Format| outputs.iter().any(|it| format.claims(it, flags));
    let mut candidates = FORMATS.to_vec();
    let stated = FORMATS.iter().find(|it| Some(it.name()) == flags.format);
    if let Some(&format) = stated {
        let runs = split(format, outputs, old, flags)?;
        let has_blocks = || old.blocks.iter().any(|block| block.is_generated);
        match (old.source.origin, format.name()) {
            _ if runs.iter().any(|run| !run.is_listing()) => return Ok((format, runs)),
            // Version 0.1.0 took MIR for IR, and said so in the note.
            (Origin::Script(_), FormatName::LlvmIr) if has_blocks() => {
                candidates.retain(|it| matches!(it.name(), FormatName::Mir | FormatName::Lines));
            }
            (Origin::Ours | Origin::Unstated, _) | (_, FormatName::LlvmIr) => {
                return Ok((format, runs));
            }
            _ if flags.force_update => {}
            _ if is_called_for(format) => return Ok((format, runs)),
            // No RUN line fits the format, so the file is left to the script that wrote it.
            _ => return Ok((format, Vec::new())),
        }
    }
    // A format's own tool counts for more than output that merely looks right.
    let claiming = candidates.iter().filter(|&&it| is_called_for(it));
    let others = candidates
        .iter()
        .filter(|it| it.name() != FormatName::Clang);
    for (&format, must_claim) in chain(zip(claiming, repeat(true)), zip(others, repeat(false))) {
        let runs = split(format, outputs, old, flags)?;
        let mut own = runs.iter().filter(|run| run.format.name() == format.name());
        if own.any(|run| !must_claim || format.claims(run.output, flags)) {
            return Ok((format, runs));
        }
    }
    Ok((&Lines, Vec::new()))
}

/// An output is checked line by line if `format` cannot split it, or if it has a listing already.
fn split<'a>(
    format: &'static dyn Format,
    outputs: &'a [Output],
    old: &Existing<'_>,
    flags: &Flags,
) -> Result<Vec<Run<'a>>> {
    let flags = &flags.restricted_to(format.name())?;
    let run = |output: &'a Output| {
        let prefixes = output.prefixes();
        let is_listed =
            format.name() != FormatName::LlvmIr && prefixes.iter().any(|it| old.has_listing(it));
        let candidates = chain([format], format.companion()).filter(|_| !is_listed);
        let (format, module) = chain(candidates, [&Lines as &dyn Format])
            .find_map(|format| Some((format, format.split(output, &old.source, flags)?)))
            .unwrap_or((&Lines, Default::default()));
        Run {
            output,
            prefixes,
            format,
            module: Arc::new(module),
        }
    };
    Ok(outputs.iter().map(run).collect())
}

/// The runs whose checks are generated. Those of the format's own tool always are. Any other is if
/// it has a prefix of its own and nobody wrote checks for that by hand, so error tests and other
/// hand-written parts of a generated file stay. With `converts`, a file in which that leaves
/// nothing is taken whole.
fn adopt<'a>(
    mut runs: Vec<Run<'a>>,
    old: &Existing<'_>,
    flags: &Flags,
    converts: bool,
) -> Result<Vec<Run<'a>>> {
    let is_claimed = |run: &Run<'_>| run.format.claims(run.output, flags);
    let claimed = runs.iter().filter(|run| is_claimed(run));
    let taken = Vec::from_iter(claimed.flat_map(|run| run.prefixes.clone()));
    // The answer must not change when the file gets its note, or the next update would differ.
    let is_free = |run: &Run<'_>, prefix: &str| {
        let is_own_block = |block: &Block<'_>| block.prefix == prefix && block.has_generated_form;
        old.has_listing(prefix)
            || (!run.is_listing()
                && (old.blocks.iter().any(is_own_block) || old.has_globals(prefix)))
            || !old.mentions(prefix, false)
    };
    let is_adopted = |run: &Run<'_>| {
        let own = || run.prefixes.iter().filter(|it| !taken.contains(it));
        is_claimed(run) || (own().next().is_some() && own().all(|prefix| is_free(run, prefix)))
    };
    if !converts || runs.iter().any(is_adopted) {
        runs.retain(is_adopted);
    }
    runs.iter()
        .try_for_each(|run| run.output.text().map(drop))?;
    Ok(runs)
}

/// Final DXIL needs `--check-globals all`: its thread counts, flags and bindings are in metadata
/// that no function refers to.
fn is_final_dxil(run: &Run<'_>) -> bool {
    let text = run.output.text().unwrap_or_default();
    !run.is_listing() && text.contains("\n!dx.entryPoints = ")
}
