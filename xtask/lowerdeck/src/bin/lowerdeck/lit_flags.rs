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
    #[command(flatten)]
    lit: LitArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "For suites that are configured for lit")]
struct LitArgs {
    /// Read NAME.cfg and NAME.local.cfg in place of lit.cfg and lit.local.cfg
    #[arg(long, value_name = "NAME")]
    config_prefix: Option<String>,
    /// Have lit run the tests under Valgrind
    #[arg(long)]
    vg: bool,
    /// Have Valgrind look for leaks
    #[arg(long)]
    vg_leak: bool,
    /// Pass Valgrind this argument
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    vg_arg: Vec<String>,
    /// Have lit run the tests, with a coverage profile for each RUN line
    #[arg(long)]
    per_test_coverage: bool,
    /// Run each GoogleTest program as one test
    #[arg(long)]
    no_gtest_sharding: bool,
    #[arg(long, hide = true, overrides_with = "no_gtest_sharding")]
    gtest_sharding: bool,
    /// Which messages of a configuration to print
    #[arg(long, value_name = "LEVEL", value_parser = ["error", "warning", "note"])]
    diagnostic_level: Option<String>,
    /// Have lit say which configurations it loads
    #[arg(long)]
    debug: bool,
}

impl ExecutionArgs {
    pub(crate) fn options(&self) -> Options {
        let lit = &self.lit;
        Options {
            xfail: self.xfail.clone(),
            xfail_not: self.xfail_not.clone(),
            exclude_xfail: self.exclude_xfail,
            retries: self.max_retries_per_test,
            no_execute: self.no_execute,
            lit: LitOptions {
                config_prefix: lit.config_prefix.clone(),
                valgrind: lit.vg,
                valgrind_leak_check: lit.vg_leak,
                valgrind_args: lit.vg_arg.clone(),
                per_test_coverage: lit.per_test_coverage,
                no_gtest_sharding: lit.no_gtest_sharding,
                diagnostic_level: lit.diagnostic_level.clone(),
                debug: lit.debug,
                preserves_tmp: std::env::var_os("LIT_PRESERVES_TMP").is_some(),
            },
            ..Options::default()
        }
    }
}
