//! A unified diff of a test's old and new lines, for `--diff`, `--check` and `--review`.

use std::fmt::Write;
use std::time::{Duration, Instant};

use anstyle::{AnsiColor, Style};
use similar::algorithms::{Capture, Replace, diff_slices_deadline};
use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, ChangeTag, group_diff_ops};

use crate::text::printable;

const CONTEXT_LINES: usize = 3;
/// After this long, the diff settles for larger hunks.
const MAX_TIME: Duration = Duration::from_secs(1);

/// The diff, with ANSI colours.
pub(crate) fn unified(name: &str, old: &[&str], new: &[&str]) -> String {
    // `TextDiff` also slides hunks together, in time that is quadratic in their number.
    let mut edits = Replace::new(Capture::new());
    let deadline = Some(Instant::now() + MAX_TIME);
    let Ok(()) = diff_slices_deadline(Algorithm::Patience, &mut edits, old, new, deadline);

    let name = printable(name);
    let (bold, cyan) = (Style::new().bold(), AnsiColor::Cyan.on_default());
    let mut text = format!("{bold}--- {name}{bold:#}\n{bold}+++ {name}{bold:#}\n");
    for hunk in group_diff_ops(edits.into_inner().into_ops(), CONTEXT_LINES) {
        _ = writeln!(text, "{cyan}{}{cyan:#}", UnifiedHunkHeader::new(&hunk));
        for line in hunk.iter().flat_map(|edit| edit.iter_changes(old, new)) {
            let style = match line.tag() {
                ChangeTag::Equal => Style::new(),
                ChangeTag::Delete => AnsiColor::Red.on_default(),
                ChangeTag::Insert => AnsiColor::Green.on_default(),
            };
            let (sign, line) = (line.tag(), printable(line.value()));
            _ = writeln!(text, "{style}{sign}{line}{style:#}");
        }
    }
    text
}
