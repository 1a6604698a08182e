//! Puts an outcome into words, with ANSI colours that `anstream` can strip.

use std::fmt::Write;
use std::iter::chain;
use std::path::Path;

use anstyle::{AnsiColor, Style};
use itertools::Itertools;

use super::changes;
use super::paths::shorten;
use crate::run::annotation::Annotation;
use crate::run::control::Stop;
use crate::run::outcome::{Outcome, Verdict};
use crate::script::quoting::quote;
use crate::shell::Halt;
use crate::shell::record::{Mismatch, StageRecord, Transcript};
use crate::suite::Test;
use crate::text::printable;
use crate::unix::child::Status;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();

/// How many lines are shown from each end of a long output.
const SHOWN_LINES: usize = 25;
/// How many of FileCheck's errors are listed above its diff.
const SHOWN_ERRORS: usize = 5;

/// How to present outcomes.
#[derive(Debug, Clone)]
pub struct Presentation {
    /// What the user types before `test` and `update`.
    pub command: String,
    /// Arguments that `test` and `update` need besides the test's path.
    pub flags: Vec<String>,
    /// Shows every command with all that was kept of its output, and not just what failed.
    pub show_all: bool,
    /// Uses ANSI colours. Without them, carets mark the words that differ in a diff.
    pub color: bool,
}

impl Default for Presentation {
    fn default() -> Self {
        Self {
            command: "lowerdeck".into(),
            flags: Vec::new(),
            show_all: false,
            color: false,
        }
    }
}

impl Presentation {
    /// A line with the command that applies `subcommand` to `test` alone.
    fn suggest(&self, label: &str, subcommand: &str, test: &Test) -> String {
        let path = test.invocation_path();
        let path = shorten(&path.to_string_lossy());
        let arguments = chain([&path], &self.flags).map(|it| quote(it)).join(" ");
        let command = &self.command;
        format!("{BOLD}{label}{BOLD:#} {command} {subcommand} {arguments}\n")
    }
}

impl Outcome {
    /// The reasons for the verdict, as lines. A plain pass has none.
    pub fn render(&self, test: &Test, presentation: &Presentation) -> String {
        let mut text = String::new();
        if self.transcript.halt.is_some() && self.verdict != Verdict::ExpectedFailure
            || presentation.show_all
        {
            text = transcript(test, &self.transcript, presentation);
        }
        if self.verdict.is_failure() || presentation.show_all {
            let shown_lines = if presentation.show_all {
                usize::MAX
            } else {
                SHOWN_LINES
            };
            output(&mut text, "lit", &self.lit_output, shown_lines);
        }
        if self.misses_stderr() {
            _ = writeln!(
                text,
                "{WARNING}hint:{WARNING:#} the tool wrote only to stderr; `2>&1` before the `|` sends that to FileCheck"
            );
        }
        if let Some(skip) = self.skip.as_ref().filter(|_| presentation.show_all) {
            _ = writeln!(text, "{skip}");
        }
        if presentation.show_all && self.skip.is_none() && !test.config.timeout.is_zero() {
            let seconds = test.config.timeout.as_secs_f64();
            _ = writeln!(text, "{DIM}time limit: {seconds} s{DIM:#}");
        }
        text.extend(self.problems(test).map(|problem| problem.render() + "\n"));
        if let Some(folder) = &self.kept_folder {
            _ = writeln!(text, "{BOLD}files:{BOLD:#}  {}", folder.display());
        }
        if self.verdict.is_failure() {
            text += &presentation.suggest("rerun: ", "test", test);
        }
        if let Some(stage) = self.failed_stage() {
            if let Some(command) = changes::command(test, &self.transcript) {
                _ = writeln!(text, "{BOLD}passes:{BOLD:#} {}", printable(&command));
            }
            let is_ir = test.path().extension().is_some_and(|it| it == "ll");
            if is_ir && matches!(stage.status, Status::Signal(_)) {
                text += &presentation.suggest("reduce:", "reduce", test);
            }
        }
        if self.is_stale {
            text += &presentation.suggest("update:", "update", test);
        }
        if presentation.color {
            text
        } else {
            anstream::adapter::strip_str(&text).to_string()
        }
    }
}

fn place(path: &Path, line: Option<usize>) -> String {
    let line = line.map(|line| format!(":{line}")).unwrap_or_default();
    let path = printable(&shorten(&path.to_string_lossy()));
    format!("{BOLD}{path}{line}:{BOLD:#}")
}

impl Annotation {
    /// One line with ANSI colours, in the manner of a compiler: `file:line: error: message`.
    pub fn render(&self) -> String {
        let (style, label) = if self.is_error {
            (ERROR, "error")
        } else {
            (WARNING, "warning")
        };
        let (place, message) = (place(&self.path, self.line), printable(&self.message));
        format!("{place} {style}{label}:{style:#} {message}")
    }
}

