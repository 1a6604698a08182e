//! Finds the functions in assembly, by the comments and directives that `llc` puts around them.

use std::borrow::Cow;

use super::targets::{Dialect, Target};
use crate::update::formats::llvm_ir::syntax::plain_name;
use crate::update::text::static_regex;

pub(super) struct Found<'a> {
    /// As in the IR.
    pub name: Cow<'a, str>,
    /// As in the assembly, such as `_main`.
    pub symbol: &'a str,
    /// What follows the symbol.
    pub tail: &'static str,
    pub body: &'a str,
}

pub(super) fn functions<'a>(text: &'a str, target: &Target) -> Vec<Found<'a>> {
    // What follows the last end is data.
    let mut parts = Vec::from_iter(text.split("-- End function"));
    parts.pop();
    let function = |part: &'a str| {
        let part = &part[..part.rfind('\n')? + 1];
        match target.dialect {
            Dialect::Ptx => with_parameters(part),
            Dialect::SpirV => spirv(part),
            _ => labelled(part, target),
        }
    };
    match target.dialect {
        Dialect::SpirV if text.matches("= OpFunction ").count() > 1 => Vec::new(),
        _ => parts.into_iter().filter_map(function).collect(),
    }
}

/// The function that `part` ends with. Before it there may be data, with labels of its own.
fn labelled<'a>(part: &'a str, target: &Target) -> Option<Found<'a>> {
    let commented = static_regex!(r#"(?m)^("[^"\n]*"|[^ \t\n:]+):[ \t]+[#/;!@]+ @.+\n"#);
    // A private function has no such comment, but its label is the last one like `f:  # @f`.
    let announcement = part.find("-- Begin function ");
    let begin = announcement.unwrap_or(0);
    let mut labels = commented.find_iter(&part[begin..]);
    let label = if announcement.is_some() {
        labels.next()
    } else {
        labels.last()
    };
    let commented = label.and_then(|label| {
        let (symbol, name) = split_label(label.as_str())?;
        Some((symbol, name, begin + label.end()))
    });
    // 32-bit PowerPC puts the comment on the label of some data right above.
    let exact = commented.filter(|(symbol, name, _)| symbol.ends_with(name));
    let (symbol, name, end) = exact.or_else(|| uncommented(part, begin)).or(commented)?;
    let mut function = &part[end..];
    // On AIX, a traceback table follows the code.
    if target.dialect == Dialect::PowerPc
        && let Some(table) = function.find(&format!("\nL..{name}"))
    {
        function = &function[..=table];
    }
    // Arm64EC puts a `#` before the names of native functions.
    let name = match plain_name(name) {
        name if name.starts_with('#') => name[1..].to_owned().into(),
        name => name,
    };
    Some(Found {
        name,
        symbol,
        tail: ":",
        body: target.body(function),
    })
}

/// The symbol and the name in `_main:    ## @main`.
fn split_label(line: &str) -> Option<(&str, &str)> {
    let quoted = line
        .strip_prefix('"')
        .and_then(|rest| rest.find('"'))
        .unwrap_or(0);
    let (symbol, comment) = line.split_at(quoted + line[quoted..].find(':')?);
    let comment = comment[1..].trim_start().split_once(" @")?.1.trim_end();
    let name = comment
        .split(' ')
        .next()
        .filter(|_| !comment.starts_with('"'));
    Some((symbol, name.unwrap_or(comment)))
}

/// The symbol, the name and the end of a label that only `-- Begin function` announces.
fn uncommented(part: &str, begin: usize) -> Option<(&str, &str, usize)> {
    let name = part[begin..]
        .strip_prefix("-- Begin function ")?
        .lines()
        .next()?;
    ["", ".", "_"].into_iter().find_map(|lead| {
        let start = begin + part[begin..].find(&format!("\n{lead}{name}:"))? + 1;
        let end = start + part[start..].find('\n')? + 1;
        Some((&part[start..][..lead.len() + name.len()], name, end))
    })
}

/// A function of PTX, such as `.visible .func (.param .b32 func_retval0) f(`.
fn with_parameters(part: &str) -> Option<Found<'_>> {
    let header = static_regex!(
        r"(?m)^(\.[a-z]+ +)+(\([^)]*\) *)?(?<name>[^( \n]+)\([^)]*\)([ \t\n]*//.*)?\n"
    );
    let header = header.captures_iter(part).last()?;
    let symbol = header.name("name")?.as_str();
    let body = part[header.get_match().end()..].trim_end();
    Some(Found {
        name: symbol.into(),
        symbol,
        tail: "(",
        body,
    })
}

/// LLVM's format leaves ids literal and labels a function by its bare name. That works for a
/// module of one function with unnamed parameters. Any other is better checked line by line.
fn spirv(part: &str) -> Option<Found<'_>> {
    let (before, after) = part.split_once("-- Begin function ")?;
    let body = part[before.rfind('\n')? + 1..].trim();
    let mut parameters = body
        .lines()
        .filter_map(|line| line.split_once(" = OpFunctionParameter"));
    let is_named = |(id, _): (&str, _)| before.contains(&format!("OpName {} ", id.trim()));
    let symbol = after.lines().next().filter(|_| !parameters.any(is_named))?;
    Some(Found {
        name: symbol.into(),
        symbol,
        tail: "",
        body,
    })
}
