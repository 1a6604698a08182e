//! `--filter`, `--filter-out` and `--filter-out-after`: which lines of output get a check.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use super::pattern::Pattern;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Effect {
    Keep,
    Drop,
    Stop,
}

impl Effect {
    const ALL: [Self; 3] = [Self::Keep, Self::Drop, Self::Stop];

    fn flag(self) -> &'static str {
        match self {
            Self::Keep => "filter",
            Self::Drop => "filter-out",
            Self::Stop => "filter-out-after",
        }
    }

    fn help(self) -> &'static str {
        match self {
            Self::Keep => "Check only the lines that match; the first filter to match decides",
            Self::Drop => "Do not check the lines that match",
            Self::Stop => "Check nothing after the first line that matches",
        }
    }
}

/// The filters in the order given. That order runs across three flags, which clap's derive
/// cannot express.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Filters(Vec<(Effect, Pattern)>);

impl Filters {
    pub(crate) fn extend(&mut self, more: &Self) {
        for filter in &more.0 {
            if !self.0.contains(filter) {
                self.0.push(filter.clone());
            }
        }
    }

    /// Each filter as its flag, without dashes, and its pattern.
    pub(crate) fn written(&self) -> impl Iterator<Item = (&'static str, &Pattern)> {
        self.0
            .iter()
            .map(|(effect, pattern)| (effect.flag(), pattern))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether lines that get checks may be apart in the output.
    pub(crate) fn leave_gaps(&self) -> bool {
        self.0.iter().any(|(effect, _)| *effect != Effect::Stop)
    }

    pub(crate) fn apply(&self, lines: &mut Vec<&str>) {
        if self.is_empty() {
            return;
        }
        let (stops, choices): (Vec<_>, Vec<_>) = self
            .0
            .iter()
            .partition(|(effect, _)| *effect == Effect::Stop);
        let stops_at = |line: &&str| stops.iter().any(|(_, pattern)| pattern.is_match(line));
        if let Some(last) = lines.iter().position(stops_at) {
            lines.truncate(last + 1);
        }
        let by_default = choices.iter().all(|(effect, _)| *effect == Effect::Drop);
        lines.retain(|line| {
            let first = choices.iter().find(|(_, pattern)| pattern.is_match(line));
            first.map_or(by_default, |(effect, _)| *effect == Effect::Keep)
        });
        lines.pop_if(|line| line.is_empty());
    }
}

impl Args for Filters {
    fn augment_args(command: Command) -> Command {
        command.args(Effect::ALL.map(|effect| {
            Arg::new(effect.flag())
                .long(effect.flag())
                .help(effect.help())
                .value_name("REGEX")
                .value_parser(Pattern::parse)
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
        let mut given = Vec::new();
        for effect in Effect::ALL {
            let places = matches.indices_of(effect.flag()).into_iter().flatten();
            let patterns = matches
                .get_many::<Pattern>(effect.flag())
                .into_iter()
                .flatten();
            given.extend(places.zip(patterns.map(|pattern| (effect, pattern.clone()))));
        }
        given.sort_by_key(|(place, _)| *place);
        Ok(Self(given.into_iter().map(|(_, filter)| filter).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.extend(&Self::from_arg_matches(matches)?);
        Ok(())
    }
}
