//! The updater as a pure function: from old text and tools' output to new text that passes, and
//! that a second update would not change.
//!
//! LLVM's formats do not always pass. `%a` and `%A` are both captured as `A`, so this fails:
//!
//! ```text
//! ; CHECK-NEXT:    [[A:%.*]] = load i8, ptr [[P]]
//! ; CHECK-NEXT:    [[A:%.*]] = load i8, ptr [[Q]]
//! ; CHECK-NEXT:    [[SUM:%.*]] = add i8 [[A]], [[A]]
//! ```
//!
//! So each text is a draft, which FileCheck judges. The first is in LLVM's format. If it fails,
//! the next has every [`Repair`], and each repair that proves needless is taken out again. The
//! draft that passes is then updated in its turn, until nothing changes.

mod blocks;
mod context;
mod layout;
mod losses;
pub(crate) mod prefixes;
mod repairs;
mod verify;
pub(crate) mod writer;

pub(crate) use self::blocks::Draft;
pub(crate) use self::context::Context;
pub(crate) use self::repairs::Repair;
use self::repairs::Repairs;
use self::writer::Written;
use super::collect::Collected;
use super::error::{Cause, Result, Severity, Warning};
use super::existing::Existing;
use super::formats::{Run, SiteProblem};
use super::options::Flags;
use super::options::note::Origin;

/// Removing hand-written checks can change how the next update reads the lines around them. The
/// text stops changing within two or three rounds.
const MAX_ROUNDS: usize = 8;

pub(crate) struct Regenerated {
    pub text: String,
    pub warnings: Vec<Warning>,
    /// A tool may print something else once the test has these checks.
    pub may_change_output: bool,
}

/// Returns `None` if all checks are hand-written and stay so. With `converts`, they do not.
pub(crate) fn regenerate(
    text: &str,
    collected: &Collected,
    given: &Flags,
    converts: bool,
) -> Result<Option<Regenerated>> {
    let old = Existing::read(text);
    let flags = given.for_file(text)?;
    let mut warnings = Vec::from_iter(overruled(given, &flags));
    let Some(mut context) = Context::new(&old, collected, flags, converts)? else {
        return Ok(None);
    };
    let mut draft = first_draft(text, &old, &context);
    if !context.at_end && site_problem(&draft).is_some_and(|it| context.format.moves_to_end(it)) {
        let moved = context.moved_to_end(&old)?;
        if let Ok(passing) = first_draft(text, &old, &moved) {
            let message =
                "the output has other functions or another order, so all checks are at the end";
            warnings.push(Severity::Remark.at(None, message));
            (context, draft) = (moved, Ok(passing));
        }
    }
    let text = match draft? {
        draft if draft.text == text => draft.text,
        draft => settle(draft, &old, &context, &mut warnings)?,
    };
    let ignores_checks = |run: &Run<'_>| {
        run.format.claims(run.output, &context.flags) && !run.format.reads_comments(run.output)
    };
    let may_change_output = !context.runs.iter().all(ignores_checks);
    Ok(Some(Regenerated {
        text,
        warnings,
        may_change_output,
    }))
}

fn first_draft(text: &str, old: &Existing<'_>, context: &Context<'_>) -> Result<Written> {
    // Version 0.1.0 wrote listings without their `-NOT` lines, under the name of LLVM's script.
    // Such a file counts as up to date until its output changes.
    if context.is_ours
        && matches!(old.source.origin, Origin::Script(_))
        && let Ok(draft) = passing_draft(text, old, &context.as_first_release(old)?)
        && draft.text == text
    {
        return Ok(draft);
    }
    match passing_draft(text, old, context) {
        Ok(draft) if draft.text == text => Ok(draft),
        draft => context.refuse_vacuous_checks().and(draft),
    }
}

fn site_problem(draft: &Result<Written>) -> Option<SiteProblem> {
    match draft.as_ref().map_err(|error| &*error.cause) {
        Ok(draft) if draft.unchecked.iter().all(|(_, is_defined)| *is_defined) => None,
        Ok(_) => Some(SiteProblem::MissesFunctions),
        Err(Cause::NothingChecked) => Some(SiteProblem::NothingChecked),
        Err(Cause::Fails { .. }) => Some(SiteProblem::Fails),
        Err(_) => None,
    }
}

