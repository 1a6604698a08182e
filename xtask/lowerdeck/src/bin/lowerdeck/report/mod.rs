//! Hands each outcome to the console, and at the end to the summary and the report files.

mod console;
mod files;
mod flags;
pub(crate) mod github;
mod results;
mod summary;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use anyhow::{Context, Result};
use console::Console;
use flags::Tests;
use lowerdeck::{Outcome, Presentation, Test, Verdict};
use results::TestResult;

pub(crate) use flags::ReportArgs;

pub(crate) fn print_error(error: &anyhow::Error) {
    let style = console::style(Verdict::Fail);
    _ = writeln!(anstream::stderr(), "{style}error:{style:#} {error:#}");
}

pub(crate) struct Report<'a> {
    args: &'a ReportArgs,
    presentation: Presentation,
    console: Console,
    /// The tests that get a line even if there is nothing to say about them.
    listed: Tests,
    /// One for each test, in the same order.
    results: Vec<TestResult<'a>>,
    started: Instant,
}

impl<'a> Report<'a> {
    pub(crate) fn new(args: &'a ReportArgs, presentation: Presentation, tests: &'a [Test]) -> Self {
        let is_brief = args.succinct || args.quiet;
        let wants_bar = !args.no_progress_bar && !args.quiet;
        let console = Console::new(tests.len(), wants_bar);
        let by_default = args.shows_all() || !is_brief && (args.verbose > 0 || !console.has_bar());
        let default = if by_default {
            Tests::All
        } else {
            Tests::Failed
        };
        let presentation = Presentation {
            show_all: args.shows_all(),
            color: console.has_colour,
            ..presentation
        };
        Self {
            args,
            presentation,
            console,
            listed: args.print_result_after.unwrap_or(default),
            results: tests.iter().map(TestResult::not_run).collect(),
            started: Instant::now(),
        }
    }

    pub(crate) fn add(&mut self, index: usize, outcome: Outcome) -> io::Result<()> {
        let test = self.results[index].test;
        let rendered = outcome.render(test, &self.presentation);
        let mut details: String = rendered
            .lines()
            .flat_map(|line| ["  ", line, "\n"])
            .collect();
        let is_filed = self.args.files().next().is_some();
        let plain = if is_filed {
            anstream::adapter::strip_str(&rendered).to_string()
        } else {
            String::new()
        };
        if !self.args.shows_details(outcome.verdict) {
            details.clear();
        } else if github::is_active() && !details.is_empty() {
            details = github::annotate(&details, &outcome.annotations(test), &test.name());
        }
        let (name, is_wanted) = (self.name(test), self.listed.include(outcome.verdict));
        let printed = self
            .console
            .show(&name, outcome.verdict, &details, is_wanted);
        self.results[index] = TestResult {
            test,
            verdict: outcome.verdict,
            started: SystemTime::now() - outcome.elapsed,
            elapsed: outcome.elapsed,
            skip: outcome.skip,
            details: plain,
        };
        printed
    }

    /// Writes the files and the summary. A failure to write one does not keep the others back.
    pub(crate) fn finish(mut self) -> Result<()> {
        let elapsed = self.started.elapsed();
        self.results
            .sort_by_key(|result| (result.test.suite_name(), result.test.path().as_os_str()));
        let mut text = String::new();
        if self.args.time_tests {
            text += &summary::slowest(&self.results);
        }
        let name = |test: &Test| self.name(test);
        for verdict in self.args.listed() {
            let heading = format!("{} tests:", verdict.code());
            text += &summary::list(&heading, &self.results, |it| it == verdict, name);
        }
        if !self.args.quiet && !self.args.terse_summary {
            text += &summary::counts(&self.results);
            text += &summary::list("Failed tests:", &self.results, Verdict::is_failure, name);
        }
        text += &summary::closing_line(&self.results);

        if self.args.report_failures_only {
            self.results.retain(|result| result.verdict.is_failure());
        }
        let write = |(path, format): (&PathBuf, files::Format)| {
            let is_unique = self.args.use_unique_output_file_name;
            let path = if is_unique { &unique(path) } else { path };
            lowerdeck::replace_file(path, format(&self.results, elapsed)?.as_bytes())
                .with_context(|| format!("cannot write {}", path.display()))
        };
        let written = Vec::from_iter(self.args.files().map(write));
        let printed = self.console.close(&text).map_err(Into::into);
        written.into_iter().chain([printed]).collect()
    }

    fn name(&self, test: &Test) -> String {
        if self.args.relative_paths {
            test.short_path()
        } else {
            test.to_string()
        }
    }
}

fn unique(path: &Path) -> PathBuf {
    let marked = path.with_extension(format!("{:08x}", fastrand::u32(..)));
    marked.with_added_extension(path.extension().unwrap_or_default())
}
