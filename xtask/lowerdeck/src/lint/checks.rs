//! Check lines that no FileCheck obeys: mistyped ones, and those under an idle prefix.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use bstr::ByteSlice;
use lowerdeck_filecheck::command;
use lowerdeck_filecheck::lint::{self, Directive};

use crate::script::{RunLine, Script};
use crate::shell::{is_filecheck, unwrap_command};
use crate::text::directives::ScriptError;

/// Every combination of this many `%if` conditions is tried.
const MAX_CONDITIONS: usize = 6;

/// The prefixes that one file is checked with.
#[derive(Debug, Default)]
struct Prefixes {
    checks: BTreeSet<String>,
    comments: BTreeSet<String>,
}

/// What the test's FileCheck commands read, on any machine.
#[derive(Debug, Default)]
struct Readers {
    own: Prefixes,
    /// Other check files, each with the first RUN line that names it.
    others: BTreeMap<PathBuf, (usize, Prefixes)>,
    /// RUN lines that use FileCheck in a way that only running them would tell, as in `sh -c`.
    opaque: String,
}

pub(super) fn check(
    script: &Script<'_>,
    conditions_of_ifs: &[(usize, String)],
    text: &[u8],
) -> Vec<ScriptError> {
    let Some(readers) = Readers::find(script, conditions_of_ifs) else {
        return Vec::new();
    };
    let mut lints = Vec::new();
    let found = readers.own.scan(text);
    lints.extend(
        found
            .suspects
            .iter()
            .map(|suspect| ScriptError::at(suspect.line, suspect.to_string())),
    );
    lints.extend(idle_prefixes(&readers, &found.directives, text));
    // Other tests may share such a file, so its idle prefixes are no fault.
    for (path, (line, prefixes)) in &readers.others {
        let suspects = std::fs::read(path)
            .map(|text| prefixes.scan(&text).suspects)
            .unwrap_or_default();
        lints.extend(suspects.iter().map(|suspect| {
            ScriptError::at(
                *line,
                format!("{}:{}: {suspect}", path.display(), suspect.line),
            )
        }));
    }
    lints
}

impl Prefixes {
    fn scan(&self, text: &[u8]) -> lint::Scan {
        let or = |names: &'_ BTreeSet<String>, default: &[&str]| match names.len() {
            0 => default.iter().map(|&name| name.to_owned()).collect(),
            _ => Vec::from_iter(names.iter().cloned()),
        };
        let mut found = lint::scan(
            text,
            &or(&self.checks, &[]),
            &or(&self.comments, &["COM", "RUN"]),
        );
        // `xCHECK:` is the customary way to switch a line off.
        found
            .suspects
            .retain(|suspect| suspect.found.strip_prefix(['x', 'X']) != Some(&suspect.suggestion));
        found
    }
}

impl Readers {
    /// `None` if the RUN lines cannot be expanded, as when they need another machine's substitutions.
    fn find(script: &Script<'_>, conditions_of_ifs: &[(usize, String)]) -> Option<Self> {
        let mut readers = Self::default();
        readers.add(script, script.lines());
        if conditions_of_ifs.is_empty() && script.skip().is_none() {
            return Some(readers);
        }
        let conditions = Vec::from_iter(BTreeSet::from_iter(
            conditions_of_ifs
                .iter()
                .map(|(_, condition)| condition.as_str()),
        ));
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
            for command in line.list.commands() {
                let words: Vec<_> = unwrap_command(&command.words, &[])
                    .1
                    .iter()
                    .map(|word| word.text.as_str())
                    .collect();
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
        let Ok(command::Invocation {
            check_file: Some(file),
            options,
            ..
        }) = command::parse(args)
        else {
            return false;
        };
        let real = |path: &std::path::Path| path.canonicalize().ok();
        // A file that the test makes, as with `split-file`, is taken to come from the test's text.
        let is_other = file != script.test.path()
            && file.is_absolute()
            && !file.starts_with(script.output_folder())
            && file.is_file()
            && real(&file) != real(script.test.path());
        let prefixes = if is_other {
            &mut self
                .others
                .entry(file)
                .or_insert((line, Prefixes::default()))
                .1
        } else {
            &mut self.own
        };
        prefixes.checks.extend(
            options
                .effective_check_prefixes()
                .into_iter()
                .map(str::to_owned),
        );
        prefixes.comments.extend(
            options
                .effective_comment_prefixes()
                .into_iter()
                .map(str::to_owned),
        );
        true
    }

    fn may_enable(&self, prefix: &str) -> bool {
        self.opaque.contains("FileCheck") && (prefix == "CHECK" || self.opaque.contains(prefix))
    }
}

fn idle_prefixes(readers: &Readers, directives: &[Directive], text: &[u8]) -> Vec<ScriptError> {
    let mut by_prefix = BTreeMap::<_, Vec<_>>::new();
    for directive in directives.iter().filter(|directive| !directive.active) {
        by_prefix
            .entry(directive.prefix.as_str())
            .or_default()
            .push(directive);
    }
    let is_parked = |prefix: &str| {
        ["TODO", "FIXME", "DISABLED", "COM-"]
            .iter()
            .any(|mark| prefix.contains(mark))
    };
    by_prefix.retain(|prefix, _| !is_parked(prefix) && !readers.may_enable(prefix));
    let lines = if by_prefix.is_empty() {
        Vec::new()
    } else {
        text.lines().collect()
    };
    let is_check = |directive: &&Directive| {
        let after_colon = lines[directive.line - 1][directive.column - 1..]
            .split_once_str(":")
            .unwrap_or_default()
            .1;
        !directive.suffix.is_empty() || directive.prefix.contains("CHECK") || !is_prose(after_colon)
    };
    let lint = |(prefix, group): (&str, Vec<&Directive>)| {
        let lines = if group.len() == 1 {
            "this line checks".into()
        } else {
            format!("its {} lines check", group.len())
        };
        let message = match crate::text::closest(
            prefix,
            readers.own.checks.iter().map(String::as_str),
        ) {
            _ if readers.own.checks.is_empty() => format!(
                "no FileCheck reads this file, so the prefix `{prefix}` is idle and {lines} nothing"
            ),
            Some(enabled) => format!(
                "no RUN line enables the prefix `{prefix}`, so {lines} nothing; did you mean `{enabled}`?"
            ),
            None => format!("no RUN line enables the prefix `{prefix}`, so {lines} nothing"),
        };
        ScriptError::at(group[0].line, message)
    };
    by_prefix
        .into_iter()
        .filter(|(_, group)| group.iter().any(is_check))
        .map(lint)
        .collect()
}

/// Whether the text after `WORD:` reads as a remark, and not as a pattern.
fn is_prose(text: &[u8]) -> bool {
    let words = text.fields().count();
    let has_code = text.find_byteset(b"%@={}[]!").is_some();
    words == 0
        || text.contains_str("://")
        || !has_code && (words >= 4 || text.trim_ascii_end().ends_with(b"."))
}
