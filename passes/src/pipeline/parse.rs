//! From the text of `-passes=` to a flat list of steps.

use super::pass::{Action, Condition, Drive, Member, Pass, Rewrite};
use crate::Error;
use crate::builtin::PASSES;

/// LLVM's parser of pipelines recurses too.
const DEEPEST_NESTING: usize = 64;

/// One pass to run: a rewrite of ours, LLVM's pass, or the first and then the second.
#[derive(Clone, Debug)]
pub(super) struct Step {
    /// The name, with any parameters or nested passes.
    pub text: String,
    pub rewrite: Option<Ours>,
    pub for_llvm: bool,
    /// See [`Member::needed`].
    pub needed: Option<Condition>,
}

/// Our part of a step.
#[derive(Clone, Copy, Debug)]
pub(super) enum Ours {
    Rewrite(Rewrite),
    Drive(Drive),
}

pub(super) fn steps(list: &str) -> Result<Vec<Step>, Error> {
    let mut steps = Vec::new();
    if !list.trim().is_empty() {
        for element in split(list)? {
            steps.extend(element_steps(element)?);
        }
    }
    Ok(steps)
}

fn element_steps(text: &str) -> Result<Vec<Step>, Error> {
    let step = |rewrite, for_llvm| {
        vec![Step {
            text: text.to_owned(),
            rewrite,
            for_llvm,
            needed: None,
        }]
    };
    if let Some(inner) = nested(text) {
        // Our passes work on whole modules, so a wrapper around one of them is dissolved.
        let inner = steps(inner)?;
        return Ok(if inner.iter().any(|step| step.rewrite.is_some()) {
            inner
        } else {
            step(None, true)
        });
    }
    Ok(match find(text).map(|pass| &pass.action) {
        None => step(None, true),
        Some(&Action::Rewrite(rewrite)) => step(Some(Ours::Rewrite(rewrite)), false),
        Some(&Action::Drive(drive)) => step(Some(Ours::Drive(drive)), false),
        Some(&Action::Extend(rewrite)) => step(Some(Ours::Rewrite(rewrite)), true),
        Some(Action::Sequence(members)) => sequence(members)?,
    })
}

fn sequence(members: &[Member]) -> Result<Vec<Step>, Error> {
    let mut steps = Vec::new();
    for &Member { name, needed } in members {
        steps.extend(
            element_steps(name)?
                .into_iter()
                .map(|step| Step { needed, ..step }),
        );
    }
    Ok(steps)
}

fn find(text: &str) -> Option<&'static Pass> {
    let without_parameters = text.split('<').next()?;
    PASSES.iter().find(|pass| match pass.action {
        Action::Extend(_) => pass.name == without_parameters,
        _ => pass.name == text,
    })
}

/// The list inside `module(...)` or `function(...)`.
fn nested(text: &str) -> Option<&str> {
    let inner = text
        .strip_prefix("module(")
        .or_else(|| text.strip_prefix("function("))?;
    inner.strip_suffix(')')
}

/// Splits at the commas that no parenthesis encloses.
fn split(list: &str) -> Result<Vec<&str>, Error> {
    let malformed = |cause: &str| Error::Pipeline {
        message: format!("invalid pipeline '{list}': {cause}"),
        help: None,
    };
    let (mut elements, mut start, mut depth) = (Vec::new(), 0, 0usize);
    for (at, character) in list.char_indices() {
        match character {
            '(' if depth == DEEPEST_NESTING => {
                return Err(malformed(&format!(
                    "it nests deeper than the limit of {DEEPEST_NESTING}"
                )));
            }
            '(' => depth += 1,
            ')' => {
                depth = depth
                    .checked_sub(1)
                    .ok_or_else(|| malformed("a ')' has no '('"))?
            }
            ',' if depth == 0 => {
                elements.push(list[start..at].trim());
                start = at + 1;
            }
            _ => {}
        }
    }
    elements.push(list[start..].trim());
    if depth > 0 {
        return Err(malformed("a '(' has no ')'"));
    }
    if elements.contains(&"") {
        return Err(malformed("a name is empty"));
    }
    Ok(elements)
}

/// The error for a step that LLVM refused with `message`.
pub(super) fn unknown(step: &Step, message: String) -> Error {
    let distance = |pass: &&Pass| strsim::damerau_levenshtein(pass.name, &step.text);
    let nearest = PASSES
        .iter()
        .min_by_key(distance)
        .filter(|pass| (1..=pass.name.len() / 3).contains(&distance(pass)));
    Error::Pipeline {
        message,
        help: nearest.map(|pass| format!("did you mean '{}'?", pass.name)),
    }
}
