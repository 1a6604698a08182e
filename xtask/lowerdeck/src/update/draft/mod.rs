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
use super::formats::{Run, Trouble};
use super::options::Flags;
use super::options::note::Origin;

/// Removing hand-written checks can change how the next update reads the lines around them. That
/// settles within two rounds or three.
const MAX_ROUNDS: usize = 8;

pub(crate) struct Regenerated {
    pub text: String,
    pub warnings: Vec<Warning>,
    /// A tool may print something else once the test has these checks.
    pub may_feed_back: bool,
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
    if !context.at_end && trouble(&draft).is_some_and(|it| context.format.moves_to_end(it)) {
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
    let is_blind = |run: &Run<'_>| {
        run.format.claims(run.output, &context.flags) && !run.format.sees_checks(run.output)
    };
    let may_feed_back = !context.runs.iter().all(is_blind);
    Ok(Some(Regenerated {
        text,
        warnings,
        may_feed_back,
    }))
}

fn first_draft(text: &str, old: &Existing<'_>, context: &Context<'_>) -> Result<Written> {
    // Version 0.1.0 wrote open listings in the script's name. They stay so until they go stale.
    if context.is_ours
        && matches!(old.source.origin, Origin::Script(_))
        && let Ok(draft) = passing_draft(text, old, &context.as_released(old)?)
        && draft.text == text
    {
        return Ok(draft);
    }
    match passing_draft(text, old, context) {
        Ok(draft) if draft.text == text => Ok(draft),
        draft => context.require_substance().and(draft),
    }
}

fn trouble(draft: &Result<Written>) -> Option<Trouble> {
    match draft.as_ref().map_err(|error| &*error.cause) {
        Ok(draft) if draft.unchecked.iter().all(|(_, is_defined)| *is_defined) => None,
        Ok(_) => Some(Trouble::MissesFunctions),
        Err(Cause::NothingChecked) => Some(Trouble::NothingChecked),
        Err(Cause::Fails { .. }) => Some(Trouble::Fails),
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
        if draft.is_settled {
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
        // The next update starts without repairs too, so its draft need not wait for the verdict.
        let comes_again = || {
            let next = layout::write(&Existing::read(&draft.text), context, Repairs::NONE);
            next.is_ok_and(|next| next.text == draft.text)
        };
        let verify = || verify::verify(&draft, text, context);
        let (verdict, is_settled) = match repairs == Repairs::NONE && draft.text != text {
            true => side_by_side(verify, comes_again),
            false => (verify(), draft.text == text),
        };
        Ok(verdict.map(|warnings| Written {
            warnings,
            is_settled,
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

/// Runs `question` on a thread of its own. Its answer is no if there is no thread to be had.
fn side_by_side<T>(work: impl FnOnce() -> T, question: impl FnOnce() -> bool + Send) -> (T, bool) {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, question);
        (work(), thread.is_ok_and(|it| matches!(it.join(), Ok(true))))
    })
}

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
    for prefix in &context.collected.dormant {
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