/// The line that failed and the commands to blame, or with `show_all` every line and command.
pub(crate) fn transcript(
    test: &Test,
    transcript: &Transcript,
    presentation: &Presentation,
) -> String {
    let (show_all, color) = (presentation.show_all, presentation.color);
    let mut text = String::new();
    let last = transcript.lines.len().saturating_sub(1);
    for line in &transcript.lines[if show_all { 0 } else { last }..] {
        let label = if line.line == 0 { "preamble" } else { "RUN" };
        let place = place(test.path(), Some(line.line).filter(|&line| line > 0));
        _ = writeln!(text, "{place} {label}: {}", printable(&shorten(&line.text)));
        let all = || line.pipelines.iter().flatten();
        let (stages, shown_lines) = match line.pipelines.last() {
            Some(last) if !show_all => (relevant_stages(last), SHOWN_LINES),
            _ => (Vec::from_iter(all()), usize::MAX),
        };
        for record in stages {
            // Stages with the same name are numbered.
            let same_name = || all().filter(|other| other.name == record.name);
            let name = match same_name().position(|other| std::ptr::eq(other, record)) {
                Some(index) if same_name().count() > 1 => format!("{} #{}", record.name, index + 1),
                _ => record.name.clone(),
            };
            stage(&mut text, &name, record, shown_lines, color);
        }
    }
    let message = match &transcript.halt {
        None | Some(Halt::Failed) => return text,
        Some(Halt::Stopped(Stop::Cancelled)) => "interrupted".into(),
        Some(Halt::Stopped(Stop::TimedOut)) => {
            format!("timed out after {} s", test.config.timeout.as_secs_f64())
        }
        Some(halt) => printable(&halt.to_string()),
    };
    text + &format!("{ERROR}error:{ERROR:#} {message}\n")
}

/// The stages of a failed pipeline that failed, or wrote to stderr.
fn relevant_stages(stages: &[StageRecord]) -> Vec<&StageRecord> {
    let mut has_failed = false;
    let is_relevant = |record: &&StageRecord| {
        if record.succeeded {
            return !record.stderr.trim().is_empty();
        }
        // A check of a failed tool's output fails too, which says nothing new.
        let follows_failure = std::mem::replace(&mut has_failed, true);
        !(follows_failure && record.is_check)
    };
    stages.iter().filter(is_relevant).collect()
}

fn stage(text: &mut String, name: &str, record: &StageRecord, shown_lines: usize, color: bool) {
    let style = if record.succeeded { DIM } else { ERROR };
    let note = match record.status {
        Status::Exit(0) if !record.succeeded => ", but it should have failed",
        _ => "",
    };
    let (name, status) = (printable(name), record.status);
    _ = writeln!(text, "{style}{name}: {status}{note}{style:#}");
    output(text, "stdout", &record.stdout, shown_lines);
    // The diff replaces FileCheck's own messages.
    let has_diff = record.mismatch.as_ref().is_some_and(|it| it.diff.is_some());
    if !has_diff || shown_lines > SHOWN_LINES {
        output(text, "stderr", &record.stderr, shown_lines);
    }
    if let Some(failed_check) = &record.mismatch {
        mismatch(text, failed_check, color);
    }
}

/// Writes the errors, the diff and the hints, if there is a diff.
fn mismatch(text: &mut String, mismatch: &Mismatch, color: bool) {
    let Some(diff) = &mismatch.diff else { return };
    for error in Annotation::of_mismatch(mismatch).take(SHOWN_ERRORS) {
        _ = writeln!(text, "{}", error.render());
    }
    if let Some(more @ 1..) = mismatch.errors.len().checked_sub(SHOWN_ERRORS) {
        _ = writeln!(text, "{DIM}... and {more} more{DIM:#}");
    }
    let file = mismatch.check_file.to_string_lossy();
    *text += &diff.render(color).replacen(&*file, &shorten(&file), 1);
    for hint in &mismatch.hints {
        let place = place(&mismatch.check_file, hint.line);
        let message = printable(&hint.message);
        _ = writeln!(text, "{place} {WARNING}hint:{WARNING:#} {message}");
    }
}

fn output(text: &mut String, name: &str, output: &str, shown_lines: usize) {
    let lines: Vec<_> = output.trim_end().lines().collect();
    let hidden = shown_lines..lines.len().saturating_sub(shown_lines);
    for (index, line) in lines.iter().enumerate() {
        if !hidden.contains(&index) {
            // Shorten only the path of a diagnostic. Any other may be what the test is about.
            let diagnostic = line.split_once(": error: ");
            let line = match diagnostic.or(line.split_once(": warning: ")) {
                Some((place, _)) => shorten(place) + &line[place.len()..],
                None => (*line).to_owned(),
            };
            _ = writeln!(text, "{DIM}{name} |{DIM:#} {}", printable(&line));
        } else if index == hidden.start {
            _ = writeln!(
                text,
                "{DIM}{name} | ... lines left out; -a shows more ...{DIM:#}"
            );
        }
    }
}
