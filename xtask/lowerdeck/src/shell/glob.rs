//! Expands `*` and `?` in words.

use std::fs;
use std::iter::zip;
use std::path::Path;

use globset::GlobBuilder;

use crate::syntax::Word;

/// The sorted paths that `word` matches from `folder`, or the word itself if there are none.
pub(super) fn expand(word: &Word, folder: &Path) -> Vec<String> {
    let mut paths = Vec::new();
    if let Some(glob) = &word.glob {
        paths.push(String::new());
        // Quoting never hides a slash, so both spellings have the same parts.
        for (pattern, plain) in zip(glob.split_inclusive('/'), word.text.split_inclusive('/')) {
            let matches = |start: &String| extend(start, pattern, plain, folder);
            paths = paths.iter().flat_map(matches).collect();
        }
        paths.retain(|path| folder.join(path).symlink_metadata().is_ok());
        paths.sort();
    }
    if paths.is_empty() {
        paths.push(word.text.clone());
    }
    paths
}

/// `start`, followed by each name in that folder which one part of a glob matches.
fn extend(start: &str, pattern: &str, plain: &str, folder: &Path) -> Vec<String> {
    let (pattern, slash) = pattern
        .strip_suffix('/')
        .map_or((pattern, ""), |pattern| (pattern, "/"));
    let glob = pattern
        .contains(['*', '?', '['])
        .then(|| GlobBuilder::new(pattern).backslash_escape(true).build());
    let Some(Ok(glob)) = glob else {
        return vec![format!("{start}{plain}")];
    };
    let matcher = glob.compile_matcher();
    fs::read_dir(folder.join(start))
        .into_iter()
        .flatten()
        .filter_map(|entry| entry.ok()?.file_name().into_string().ok())
        .filter(|name| matcher.is_match(name) && (plain.starts_with('.') || !name.starts_with('.')))
        .map(|name| format!("{start}{name}{slash}"))
        .collect()
}
