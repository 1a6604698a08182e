//! Hands each outcome to the console, and at the end to the summary and the report files.

mod console;
mod files;
pub(crate) mod github;
mod results;
mod summary;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use console::Console;
use lowerdeck::{Outcome, Presentation, Test};
use results::TestResult;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct ReportArgs {
    /// Print a line for every test, even on a terminal
    #[arg(short, long, alias = "echo-all-commands", action = clap::ArgAction::Count)]
    verbose: u8,
    /// Print every command of every test, and its output
    #[arg(short = 'a', long)]
    show_all: bool,
    /// Print no line for tests that do not fail
    #[arg(short, long)]
    succinct: bool,
    /// Print only failures and the closing line
    #[arg(short, long)]
    quiet: bool,
    /// Draw no progress bar
    #[arg(long)]
    no_progress_bar: bool,
    /// List the slowest tests
    #[arg(long)]
    time_tests: bool,
    /// Write the results in lit's JSON format
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    xunit_xml_output: Option<PathBuf>,
}

pub(crate) fn print_error(error: &anyhow::Error) {
    let style = console::style(lowerdeck::Verdict::Fail);
    _ = writeln!(anstream::stderr(), "{style}error:{style:#} {error:#}");
}

pub(crate) struct Report<'a> {
    args: &'a ReportArgs,
    presentation: Presentation,
    console: Console,
    /// One for each test, in the same order.
    results: Vec<TestResult<'a>>,
    started: Instant,
}

impl<'a> Report<'a> {
    pub(crate) fn new(args: &'a ReportArgs, presentation: Presentation, tests: &'a [Test]) -> Self {
        let is_brief = args.succinct || args.quiet;
        let wants_bar = !args.no_progress_bar && !args.quiet;
        let console = Console::new(tests.len(), wants_bar, |has_bar| {
            args.show_all || !is_brief && (args.verbose > 0 || !has_bar)
        });
        let presentation = Presentation {
            show_all: args.show_all,
            color: anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never,
            ..presentation
        };
        Self {
            args,
            presentation,
            console,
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
        let is_filed = self.args.output.is_some() || self.args.xunit_xml_output.is_some();
        let plain = if is_filed {
            anstream::adapter::strip_str(&rendered).to_string()
        } else {
            String::new()
        };
        if self.args.quiet && !outcome.verdict.is_failure() {
            details.clear();
        } else if github::is_active() && !details.is_empty() {
            details = github::annotate(&details, &outcome.annotations(test), &test.name());
        }
        let printed = self.console.show(test, outcome.verdict, &details);
        self.results[index] = TestResult {
            test,
            verdict: outcome.verdict,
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
        let write = |path: &Option<PathBuf>, format: files::Format| -> Result<()> {
            let Some(path) = path else { return Ok(()) };
            let text = format(&self.results, elapsed)?;
            lowerdeck::replace_file(path, text.as_bytes())
                .with_context(|| format!("cannot write {}", path.display()))
        };
        let written = write(&self.args.output, files::json)
            .and(write(&self.args.xunit_xml_output, files::junit));

        let mut text = String::new();
        if self.args.time_tests {
            text += &summary::slowest(&self.results);
        }
        if !self.args.quiet {
            text += &summary::details(&self.results);
        }
        let printed = self
            .console
            .close(&(text + &summary::closing_line(&self.results)));
        written.and(printed.map_err(Into::into))
    }
}
