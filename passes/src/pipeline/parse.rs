//! From the text of `-passes=` to a flat list of steps.

use std::slice;

use crate::Error;
use crate::registry::{Action, PASSES, Pass, Rewrite};

/// LLVM's parser of pipelines recurses too.
const DEEPEST_NESTING: usize = 64;

/// One pass to run: a rewrite of ours, LLVM's pass, or the first and then the second.
#[derive(Clone, Debug)]
pub(super) struct Step {
    /// The name, with any parameters or nested passes.
    pub text: String,
    pub rewrites: &'static [Rewrite],
    pub for_llvm: bool,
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
    let step = |rewrites: &'static [Rewrite], for_llvm| {
        vec![Step {
            text: text.to_owned(),
            rewrites,
            for_llvm,
        }]
    };
    if let Some(inner) = nested(text) {
        // Our passes work on whole modules, so a wrapper around one of them is dissolved.
        let inner = steps(inner)?;
        return Ok(if inner.iter().any(|step| !step.rewrites.is_empty()) {
            inner
        } else {
            step(&[], true)
        });
    }
    Ok(match find(text).map(|pass| &pass.action) {
        None => step(&[], true),
        Some(Action::Rewrite(rewrite)) => step(slice::from_ref(rewrite), false),
        Some(Action::Stages(rewrites)) => step(rewrites, false),
        Some(Action::Extend(rewrite)) => step(slice::from_ref(rewrite), true),
        Some(Action::Sequence(names)) => steps(&names.join(","))?,
    })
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
