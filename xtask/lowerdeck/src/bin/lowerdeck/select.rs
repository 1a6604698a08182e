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
    /// Start tests in random order, not failed and slow ones first
    #[arg(long)]
    shuffle: bool,
}

impl Selection {
    /// Keeps the chosen `tests`, in their order. Only a shard may leave none.
    pub(crate) fn apply(&self, mut tests: Vec<Test>, history: &mut History) -> Result<Vec<Test>> {
        let discovered = tests.len();
        tests.retain(|test| self.filter.iter().all(|filter| filter.matches(test)));
        tests.retain(|test| !self.filter_out.iter().any(|filter| filter.matches(test)));
        ensure!(
            !tests.is_empty(),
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
                !tests.is_empty(),
                "none of these tests failed the last time it ran"
            );
        }
        Ok(tests)
    }

    pub(crate) fn order(&self, tests: &mut [Test], history: &mut History) {
        if self.shuffle {
            fastrand::shuffle(tests);
        } else {
            tests.sort_by_cached_key(|test| Reverse(history.get(test)));
        }
    }
}
