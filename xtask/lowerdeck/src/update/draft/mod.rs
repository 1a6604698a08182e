//! The updater as a pure function: from old text and tools' output to new text that passes, and
//! that a second update would not change.

pub(crate) mod blocks;
pub(crate) mod layout;
pub(crate) mod losses;
pub(crate) mod prefixes;
pub(crate) mod repairs;
pub(crate) mod rewrite;
pub(crate) mod verify;
pub(crate) mod writer;

use self::prefixes::Run;
use self::repairs::{Repair, Repairs};
use self::rewrite::{Draft, Inputs, is_another_language, rewrite};
use self::verify::{Rejection, Verifier};
use super::collect::output::{self as feed, Feed};
use super::error::{Error, Warning};
use super::existing::OldChecks;
use super::existing::source::{self, Source};
use super::options::note::Origin;
use super::options::{CheckGlobals, Flags, NEW_FILE_VERSION};
use super::text::Whereabouts;

/// Removing hand-written checks can change how the next pass reads the lines around them. That
/// settles within two passes or three.
const MOST_PASSES: usize = 8;

pub(crate) struct Job<'a> {
    pub text: &'a str,
    pub feeds: &'a [Feed],
    /// Prefixes that only RUN lines read which an `%if` switches off here.
    pub dormant: &'a [String],
    /// From the command line.
    pub given: &'a Flags,
    /// Replace hand-written checks even if the file has no others.
    pub convert: bool,
    pub whereabouts: &'a Whereabouts,
}

pub(crate) struct Regenerated {
    pub text: String,
    pub warnings: Vec<Warning>,
    /// The checks are all for IR from the tool under test, which ignores comments.
    pub reads_only_ir: bool,
}

/// The flags at the top of a file: those given, then those of its note.
pub(crate) fn file_flags(text: &str, given: &Flags) -> Result<Flags, Error> {
    let first_line = text.lines().next().unwrap_or_default();
    let noted = match Origin::of(first_line) {
        Origin::Unstated => Flags {
            version: given.version.or(Some(NEW_FILE_VERSION)),
            ..Flags::default()
        },
        _ => source::flags_on(1, first_line)?.unwrap_or_default(),
    };
    Ok(given.then(&noted))
}

/// Returns `None` if all the file's checks are hand-written and stay so.
pub(crate) fn regenerate(job: &Job<'_>) -> Result<Option<Regenerated>, Error> {
    let mut flags = file_flags(job.text, job.given)?;
    let source = Source::parse(job.text)?;
    let old = OldChecks::find(&source);
    let modules: Vec<_> = job.feeds.iter().map(|feed| feed.module(&flags)).collect();
    let runs = feed::adopt(job.feeds, &modules, &old, job.convert)?;
    if runs.is_empty() {
        return Ok(None);
    }
    // Thread counts, flags and bindings of final DXIL are in metadata that no function refers to.
    let is_dxil =
        |run: &Run<'_>| run.module.is_some() && run.output.contains("\n!dx.entryPoints = ");
    if source.origin == Origin::Unstated && runs.iter().any(is_dxil) {
        flags.check_globals.get_or_insert(CheckGlobals::All);
    }
    let substance = require_substance(job.feeds, &runs, &flags);
    let all_prefixes: Vec<_> = job.feeds.iter().flat_map(Feed::prefixes).collect();
    let recorded = recorded_flags(job.text, &flags, &old)?;
    let (runs, all_prefixes, whereabouts) = (&runs, &all_prefixes, job.whereabouts);
    let inputs = Inputs {
        runs,
        all_prefixes,
        dormant: job.dormant,
        flags: &flags,
        recorded: &recorded,
        whereabouts,
        ours: source.origin == Origin::Ours
            || runs.iter().any(|run| run.module.is_none())
            || is_another_language(&source),
    };

    let verifier = Verifier {
        original: job.text,
        feeds: job.feeds,
        runs,
    };
    // Version 0.1.0 wrote open listings in the script's name. They stay so until they go stale.
    let as_released = Inputs {
        ours: false,
        ..inputs
    };
    let current = (inputs.ours && source.origin == Origin::Script)
        .then(|| passing_draft(&old, &as_released, &verifier, None).ok())
        .flatten()
        .filter(|draft| draft.written.text == job.text);
    let Draft {
        written,
        mut warnings,
        is_final,
    } = match current.map_or_else(|| passing_draft(&old, &inputs, &verifier, None), Ok) {
        Ok(draft) if draft.written.text == job.text => draft,
        draft => substance.and(draft)?,
    };
    if written.text == job.text {
        warnings.clear();
    } else if source.origin == Origin::Unstated {
        warnings.extend(left_hand_written(job.feeds, runs));
    }
    warnings.extend(overruled(job.given, &flags));
    let text = if is_final || written.text == job.text {
        written.text
    } else {
        settle(written.text, &inputs, &verifier)?
    };
    let reads_only_ir =
        runs.iter().all(|run| run.module.is_some()) && job.feeds.iter().all(|feed| feed.from_tool);
    Ok(Some(Regenerated {
        text,
        warnings,
        reads_only_ir,
    }))
}

