//! The flags about what is printed, and which reports are written.

use std::path::PathBuf;

use lowerdeck::Verdict;

use super::files::{self, Format};

/// Some of the tests.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Tests {
    Off,
    Failed,
    All,
}

impl Tests {
    pub(super) fn include(self, verdict: Verdict) -> bool {
        self == Self::All || self == Self::Failed && verdict.is_failure()
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct ReportArgs {
    /// Print a line for every test, even on a terminal
    #[arg(short, long, alias = "echo-all-commands", action = clap::ArgAction::Count)]
    pub(super) verbose: u8,
    /// Print every command of every test, and its output
    #[arg(short = 'a', long)]
    show_all: bool,
    /// Print no line for tests that do not fail
    #[arg(short, long)]
    pub(super) succinct: bool,
    /// Print only failures and the closing line
    #[arg(short, long)]
    pub(super) quiet: bool,
    /// Whose commands and output to print
    #[arg(long, value_name = "TESTS")]
    test_output: Option<Tests>,
    /// Whose result to print
    #[arg(long, value_name = "TESTS")]
    pub(super) print_result_after: Option<Tests>,
    /// Name each test by its path from the current folder
    #[arg(short, long)]
    pub(super) relative_paths: bool,
    /// Draw no progress bar
    #[arg(long)]
    pub(super) no_progress_bar: bool,
    #[arg(long, hide = true, overrides_with = "no_progress_bar")]
    progress_bar: bool,
    /// End with the closing line alone
    #[arg(long)]
    pub(super) terse_summary: bool,
    #[arg(long, hide = true, overrides_with = "terse_summary")]
    no_terse_summary: bool,
    /// List the slowest tests
    #[arg(long)]
    pub(super) time_tests: bool,
    /// List the tests that passed
    #[arg(long, alias = "show-fixed")]
    show_pass: bool,
    /// List the tests that passed after a retry
    #[arg(long)]
    show_flakypass: bool,
    /// List the tests that failed as expected
    #[arg(long)]
    show_xfail: bool,
    /// List the tests that do not apply here
    #[arg(long)]
    show_unsupported: bool,
    /// List the tests that --exclude-xfail or the end of the run has skipped
    #[arg(long, alias = "show-excluded")]
    show_skipped: bool,
    /// Debian's lit has this. Such tests are failures, and so are always listed.
    #[arg(long, hide = true)]
    show_xpass: bool,
    /// Write the results in lit's JSON format
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    xunit_xml_output: Option<PathBuf>,
    /// Write the results for LUCI's ResultDB
    #[arg(long, value_name = "FILE")]
    resultdb_output: Option<PathBuf>,
    /// Write when each test ran, for a trace viewer
    #[arg(long, value_name = "FILE")]
    time_trace_output: Option<PathBuf>,
    /// Put only failures into those files
    #[arg(long)]
    pub(super) report_failures_only: bool,
    /// Give each of those files a new name, such as results.1f2e3d4c.xml
    #[arg(long)]
    pub(super) use_unique_output_file_name: bool,
}

impl ReportArgs {
    pub(super) fn shows_all(&self) -> bool {
        self.show_all || self.test_output == Some(Tests::All)
    }

    /// Whether the console gets the details of a test with this verdict, if it has any.
    pub(super) fn shows_details(&self, verdict: Verdict) -> bool {
        (!self.quiet || verdict.is_failure())
            && self.test_output != Some(Tests::Off)
            && self.print_result_after.is_none_or(|it| it.include(verdict))
    }

    /// The verdicts that are no failure, and whose tests the summary names.
    pub(super) fn listed(&self) -> impl Iterator<Item = Verdict> {
        let flags = [
            (self.show_pass, Verdict::Pass),
            (self.show_flakypass, Verdict::FlakyPass),
            (self.show_xfail, Verdict::ExpectedFailure),
            (self.show_unsupported, Verdict::Unsupported),
            (self.show_skipped, Verdict::Skipped),
        ];
        flags
            .into_iter()
            .filter_map(|(is_on, verdict)| is_on.then_some(verdict))
    }

    pub(super) fn files(&self) -> impl Iterator<Item = (&PathBuf, Format)> {
        let flags: [(_, Format); _] = [
            (&self.output, files::json),
            (&self.xunit_xml_output, files::junit),
            (&self.resultdb_output, files::result_db),
            (&self.time_trace_output, files::time_trace),
        ];
        flags
            .into_iter()
            .filter_map(|(path, format)| Some((path.as_ref()?, format)))
    }
}
