//! From version 6, the capture of a TBAA tag is named for the type that it accesses.

use rustc_hash::FxHashMap;

/// The word that goes before `_TBAA` for each tag (`!4`) that `output` uses. It is empty if any tag
/// is of the new struct-path format, whose types do not start with their names.
pub(crate) fn type_words<'a>(
    output: &'a str,
    metadata: impl Iterator<Item = &'a str>,
) -> Option<FxHashMap<&'a str, String>> {
    const ATTACHMENT: &str = "!tbaa ";
    let mut tags = memchr::memmem::find_iter(output.as_bytes(), "!tbaa !").peekable();
    tags.peek()?;
    let nodes: FxHashMap<_, _> = metadata
        .filter_map(|line| line.split_once(" = !{"))
        .collect();
    let mut words = FxHashMap::default();
    for start in tags.map(|at| at + ATTACHMENT.len()) {
        let digits = output[start + 1..]
            .bytes()
            .take_while(u8::is_ascii_digit)
            .count();
        let tag = &output[start..=start + digits];
        if digits > 0 && !words.contains_key(tag) {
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
    let short = |name: &str| {
        if name.starts_with("omnipotent") {
            "char"
        } else {
            name
        }
        .to_owned()
    };
    match type_name.split_once(' ') {
        Some((_, pointee)) if type_name.starts_with('p') => short(pointee.trim_start()) + "ptr",
        _ if type_name.starts_with("any") => "anyptr".to_owned(),
        _ => short(type_name),
    }
}
