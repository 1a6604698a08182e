//! Which of the discovered tests run, and in what order.

use std::cmp::Reverse;
use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use lowerdeck::{Filter, Test};

use crate::history::History;

#[derive(clap::Args)]
#[command(next_help_heading = "Selection")]
pub(crate) struct Selection {
    /// Run only tests whose name matches, ignoring case
    #[arg(long, value_name = "REGEX", env = "LIT_FILTER")]
    filter: Option<Filter>,
    /// Leave out tests whose name matches, ignoring case
    #[arg(long, value_name = "REGEX", env = "LIT_FILTER_OUT")]
    filter_out: Option<Filter>,
    /// Run only tests that failed the last time they ran
    #[arg(long)]
    filter_failed: bool,
    /// Split the tests into this many parts, the same way on every machine
    #[arg(long, value_name = "M", env = "LIT_NUM_SHARDS", requires = "run_shard")]
    num_shards: Option<NonZeroUsize>,
    /// Run this part, from 1 to M
    #[arg(long, value_name = "N", env = "LIT_RUN_SHARD", requires = "num_shards")]
    run_shard: Option<NonZeroUsize>,
    /// Run only the first N tests, in the order in which they start
    #[arg(long, value_name = "N")]
    max_tests: Option<NonZeroUsize>,
    /// Succeed if the filters leave no test
    #[arg(long)]
    allow_empty_runs: bool,
    /// The order in which tests start
    #[arg(long, default_value = "smart", overrides_with = "shuffle")]
    order: Order,
    /// The same as --order=random
    #[arg(long)]
    shuffle: bool,
    /// lit's old name for the default order.
    #[arg(short, long, hide = true)]
    incremental: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Order {
    /// Those that failed last time first, then the slow ones
    Smart,
    /// By name
    Lexical,
    Random,
}

impl Selection {
    /// Keeps the chosen `tests`, in their order. A filter that leaves none is an error, and
    /// an empty shard is not.
    pub(crate) fn apply(&self, mut tests: Vec<Test>, history: &mut History) -> Result<Vec<Test>> {
        let discovered = tests.len();
        tests.retain(|test| self.filter.iter().all(|filter| filter.matches(test)));
        tests.retain(|test| !self.filter_out.iter().any(|filter| filter.matches(test)));
        ensure!(
            self.allow_empty_runs || !tests.is_empty(),
            "the filter leaves none of the {discovered} tests"
        );
        // Shards are cut before anything that differs between machines is taken into account.
        if let (Some(count), Some(shard)) = (self.num_shards, self.run_shard) {
            ensure!(
                shard <= count,
                "--run-shard must be between 1 and --num-shards, which is {count}"
            );
            tests = lowerdeck::shard(tests, shard.get() - 1, count);
        }
        if self.filter_failed {
            tests.retain(|test| history.get(test).failed);
            ensure!(
                self.allow_empty_runs || !tests.is_empty(),
                "none of these tests failed the last time it ran"
            );
        }
        Ok(tests)
    }

    /// Puts `tests` in the order in which they start, and applies `--max-tests`.
    pub(crate) fn order(&self, tests: &mut Vec<Test>, history: &mut History) {
        match (self.order, self.shuffle) {
            (Order::Random, _) | (_, true) => fastrand::shuffle(tests),
            (Order::Smart, _) => tests.sort_by_cached_key(|test| Reverse(history.get(test))),
            (Order::Lexical, _) => tests.sort_by_cached_key(Test::name),
        }
        tests.truncate(self.max_tests.map_or(usize::MAX, NonZeroUsize::get));
    }
}
