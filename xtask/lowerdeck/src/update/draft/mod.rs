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
use self::context::Context;
pub(crate) use self::repairs::Repair;
use self::repairs::Repairs;
use self::writer::Written;
use super::collect::Collected;
use super::error::{Cause, Result, Severity, Warning};
use super::existing::Existing;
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
    let Some(context) = Context::new(&old, collected, given.for_file(text)?, converts)? else {
        return Ok(None);
    };
    let mut warnings = Vec::from_iter(overruled(given, &context.flags));
    let text = match first_draft(text, &old, &context)? {
        None => text.to_owned(),
        Some(draft) => settle(draft, &old, &context, &mut warnings)?,
    };
    let may_feed_back = !context
        .runs
        .iter()
        .all(|it| it.format.claims(it.output, &context.flags));
    Ok(Some(Regenerated {
        text,
        warnings,
        may_feed_back,
    }))
}

/// A draft that passes, or `None` if the file is up to date.
fn first_draft(text: &str, old: &Existing<'_>, context: &Context<'_>) -> Result<Option<Written>> {
    // Version 0.1.0 wrote open listings in the script's name. They stay so until they go stale.
    if context.is_ours && matches!(old.source.origin, Origin::Script(_)) {
        let mut as_released = context.clone();
        as_released.is_ours = false;
        if passing_draft(text, old, &as_released, false).is_ok_and(|draft| draft.text == text) {
            return Ok(None);
        }
    }
    match passing_draft(text, old, context, false) {
        Ok(draft) if draft.text == text => Ok(None),
        draft => context.require_substance().and(draft.map(Some)),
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
        let new = Existing::read(&draft.text);
        let next = passing_draft(&draft.text, &new, context, true)?;
        if next.text == draft.text {
            warnings.extend(losses::warnings(old, &new, &next.unchecked, context));
            return Ok(next.text);
        }
        draft = next;
    }
    Err(Cause::Unstable.into())
}

/// LLVM's format if it passes, and otherwise that format with the fewest repairs that do.
fn passing_draft(
    text: &str,
    old: &Existing<'_>,
    context: &Context<'_>,
    text_passes: bool,
) -> Result<Written> {
    let attempt = |repairs| -> Result<_> {
        let draft = layout::write(old, context, repairs)?;
        if text_passes && draft.text == text {
            return Ok(Ok(draft));
        }
        Ok(verify::verify(&draft, text, context).map(|warnings| Written { warnings, ..draft }))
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
        Ok(verdict) => (
            Repairs::ALL,
            verdict.map_err(|it| it.explain(text, context))?,
        ),
        Err(conflict) => (lenient, attempt(lenient)?.map_err(|_| conflict)?),
    };
    for repair in Repairs::EACH {
        if let Ok(Ok(simpler)) = attempt(repairs.without(repair)) {
            (repairs, draft) = (repairs.without(repair), simpler);
        }
    }
    Ok(draft)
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
