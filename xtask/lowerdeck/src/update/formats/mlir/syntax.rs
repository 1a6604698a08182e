//! The little that the updater must know of MLIR's syntax, in any dialect.

use std::borrow::Cow;
use std::ops::Range;

use itertools::merge;

use crate::update::counter::Counter;
use crate::update::formats::llvm_ir::syntax::{in_name, plain_name};
use crate::update::text::{find_unquoted, leading, static_regex};

/// The symbol of an op that looks like a function: `hw.module private @top(`, or in the generic
/// form, an op with a function type and a name.
pub(super) fn function_name(line: &str) -> Option<Cow<'_, str>> {
    let custom = static_regex!(
        r#"^[ \t]*(?<op>[a-z_0-9]+(\.[a-zA-Z_0-9]+)+) ([a-z_]+ )*@(?<name>"[^"]*"|[-a-zA-Z$._0-9]+) ?[(<]"#
    );
    let generic = static_regex!(
        r#"^[ \t]*"(?<op>[^"]+)"\(\) <\{(.*_type = .*sym_name"? = (?<name>"[^"]*")|.*sym_name"? = (?<first>"[^"]*").*_type = )"#
    );
    let found = match line.contains("sym_name") {
        true => generic.captures(line),
        false => line.contains('@').then(|| custom.captures(line))?,
    }?;
    let name = found.name("name").or(found.name("first"))?;
    (!found["op"].contains("call")).then(|| plain_name(name.as_str()))
}

/// Numbers the functions that share a name, as the parts of a split file may: `main`, `main#2`.
pub(super) fn unique_key<'a>(name: Cow<'a, str>, seen: &mut Counter<Cow<'a, str>>) -> Cow<'a, str> {
    match seen.add(name.clone()) {
        0 => name,
        earlier => format!("{name}#{}", earlier + 1).into(),
    }
}

/// Undoes [`unique_key`]: the name as it is written, and how many functions had it before.
pub(super) fn split_key(key: &str) -> (&str, usize) {
    let numbered = key.rsplit_once('#');
    let numbered = numbered
        .and_then(|(name, count)| Some((name, count.parse::<usize>().ok()?.checked_sub(1)?)));
    numbered.unwrap_or((key, 0))
}

/// The `%values` and `^blocks` of `line`, outside strings.
pub(super) fn names(line: &str) -> impl Iterator<Item = Range<usize>> {
    merge(find_unquoted(line, b'%'), find_unquoted(line, b'^')).filter_map(|start| {
        let length = leading(&line[start + 1..], in_name).len();
        (length > 0).then_some(start..start + 1 + length)
    })
}
