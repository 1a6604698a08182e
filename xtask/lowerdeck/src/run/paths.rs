//! Spells paths from the current folder, so that a failure is short and its commands can be pasted.

use std::path::Path;

use crate::script::quoting::{protect, release};

/// How many `../` a path may start with.
const MAX_PARENTS: usize = 2;

/// `path` from the current folder, if it lies within that.
pub(crate) fn short_path(path: &Path) -> &Path {
    let folder = std::env::current_dir().unwrap_or_default();
    let within = path.strip_prefix(folder).ok();
    within
        .filter(|within| !within.as_os_str().is_empty())
        .unwrap_or(path)
}

/// `text` with each absolute path in it made relative, where that is shorter.
pub(super) fn shorten(text: &str) -> String {
    shorten_from(&std::env::current_dir().unwrap_or_default(), text)
}

fn shorten_from(current: &Path, text: &str) -> String {
    let mut text = text.to_owned();
    for (depth, folder) in current.ancestors().take(MAX_PARENTS + 1).enumerate() {
        let (long, short) = (format!("{}/", folder.display()), "../".repeat(depth));
        if folder.parent().is_some() && short.len() < long.len() {
            // As it is, and as a shell command spells it.
            text = replace_start(&text, &long, &short);
            text = replace_start(&text, &release(&protect(&long)), &short);
        }
    }
    text
}

/// Replaces `long` where a path starts with it.
fn replace_start(text: &str, long: &str, short: &str) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for (at, _) in text.match_indices(long) {
        let (before, after) = (&text[..at], &text[at + long.len()..]);
        let word = before
            .rsplit([' ', '=', ',', '\'', '"', '<', '>', '@'])
            .next();
        // A flag such as `-I` may be joined to it.
        if word.is_some_and(|word| word.is_empty() || word.len() == 2 && word.starts_with('-')) {
            let name = after.split(' ').next().unwrap_or_default();
            let is_misread = short.is_empty() && (name.is_empty() || name.starts_with('-'));
            result.extend([&text[copied..at], if is_misread { "./" } else { short }]);
            copied = at + long.len();
        }
    }
    result + &text[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_paths_are_shortened() {
        for (text, short) in [
            (
                "cc -I/home/my\\ src/build/inc --out=/home/my\\ src/a.ll",
                "cc -Iinc --out=../a.ll",
            ),
            ("/home/my src/build/a.ll:3: error", "a.ll:3: error"),
            (
                "ls /home/my\\ src/build/ '/home/my src/build/-a'",
                "ls ./ './-a'",
            ),
            (
                "cat /mnt/home/a /usr/a /home/a",
                "cat /mnt/home/a /usr/a /home/a",
            ),
        ] {
            assert_eq!(shorten_from(Path::new("/home/my src/build"), text), short);
        }
    }
}
