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

/// After this long, the search for the shortest diff stops, and a longer one is printed.
const DIFF_TIME: Duration = Duration::from_secs(2);

type Lines<'a> = [Cow<'a, [u8]>];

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
    let known = ["b", "w", "u", "r", "U=", "I=", "strip-trailing-cr"];
    let flags = Flags::parse(call.args, &known)?;
    let [old, new] = flags.operands[..] else {
        return Failure::usage("missing or extra operand");
    };
    let ignored_lines = flags.value("I").map(|regex| {
        pattern::compile(&format!("^(?:{regex})")).map_err(|it| Failure::Usage(it.to_string()))
    });
    let context = flags.value("U").unwrap_or("3").parse();
    let settings = Settings {
        blanks: (flags.has(&["w"]).then_some("")).or(flags.has(&["b"]).then_some(" ")),
        strip_cr: flags.has(&["strip-trailing-cr"]),
        ignored_lines: ignored_lines.transpose()?,
        recursive: flags.has(&["r"]),
        unified: flags.has(&["u", "U"]),
        context: context.or_else(|_| Failure::usage("-U takes a number of lines"))?,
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
        let kind = |is_folder| {
            if is_folder {
                "directory"
            } else {
                "regular file"
            }
        };
        let report = match [old, new].map(|name| self.recursive && call.path(name).is_dir()) {
            [true, true] => return self.compare_folders(call, old, new),
            [false, false] => {
                let old_text = call.read(old)?;
                let new_text = if old == new {
                    old_text.clone()
                } else {
                    call.read(new)?
                };
                self.describe([old, new], [&self.lines(&old_text), &self.lines(&new_text)])
            }
            mixed => {
                let [old_kind, new_kind] = mixed.map(kind);
                format!("File {old} is a {old_kind} while file {new} is a {new_kind}\n").into()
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
            if in_old.contains(name) && in_new.contains(name) {
                same &= self.compare(call, &format!("{old}/{shown}"), &format!("{new}/{shown}"))?;
            } else {
                let folder = if in_old.contains(name) { old } else { new };
                call.print(format!("Only in {folder}: {shown}\n").as_bytes())?;
            }
        }
        Ok(same)
    }

    /// The lines of `text` as they are compared.
    fn lines<'a>(&self, text: &'a [u8]) -> Vec<Cow<'a, [u8]>> {
        let is_compared = |line: &&[u8]| match &self.ignored_lines {
            Some(regex) => !regex.is_match(&line.to_str_lossy()).unwrap_or(false),
            None => true,
        };
        let normalize = |line: &'a [u8]| match (self.blanks, line.strip_suffix(b"\r\n")) {
            (Some(blank), _) => [&bstr::join(blank, line.fields())[..], b"\n"]
                .concat()
                .into(),
            (None, Some(line)) if self.strip_cr => [line, b"\n"].concat().into(),
            _ => line.into(),
        };
        text.lines_with_terminator()
            .filter(is_compared)
            .map(normalize)
            .collect()
    }

    fn describe(&self, [old_name, new_name]: [&str; 2], [old, new]: [&Lines<'_>; 2]) -> Vec<u8> {
        if old == new {
            return Vec::new();
        }
        let deadline = Some(Instant::now() + DIFF_TIME);
        let edits = similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, deadline);
        let mut report = Vec::from(match self.unified {
            true => format!("--- {old_name}\n+++ {new_name}\n"),
            false => format!("*** {old_name}\n--- {new_name}\n"),
        });
        for hunk in similar::group_diff_ops(edits, self.context.min(old.len())) {
            if self.unified {
                unified_hunk(&mut report, &hunk, old, new);
            } else {
                report.extend(b"***************\n");
                context_half(&mut report, &hunk, old, DiffTag::Delete);
                context_half(&mut report, &hunk, new, DiffTag::Insert);
            }
        }
        report
    }
}

fn push_lines(report: &mut Vec<u8>, mark: &str, lines: &Lines<'_>) {
    for line in lines {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        report.extend([mark.as_bytes(), line, b"\n"].concat());
    }
}

fn unified_hunk(report: &mut Vec<u8>, hunk: &[DiffOp], old: &Lines<'_>, new: &Lines<'_>) {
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

/// One file's half of a hunk in the context format: the old one's for `Delete`, else the new one's.
fn context_half(report: &mut Vec<u8>, hunk: &[DiffOp], lines: &Lines<'_>, own_tag: DiffTag) {
    let (range, own_mark, rule): (fn(&DiffOp) -> Range<usize>, _, _) = match own_tag {
        DiffTag::Delete => (DiffOp::old_range, "- ", "*"),
        _ => (DiffOp::new_range, "+ ", "-"),
    };
    let (first, last) = (range(&hunk[0]).start + 1, range(&hunk[hunk.len() - 1]).end);
    let span = if first < last {
        format!("{first},{last}")
    } else {
        last.to_string()
    };
    report.extend(format!("{} {span} {}\n", rule.repeat(3), rule.repeat(4)).bytes());
    let is_change = |edit: &DiffOp| [own_tag, DiffTag::Replace].contains(&edit.tag());
    if hunk.iter().any(is_change) {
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