/// Updates `draft` until nothing changes, and says how the result differs from `old`.
fn settle(
    mut draft: Written,
    old: &Existing<'_>,
    context: &Context<'_>,
    warnings: &mut Vec<Warning>,
) -> Result<String> {
    warnings.append(&mut draft.warnings);
    warnings.extend(remarks(old, context));
    for _ in 0..MAX_ROUNDS {
        if draft.is_stable {
            warnings.extend(losses::warnings(old, &draft, context));
            return Ok(draft.text);
        }
        draft = passing_draft(&draft.text, &Existing::read(&draft.text), context)?;
    }
    Err(Cause::Unstable.into())
}

/// LLVM's format if it passes, and otherwise that format with the fewest repairs that do.
fn passing_draft(text: &str, old: &Existing<'_>, context: &Context<'_>) -> Result<Written> {
    let attempt = |repairs| -> Result<_> {
        let draft = layout::write(old, context, repairs)?;
        // The next update starts without repairs too, so it can be drafted while FileCheck runs.
        let is_fixed_point = || {
            let next = layout::write(&Existing::read(&draft.text), context, Repairs::NONE);
            next.is_ok_and(|next| next.text == draft.text)
        };
        let verify = || verify::verify(&draft, text, context);
        let (verdict, is_stable) = match repairs == Repairs::NONE && draft.text != text {
            true => in_parallel(verify, is_fixed_point),
            false => (verify(), draft.text == text),
        };
        Ok(verdict.map(|warnings| Written {
            warnings,
            is_stable,
            ..draft
        }))
    };
    // Clashing names are by far the most common fault, so their repair is tried alone first.
    for repairs in [Repairs::NONE, Repairs::only(Repair::SeparateNames)] {
        if let Ok(draft) = attempt(repairs)? {
            return Ok(draft);
        }
    }
    // Strict sharing can find a conflict in globals that would not be checked anyway.
    let lenient = Repairs::ALL.without(Repair::StrictSharing);
    let (mut repairs, mut draft) = match attempt(Repairs::ALL) {
        Ok(Ok(draft)) => (Repairs::ALL, draft),
        Ok(Err(rejection)) => return Err(rejection.explain(text, context)),
        Err(conflict) => (lenient, attempt(lenient)?.map_err(|_| conflict)?),
    };
    for repair in Repairs::EACH {
        if let Ok(Ok(simpler)) = attempt(repairs.without(repair)) {
            (repairs, draft) = (repairs.without(repair), simpler);
        }
    }
    Ok(draft)
}

/// Runs `predicate` on a second thread. It counts as false if no thread can be started.
fn in_parallel<T>(work: impl FnOnce() -> T, predicate: impl FnOnce() -> bool + Send) -> (T, bool) {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, predicate);
        (work(), thread.is_ok_and(|it| matches!(it.join(), Ok(true))))
    })
}

/// Warns if the file's first line overrules a flag of the command line.
fn overruled(given: &Flags, flags: &Flags) -> Option<Warning> {
    let given = Flags {
        version: given.version.or(flags.version),
        ..given.clone()
    };
    let in_force = flags.recorded();
    let message = "the flags on this line overrule the command line's; edit them here";
    let is_overruled = given.recorded().iter().any(|flag| !in_force.contains(flag));
    is_overruled.then(|| Severity::Remark.at(1, message))
}

/// What to say of a file that changes, apart from the checks that it loses.
fn remarks(old: &Existing<'_>, context: &Context<'_>) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for prefix in &context.collected.inactive_prefixes {
        let message =
            format!("an `%if` switches off the prefix {prefix} here, so it is not updated");
        warnings.push(Severity::Remark.at(None, message));
    }
    for output in &context.collected.outputs {
        if old.source.origin == Origin::Unstated && !context.generates_for(output) {
            let message =
                "kept this RUN line's hand-written checks; delete them to get generated ones";
            warnings.push(Severity::Remark.at(output.line, message));
        }
    }
    if context.collected.expects_failure {
        let message = "the test is expected to fail, but passes with the new checks";
        warnings.push(Severity::Loss.at(None, message));
    }
    warnings
}
