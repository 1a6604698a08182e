//! `%if CONDITION %{ ... %} %else %{ ... %}`.

use super::error::{MAX_NESTING, Malformed};

/// Decides whether a condition holds.
pub(crate) type Decide<'a> = dyn FnMut(&str) -> Result<bool, Malformed> + 'a;

/// Replaces each `%if` in `line` by the branch that `decide` picks.
pub(crate) fn resolve(mut line: &str, decide: &mut Decide<'_>) -> Result<String, Malformed> {
    branch(&mut line, 0, decide)
}

/// Reads up to and including the `%}` that closes this depth, or to the end at depth 0.
fn branch(rest: &mut &str, depth: usize, decide: &mut Decide<'_>) -> Result<String, Malformed> {
    if depth > MAX_NESTING {
        return Err(Malformed::TooDeep("`%if`"));
    }
    let mut text = String::new();
    while let Some((before, after)) = rest.split_once('%') {
        text += before;
        *rest = after;
        if let Some(after) = after.strip_prefix("if ") {
            *rest = after;
            text += &conditional(rest, depth, decide)?;
        } else if let Some(after) = after.strip_prefix('}').filter(|_| depth > 0) {
            *rest = after;
            return Ok(text);
        } else {
            text.push('%');
        }
    }
    if depth > 0 {
        return Err(Malformed::MissingBrace("%}", "%if"));
    }
    Ok(text + rest)
}

fn conditional(
    rest: &mut &str,
    depth: usize,
    decide: &mut Decide<'_>,
) -> Result<String, Malformed> {
    let (condition, after) = rest
        .split_once("%{")
        .ok_or(Malformed::MissingBrace("%{", "%if"))?;
    *rest = after;
    let then = branch(rest, depth + 1, decide)?;
    let mut otherwise = String::new();
    if let Some(after) = rest.trim_start().strip_prefix("%else") {
        *rest = after
            .trim_start()
            .strip_prefix("%{")
            .ok_or(Malformed::MissingBrace("%{", "%else"))?;
        otherwise = branch(rest, depth + 1, decide)?;
    }
    Ok(if decide(condition)? { then } else { otherwise })
}
