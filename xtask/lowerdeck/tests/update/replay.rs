//! A harness that updates a test in this process, with tools that print given text.

use clap::Parser;
use lowerdeck::Annotation;
use lowerdeck::update::{Flags, Plan, Reach};

use crate::support::Suite;

/// Prints the output that its first argument numbers, and logs the call.
const TOOL: &str = "#!/bin/sh\necho >> ${0%/*}/../calls; exec cat ${0%/*}/../output$1\n";

/// An output in each format, for a function `f` that returns 1.
pub(crate) const IR: &str = "define i8 @f() {\n  ret i8 1\n}\n";
pub(crate) const ASSEMBLY: &str = "f: # @f\n# %bb.0:\n\tmovb $1, %al\n\tretq\n# -- End function\n";
pub(crate) const MIR: &str = "---\nname: f\nbody: |\n  bb.0:\n    RET 1\n...\n";
pub(crate) const ANALYSIS: &str = "Printing analysis 'A' for function 'f':\ncost 1\n";
pub(crate) const MLIR: &str = "func.func @f() {\n  return 1\n}\n";

#[derive(Parser)]
#[command(no_binary_name = true)]
pub(crate) struct Args {
    #[command(flatten)]
    pub flags: Flags,
}

/// `text`, which is about `f`, and then the same for `g`.
pub(crate) fn with_g(text: &str) -> String {
    let names = [("@f", "@g"), ("f:", "g:"), (": f", ": g"), ("'f'", "'g'")];
    let renamed = names
        .iter()
        .fold(text.to_owned(), |it, (f, g)| it.replace(f, g));
    format!("{text}{renamed}")
}

pub(crate) struct Replay(Suite);

impl Replay {
    /// Each run is a tool with any flags, FileCheck's prefixes with any flags, and the output.
    pub(crate) fn new(runs: &[(&str, &str, &str)], source: &str) -> Self {
        let marker = match source {
            _ if source.contains("func.func") => "//",
            _ if source.starts_with("---") => "#",
            _ => ";",
        };
        let (suite, mut test) = (Suite::new(&[]), String::new());
        for (number, (command, prefixes, output)) in runs.iter().enumerate() {
            let (tool, flags) = command.split_once(' ').unwrap_or((command, ""));
            suite.write(&format!("../bin/{tool}"), TOOL);
            suite.write(&format!("../output{number}"), output);
            let check = format!("FileCheck %s --check-prefixes={prefixes}");
            test += &format!("{marker} RUN: {tool} {number} {flags} | {check}\n");
        }
        suite.write("a.ll", test + source);
        Self(suite)
    }

    /// One run, with the prefix `CHECK`.
    pub(crate) fn of(tool: &str, output: &str, source: &str) -> Self {
        Self::new(&[(tool, "CHECK", output)], source)
    }

    /// A test whose `opt` changes nothing.
    pub(crate) fn ir(ir: &str) -> Self {
        Self::of("opt", ir, ir)
    }

    pub(crate) fn text(&self) -> String {
        self.0.read("a.ll")
    }

    /// How often the tools have run.
    pub(crate) fn calls(&self) -> usize {
        self.0.read("../calls").len()
    }

    /// Replaces the first `from` in the test.
    #[track_caller]
    pub(crate) fn edit(self, from: &str, to: &str) -> Self {
        self.0
            .write("a.ll", self.has(from).text().replacen(from, to, 1));
        self
    }

    /// Makes the run with this index print something else.
    pub(crate) fn printing(self, run: usize, output: &str) -> Self {
        self.0.write(&format!("../output{run}"), output);
        self
    }

    /// Updates the test, losses or not, and returns a line for each thing that there is to say.
    pub(crate) fn report(&self, args: &str, reach: Reach) -> String {
        let options = lowerdeck::Options {
            path: vec![self.0.path("../bin")],
            ..Default::default()
        };
        let found = lowerdeck::discover(&[self.0.path("a.ll")], &options).unwrap();
        let flags = Args::parse_from(shlex::split(args).unwrap()).flags;
        let lines = |kind: &str, annotations: &[Annotation]| {
            let place = |it: &Annotation| it.line.map_or(String::new(), |it| format!(" at {it}"));
            let line = |it| format!("{kind}{}: {}\n", place(it), it.message);
            String::from_iter(annotations.iter().map(line))
        };
        match found.tests[0].plan_update(&flags, reach) {
            Err(refusal) => format!("refused: {refusal}\n"),
            Ok(Plan::Leave(reason)) => format!("left: {reason}\n"),
            Ok(Plan::Current(warnings)) => lines("warning", &warnings) + "current\n",
            Ok(Plan::Change(change)) => {
                self.0.write("a.ll", change.text());
                lines("warning", change.warnings()) + &lines("loss", change.losses())
            }
        }
    }

    /// Names the test to an update, which must change it.
    #[track_caller]
    pub(crate) fn update(self, args: &str) -> Self {
        let before = self.text();
        let report = self.report(args, Reach::All);
        assert_ne!(self.text(), before, "{report}");
        self
    }

    #[track_caller]
    pub(crate) fn has(&self, part: &str) -> &Self {
        assert!(
            self.text().contains(part),
            "no `{part}` in:\n{}",
            self.text()
        );
        self
    }

    #[track_caller]
    pub(crate) fn lacks(&self, part: &str) -> &Self {
        assert!(!self.text().contains(part), "`{part}` in:\n{}", self.text());
        self
    }

    /// The prefixes of the checks that have `part`, from top to bottom.
    pub(crate) fn prefixes_of(&self, part: &str) -> String {
        let text = self.text();
        let lines = text.lines().filter(|line| line.contains(part));
        let checks = lines.filter_map(|line| line.trim_start().strip_prefix("; "));
        Vec::from_iter(checks.filter_map(|check| check.split([':', '-']).next())).join(" ")
    }
}