/// Refuses checks that would say nothing about what the tools do.
fn require_substance(feeds: &[Feed], runs: &[Run<'_>], flags: &Flags) -> Result<(), Error> {
    let listed = |feed: &&Feed| {
        runs.iter()
            .any(|it| it.line == feed.line && it.module.is_none())
    };
    for feed in feeds.iter().filter(listed) {
        if let Some(message) = feed.usage_error() {
            let line = feed.line;
            return Err(Error::Usage { line, message });
        }
    }
    let keeps_a_line = |run: &Run<'_>| match run.module {
        Some(module) => {
            let mut lines = module.functions.iter().flat_map(|function| &function.body);
            lines.any(|line| !line.is_empty())
        }
        None => {
            let mut lines = run.output.lines().collect();
            flags.filters.apply(&mut lines);
            lines.iter().any(|line| !line.is_empty())
        }
    };
    if flags.filters.is_empty() || runs.iter().any(keeps_a_line) {
        Ok(())
    } else {
        Err(Error::AllFiltered)
    }
}

fn overruled(given: &Flags, flags: &Flags) -> Option<Warning> {
    (flags.then(given) != *flags).then(|| {
        let message = "the flags on this line overrule the command line's; edit them here";
        Warning::new(Some(1), message)
    })
}

fn left_hand_written(feeds: &[Feed], runs: &[Run<'_>]) -> impl Iterator<Item = Warning> {
    feeds
        .iter()
        .filter(|feed| !feed.reads_any_of(runs))
        .map(|feed| {
            let message =
                "kept this RUN line's hand-written checks; delete them to get generated ones";
            Warning::new(Some(feed.line), message)
        })
}

/// A `--function` in the note would stop the file's other functions from ever being updated.
fn recorded_flags(text: &str, flags: &Flags, old: &OldChecks<'_, '_>) -> Result<Flags, Error> {
    let noted = file_flags(text, &Flags::default())?.function.is_some();
    let others = old
        .blocks
        .iter()
        .any(|block| block.generated && !flags.selects(&block.function));
    let function = flags.function.clone().filter(|_| noted || !others);
    Ok(Flags {
        function,
        ..flags.clone()
    })
}

/// Updates `text`, which passes, until nothing changes.
fn settle(mut text: String, inputs: &Inputs<'_>, verifier: &Verifier<'_>) -> Result<String, Error> {
    for _ in 0..MOST_PASSES {
        let source = Source::parse(&text)?;
        let next = passing_draft(&OldChecks::find(&source), inputs, verifier, Some(&text))?
            .written
            .text;
        if next == text {
            return Ok(text);
        }
        text = next;
    }
    Err(Error::Restless)
}

/// LLVM's format if it passes, and otherwise that format with the fewest repairs that do.
fn passing_draft(
    old: &OldChecks<'_, '_>,
    inputs: &Inputs<'_>,
    verifier: &Verifier<'_>,
    known_to_pass: Option<&str>,
) -> Result<Draft, Error> {
    let attempt = |repairs| -> Result<Result<Draft, Rejection<'_>>, Error> {
        let mut draft = rewrite(old, inputs, repairs)?;
        if known_to_pass == Some(&draft.written.text) {
            return Ok(Ok(draft));
        }
        Ok(verifier.verify(&draft.written).map(|warnings| {
            draft.warnings.extend(warnings);
            draft
        }))
    };
    // Clashing names are by far the most common fault, so their repair is tried alone first.
    for repairs in [Repairs::NONE, Repairs::only(Repair::SeparateNames)] {
        match attempt(repairs) {
            Ok(Ok(draft)) => return Ok(draft),
            Ok(Err(_)) | Err(Error::Clash) => {}
            Err(error) => return Err(error),
        }
    }
    // Sharing with care can find a conflict in globals that would not be checked anyway.
    let careless = Repairs::ALL.without(Repair::ShareWithCare);
    let (mut repairs, mut draft) = match attempt(Repairs::ALL) {
        Ok(verdict) => (Repairs::ALL, verdict.map_err(|it| verifier.explain(it))?),
        Err(conflict) => (careless, attempt(careless)?.map_err(|_| conflict)?),
    };
    for repair in Repairs::EACH {
        if let Ok(Ok(simpler)) = attempt(repairs.without(repair)) {
            (repairs, draft) = (repairs.without(repair), simpler);
        }
    }
    Ok(draft)
}
