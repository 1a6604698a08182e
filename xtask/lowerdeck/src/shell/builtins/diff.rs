//! `diff`, with the flags that lit's has.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use fancy_regex::Regex;
use similar::{Algorithm, DiffOp, DiffTag};

use super::call::{Call, Failure, Outcome};
use super::flags::Flags;
use crate::script::pattern;

/// After this long, a coarser diff will do.
const PATIENCE: Duration = Duration::from_secs(2);

struct Settings {
    /// What each run of blanks counts as, unless it counts as itself.
    blanks: Option<&'static str>,
    strip_cr: bool,
    ignored_lines: Option<Regex>,
    recursive: bool,
    unified: bool,
    context: usize,
}

pub(super) fn diff(call: &mut Call<'_>) -> Outcome {
    let flags = Flags::parse(
        call.args,
        &["b", "w", "u", "r", "U=", "I=", "strip-trailing-cr"],
    )?;
    let [old, new] = flags.operands[..] else {
        return Failure::usage("missing or extra operand");
    };
    let settings = Settings {
        blanks: flags
            .value("w")
            .map(|_| "")
            .or(flags.value("b").map(|_| " ")),
        strip_cr: flags.has(&["strip-trailing-cr"]),
        ignored_lines: flags
            .value("I")
            .map(|regex| pattern::compile(&format!("^(?:{regex})")))
            .transpose()
            .map_err(|error| Failure::Usage(error.to_string()))?,
        recursive: flags.has(&["r"]),
        unified: flags.has(&["u", "U"]),
        context: flags
            .value("U")
            .map_or(Ok(3), str::parse)
            .or_else(|_| Failure::usage("-U takes a number of lines"))?,
    };
    if settings.compare(call, old, new)? {
        Ok(())
    } else {
        Err(Failure::Exit(1))
    }
}

impl Settings {
    /// Prints the differences, and says whether there are none.
    fn compare(&self, call: &mut Call<'_>, old: &str, new: &str) -> Outcome<bool> {
        let report = match [old, new].map(|name| self.recursive && call.path(name).is_dir()) {
            [true, true] => return self.compare_folders(call, old, new),
            [true, false] => {
                format!("File {old} is a directory while file {new} is a regular file\n")
                    .into_bytes()
            }
            [false, true] => {
                format!("File {old} is a regular file while file {new} is a directory\n")
                    .into_bytes()
            }
            [false, false] => {
                let old_text = call.read(old)?;
                let new_text = if old == new {
                    old_text.clone()
                } else {
                    call.read(new)?
                };
                self.describe([old, new], [&self.lines(&old_text), &self.lines(&new_text)])
            }
        };
        call.print(&report)?;
        Ok(report.is_empty())
    }

    fn compare_folders(&self, call: &mut Call<'_>, old: &str, new: &str) -> Outcome<bool> {
        let list = |folder| -> Outcome<BTreeSet<_>> {
            let names = fs::read_dir(call.path(folder))
                .and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
            names.map_err(Failure::about(folder))
        };
        let (in_old, in_new) = (list(old)?, list(new)?);
        let mut same = in_old == in_new;
        for name in in_old.union(&in_new) {
            let shown = name.display();
            match (in_old.contains(name), in_new.contains(name)) {
                (true, true) => {
                    same &=
                        self.compare(call, &format!("{old}/{shown}"), &format!("{new}/{shown}"))?
                }
                (is_old, _) => call.print(
                    format!("Only in {}: {shown}\n", if is_old { old } else { new }).as_bytes(),
                )?,
            }
        }
        Ok(same)
    }

    /// The lines of `text` as they are compared.
    fn lines<'a>(&self, text: &'a [u8]) -> Vec<Cow<'a, [u8]>> {
        let counts = |line: &&[u8]| {
            !self
                .ignored_lines
                .as_ref()
                .is_some_and(|regex| regex.is_match(&line.to_str_lossy()).unwrap_or(false))
        };
        let normalize = |line: &'a [u8]| match (self.blanks, line.strip_suffix(b"\r\n")) {
            (Some(blank), _) => [&bstr::join(blank, line.fields())[..], b"\n"]
                .concat()
                .into(),
            (None, Some(line)) if self.strip_cr => [line, b"\n"].concat().into(),
            _ => line.into(),
        };
        text.lines_with_terminator()
            .filter(counts)
            .map(normalize)
            .collect()
    }

    fn describe(
        &self,
        [old_name, new_name]: [&str; 2],
        [old, new]: [&[Cow<'_, [u8]>]; 2],
    ) -> Vec<u8> {
        if old == new {
            return Vec::new();
        }
        let edits = similar::capture_diff_slices_deadline(
            Algorithm::Myers,
            old,
            new,
            Some(Instant::now() + PATIENCE),
        );
        let marks = if self.unified {
            ["---", "+++"]
        } else {
            ["***", "---"]
        };
        let mut report = format!("{} {old_name}\n{} {new_name}\n", marks[0], marks[1]).into_bytes();
        for hunk in similar::group_diff_ops(edits, self.context.min(old.len())) {
            if self.unified {
                unified_hunk(&mut report, &hunk, old, new);
            } else {
                report.extend(b"***************\n");
                context_side(
                    &mut report,
                    &hunk,
                    old,
                    DiffOp::old_range,
                    (DiffTag::Delete, "- ", "*"),
                );
                context_side(
                    &mut report,
                    &hunk,
                    new,
                    DiffOp::new_range,
                    (DiffTag::Insert, "+ ", "-"),
                );
            }
        }
        report
    }
}

fn push_lines(report: &mut Vec<u8>, mark: &str, lines: &[Cow<'_, [u8]>]) {
    for line in lines {
        report.extend(
            [
                mark.as_bytes(),
                line.strip_suffix(b"\n").unwrap_or(line),
                b"\n",
            ]
            .concat(),
        );
    }
}

fn unified_hunk(
    report: &mut Vec<u8>,
    hunk: &[DiffOp],
    old: &[Cow<'_, [u8]>],
    new: &[Cow<'_, [u8]>],
) {
    report.extend(format!("{}\n", similar::udiff::UnifiedHunkHeader::new(hunk)).bytes());
    for edit in hunk {
        if edit.tag() == DiffTag::Equal {
            push_lines(report, " ", &old[edit.old_range()]);
        } else {
            push_lines(report, "-", &old[edit.old_range()]);
            push_lines(report, "+", &new[edit.new_range()]);
        }
    }
}

/// One file's half of a hunk in the context format.
fn context_side(
    report: &mut Vec<u8>,
    hunk: &[DiffOp],
    lines: &[Cow<'_, [u8]>],
    range: fn(&DiffOp) -> Range<usize>,
    (own_tag, own_mark, rule): (DiffTag, &str, &str),
) {
    let (first, last) = (range(&hunk[0]).start + 1, range(&hunk[hunk.len() - 1]).end);
    let span = if first < last {
        format!("{first},{last}")
    } else {
        last.to_string()
    };
    report.extend(format!("{} {span} {}\n", rule.repeat(3), rule.repeat(4)).bytes());
    if hunk
        .iter()
        .any(|edit| [own_tag, DiffTag::Replace].contains(&edit.tag()))
    {
        for edit in hunk {
            let mark = match edit.tag() {
                DiffTag::Equal => "  ",
                DiffTag::Replace => "! ",
                _ => own_mark,
            };
            push_lines(report, mark, &lines[range(edit)]);
        }
    }
}
