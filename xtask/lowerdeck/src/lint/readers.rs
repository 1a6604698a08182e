//! Which files the test's FileCheck commands read, and with which prefixes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use itertools::Itertools;
use lowerdeck_filecheck::command::{self, Invocation};

use super::wiring;
use super::{Finding, Rule};
use crate::script::{RunLine, Script};
use crate::shell::{command_words, is_filecheck};

/// Every combination of this many `%if` conditions is tried.
const MAX_CONDITIONS: usize = 6;

/// The prefixes that one file is checked with.
#[derive(Debug, Default)]
pub(crate) struct Prefixes {
    pub(crate) checks: BTreeSet<String>,
    /// A command has `--implicit-check-not`.
    pub(crate) has_implicit_checks: bool,
    pub(super) comments: BTreeSet<String>,
}

/// What the test's FileCheck commands read, on any machine.
#[derive(Debug, Default)]
pub(crate) struct Readers {
    pub(crate) own: Prefixes,
    /// Other check files, each with the first RUN line that names it.
    pub(super) others: BTreeMap<PathBuf, (usize, Prefixes)>,
    /// The text of commands that may run FileCheck with arguments we cannot parse, as in `sh -c`.
    opaque: String,
    /// FileChecks whose verdict cannot count.
    pub(super) miswired: Vec<Finding>,
}

impl Readers {
    /// Those of the RUN lines as they are on this machine.
    pub(crate) fn here(script: &Script<'_>) -> Self {
        let mut readers = Self::default();
        readers.add(script, script.lines());
        readers
    }

    /// Those on any machine, whichever way its `%if`s go.
    pub(crate) fn anywhere(script: &Script<'_>) -> Option<Self> {
        Self::find(script, &super::conditions_of_ifs(script))
    }

    /// `None` if the RUN lines cannot be expanded, as when they need another machine's substitutions.
    pub(super) fn find(script: &Script<'_>, conditions_of_ifs: &[(usize, String)]) -> Option<Self> {
        let mut readers = Self::here(script);
        if conditions_of_ifs.is_empty() && script.skip().is_none() {
            return Some(readers);
        }
        let conditions = conditions_of_ifs.iter().map(|(_, text)| text.as_str());
        let conditions = conditions.sorted().dedup().collect_vec();
        let mut is_known = script.skip().is_none();
        for choices in 0..1_usize << conditions.len().min(MAX_CONDITIONS) {
            let bit = |condition: &str| {
                conditions.binary_search(&condition).unwrap_or(0) % MAX_CONDITIONS
            };
            if let Ok(lines) =
                script.expand(&mut |condition| Ok(choices >> bit(condition) & 1 == 1))
            {
                readers.add(script, &lines);
                is_known = true;
            }
        }
        is_known.then_some(readers)
    }

    fn add(&mut self, script: &Script<'_>, lines: &[RunLine]) {
        for line in lines {
            if line.list.pipelines.is_empty() {
                self.opaque += &line.text;
            }
            let faults = wiring::faults(&line.list, script.uses_external_shell());
            self.miswired
                .extend(faults.map(|message| Finding::new(Rule::LostVerdict, line.line, message)));
            for command in line.list.commands() {
                let words = command_words(command);
                let Some((name, args)) = words.split_first() else {
                    continue;
                };
                let is_understood = is_filecheck(name) && self.add_command(script, line.line, args);
                // An unknown `%name` may be FileCheck where the test does run.
                let hides_filecheck = |word: &&str| word.split([' ', '|']).any(is_filecheck);
                if !is_understood
                    && (name.starts_with('%')
                        || name.contains("filecheck")
                        || words.iter().any(hides_filecheck))
                {
                    self.opaque += &format!(" FileCheck {}", command.text);
                }
            }
        }
    }

    fn add_command(&mut self, script: &Script<'_>, line: usize, args: &[&str]) -> bool {
        let Ok(Invocation {
            check_file: Some(file),
            options,
            ..
        }) = command::parse(args)
        else {
            return false;
        };
        // A file that the test makes, as with `split-file`, is taken to come from the test's text.
        let is_other = file != script.test.path()
            && file.is_absolute()
            && !file.starts_with(script.output_folder())
            && file.is_file()
            && !script.test.is_at(&file);
        let prefixes = if is_other {
            let entry = self.others.entry(file);
            &mut entry.or_insert((line, Prefixes::default())).1
        } else {
            &mut self.own
        };
        prefixes.has_implicit_checks |= !options.implicit_check_not.is_empty();
        let checks = options.effective_check_prefixes().into_iter();
        prefixes.checks.extend(checks.map(String::from));
        let comments = options.effective_comment_prefixes().into_iter();
        prefixes.comments.extend(comments.map(String::from));
        true
    }

    pub(super) fn may_enable(&self, prefix: &str) -> bool {
        self.own.checks.contains(prefix)
            || self.opaque.contains("FileCheck")
                && (prefix == "CHECK" || self.opaque.contains(prefix))
    }
}
