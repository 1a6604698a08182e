//! Picking some of the discovered tests.

use std::num::NonZeroUsize;
use std::str::FromStr;

use fancy_regex::Regex;

use super::Test;
use crate::script::pattern::{self, PatternError};

/// A regular expression in Python's syntax, for picking tests by name. It ignores case.
#[derive(Debug, Clone)]
pub struct Filter(Regex);

impl FromStr for Filter {
    type Err = PatternError;

    fn from_str(source: &str) -> Result<Self, PatternError> {
        pattern::compile(&format!("(?i){source}")).map(Self)
    }
}

impl Filter {
    /// Tries lit's `suite :: folder/file.ll`, and `suite/folder/file.ll`.
    pub fn matches(&self, test: &Test) -> bool {
        let is_match = |text: &str| self.0.is_match(text).unwrap_or(false);
        is_match(&test.name()) || is_match(&test.name().replacen(" :: ", "/", 1))
    }
}

/// Part `index`, counted from 0, of `count` disjoint parts. They are cut as lit cuts them.
pub fn shard(tests: Vec<Test>, index: usize, count: NonZeroUsize) -> Vec<Test> {
    tests.into_iter().skip(index).step_by(count.get()).collect()
}
