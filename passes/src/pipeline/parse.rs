//! From the text of `-passes=` to a flat list of steps.

use super::pass::{Action, Condition, Member, Registry};
use crate::Error;

/// LLVM's parser of pipelines recurses too.
const MAX_NESTING: usize = 64;

/// One pass to run.
#[derive(Clone, Debug)]
pub(super) struct Step {
    /// As a pipeline spells it: the name, with any parameters or nested passes.
    pub text: String,
    /// `None` for a pass of LLVM.
    pub action: Option<Action>,
    /// See [`Member::has_work`](super::pass::Member::has_work).
    pub has_work: Option<Condition>,
}

impl Step {
    /// The pass inside `required(...)`, which runs on `optnone` functions too.
    pub(super) fn required(&self) -> Option<&str> {
        unwrapped(&self.text, "required")
    }

    /// Whether LLVM can be handed this step together with its neighbours.
    pub(super) fn is_plain_llvm(&self) -> bool {
        self.action.is_none() && self.has_work.is_none() && self.required().is_none()
    }
}

pub(super) fn steps(registry: &Registry, list: &str) -> Result<Vec<Step>, Error> {
    let mut steps = Vec::new();
    if !list.trim().is_empty() {
        for element in split(list)? {
            steps.extend(element_steps(registry, element)?);
        }
    }
    Ok(steps)
}

fn element_steps(registry: &Registry, text: &str) -> Result<Vec<Step>, Error> {
    let step = |action| {
        vec![Step {
            text: text.to_owned(),
            action,
            has_work: None,
        }]
    };
    if let Some(inner) = unwrapped(text, "module").or_else(|| unwrapped(text, "function")) {
        // Our passes work on whole modules, so a wrapper around one of them is dissolved.
        let inner = steps(registry, inner)?;
        return Ok(if inner.iter().all(Step::is_plain_llvm) {
            step(None)
        } else {
            inner
        });
    }
    if let Some(inner) = unwrapped(text, "required") {
        let require = |step: Step| Step {
            text: format!("required({})", step.required().unwrap_or(&step.text)),
            ..step
        };
        return Ok(steps(registry, inner)?.into_iter().map(require).collect());
    }
    let action = registry.find(text).map(|pass| pass.action);
    let Some(Action::Sequence(members)) = action else {
        return Ok(step(action));
    };
    let mut steps = Vec::new();
    for &Member { name, has_work } in registry.sequences.get(text).map_or(members, Vec::as_slice) {
        let inner = element_steps(registry, name)?.into_iter();
        steps.extend(inner.map(|step| Step {
            has_work: has_work.or(step.has_work),
            ..step
        }));
    }
    Ok(steps)
}

/// The list inside `wrapper(...)`.
fn unwrapped<'a>(text: &'a str, wrapper: &str) -> Option<&'a str> {
    text.strip_prefix(wrapper)?
        .strip_prefix('(')?
        .strip_suffix(')')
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
            '(' if depth == MAX_NESTING => {
                return Err(malformed(&format!(
                    "it nests deeper than the limit of {MAX_NESTING}"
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
