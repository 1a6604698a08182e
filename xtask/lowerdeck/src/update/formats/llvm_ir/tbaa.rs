//! From version 6, the capture of a TBAA tag is named for the type that it accesses.

use rustc_hash::FxHashMap;

use super::globals::{Globals, Section};
use crate::update::text::static_regex;

/// The word that goes before `_TBAA` for each tag (`!4`) that `output` uses. It is empty if any tag
/// is of the new struct-path format, whose types do not start with their names.
pub(super) fn type_words<'a>(
    output: &'a str,
    globals: &Globals<'a>,
) -> Option<FxHashMap<&'a str, String>> {
    let metadata = globals.section(Section::Metadata).iter();
    let nodes = FxHashMap::from_iter(metadata.filter_map(|node| node.line.split_once(" = !{")));
    let mut words = FxHashMap::default();
    for attachment in static_regex!("!tbaa ![0-9]+").find_iter(output) {
        let tag = attachment.as_str().trim_start_matches("!tbaa ");
        if !words.contains_key(tag) {
            let accessed = nodes.get(tag)?.split(',').nth(1)?.trim();
            let name = nodes
                .get(accessed)?
                .trim_end_matches('}')
                .split(',')
                .next()?;
            words.insert(tag, word(name.strip_prefix("!\"")?.strip_suffix('"')?));
        }
    }
    Some(words)
}

fn word(type_name: &str) -> String {
    let (name, suffix) = match type_name.split_once(' ') {
        Some((_, pointee)) if type_name.starts_with('p') => (pointee.trim_start(), "ptr"),
        _ if type_name.starts_with("any") => ("any", "ptr"),
        _ => (type_name, ""),
    };
    let is_char = name.starts_with("omnipotent");
    [if is_char { "char" } else { name }, suffix].concat()
}
