//! `--filter`, `--filter-out` and `--filter-out-after`: which lines of output get a check.

use std::iter::zip;
use std::vec::IntoIter;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use itertools::Itertools;

use super::Pattern;

/// What a [`Filter`] does with the lines that it matches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FilterKind {
    /// `--filter`: checks them. A line that no filter matches then gets no check.
    Keep,
    /// `--filter-out`: does not check them.
    Drop,
    /// `--filter-out-after`: checks nothing after the first.
    Stop,
}

use FilterKind::{Drop, Keep, Stop};

/// Each kind's flag and help, in the order of their declaration.
#[rustfmt::skip]
const FLAGS: [(FilterKind, &str, &str); 3] = [
    (Keep, "filter", "Check only the lines that match; the first filter to match decides"),
    (Drop, "filter-out", "Do not check the lines that match"),
    (Stop, "filter-out-after", "Check nothing after the first line that matches"),
];

/// One of the filter flags, with its regular expression.
#[derive(Clone, Debug, PartialEq)]
pub struct Filter(pub FilterKind, pub Pattern);

impl Filter {
    pub(crate) fn flag(&self) -> &'static str {
        FLAGS[self.0 as usize].1
    }
}

/// The filters in the order given. The first to match a line decides on it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filters(pub Vec<Filter>);

impl Filters {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether lines that get checks may be apart in the output.
    pub(crate) fn leave_gaps(&self) -> bool {
        self.0.iter().any(|filter| filter.0 != Stop)
    }

    pub(crate) fn apply<'l>(&self, lines: impl IntoIterator<Item = &'l str>) -> IntoIter<&'l str> {
        let mut lines = Vec::from_iter(lines);
        let (stops, choices): (Vec<_>, Vec<_>) = self.0.iter().partition(|it| it.0 == Stop);
        let stops_at = |line: &&str| stops.iter().any(|filter| filter.1.is_match(line));
        if let Some(last) = lines.iter().position(stops_at) {
            lines.truncate(last + 1);
        }
        let by_default = choices.iter().all(|filter| filter.0 == Drop);
        lines.retain(|line| {
            let first = choices.iter().find(|filter| filter.1.is_match(line));
            first.map_or(by_default, |filter| filter.0 == Keep)
        });
        lines.pop_if(|line| line.is_empty() && !self.is_empty());
        lines.into_iter()
    }
}

// The order runs across three flags, which clap's derive cannot express.
impl Args for Filters {
    fn augment_args(command: Command) -> Command {
        command.args(FLAGS.map(|(kind, flag, help)| {
            Arg::new(flag)
                .long(flag)
                .help(help)
                .value_name("REGEX")
                .value_parser(move |regex: &str| regex.parse().map(|it| Filter(kind, it)))
                .allow_hyphen_values(true)
                .action(ArgAction::Append)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Filters {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut filters = Self::default();
        filters.update_from_arg_matches(matches).map(|()| filters)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        let given = |flag| Some(zip(matches.indices_of(flag)?, matches.get_many(flag)?));
        let given = FLAGS.iter().filter_map(|&(_, flag, _)| given(flag));
        for (_, filter) in given.flatten().sorted_by_key(|&(place, _)| place) {
            if !self.0.contains(filter) {
                self.0.push(filter.clone());
            }
        }
        Ok(())
    }
}
