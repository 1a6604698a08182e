//! lit's flags about how tests run, which CI scripts pass.

use lowerdeck::{LitOptions, Options};

#[derive(clap::Args)]
#[command(next_help_heading = "Execution")]
pub(crate) struct ExecutionArgs {
    /// Expect these tests to fail: paths within the suite, or full names, parted by `;`
    #[arg(long, value_name = "LIST", env = "LIT_XFAIL", value_delimiter = ';')]
    xfail: Vec<String>,
    /// Expect these tests to pass, in spite of XFAIL and --xfail
    #[arg(
        long,
        value_name = "LIST",
        env = "LIT_XFAIL_NOT",
        value_delimiter = ';'
    )]
    xfail_not: Vec<String>,
    /// Skip the tests that are expected to fail
    #[arg(long)]
    exclude_xfail: bool,
    /// Retry a failing test this often, unless the test or its suite says otherwise
    #[arg(long, value_name = "N")]
    max_retries_per_test: Option<usize>,
    /// Read each test, run nothing, and take it to pass
    #[arg(long)]
    no_execute: bool,
    #[arg(long, hide = true, overrides_with = "no_gtest_sharding")]
    gtest_sharding: bool,
    #[command(flatten, next_help_heading = "For suites that are configured for lit")]
    lit: LitOptions,
}

impl ExecutionArgs {
    pub(crate) fn options(&self) -> Options {
        Options {
            xfail: self.xfail.clone(),
            xfail_not: self.xfail_not.clone(),
            exclude_xfail: self.exclude_xfail,
            retries: self.max_retries_per_test,
            no_execute: self.no_execute,
            lit: self.lit.clone(),
            ..Options::default()
        }
    }
}
