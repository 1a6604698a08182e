//! The lint findings that a project has accepted for now.
//!
//! The file has a line for each: the test's path from the file's folder, the rule, and the text of
//! the test's line, separated by tabs. It has no line numbers, so it stays valid when lines move.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use lowerdeck::{Finding, Test};

pub(crate) struct Baseline {
    file: PathBuf,
    folder: PathBuf,
    /// By test. Equal lines may each have a finding, so entries can repeat.
    entries: BTreeMap<String, Vec<String>>,
}

impl Baseline {
    /// If the file `may_be_new`, a missing one counts as empty.
    pub(crate) fn read(file: &Path, may_be_new: bool) -> Result<Self> {
        let text = match std::fs::read_to_string(file) {
            Err(error) if may_be_new && error.kind() == ErrorKind::NotFound => String::new(),
            text => text.with_context(|| format!("cannot read {}", file.display()))?,
        };
        let mut entries = BTreeMap::<_, Vec<_>>::new();
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            match line.trim_end().split_once('\t') {
                Some((test, entry)) => entries.entry(test.into()).or_default().push(entry.into()),
                None if line.trim().is_empty() => {}
                None => bail!(
                    "{}:{number}: expected a path, a tab and a rule",
                    file.display()
                ),
            }
        }
        let folder = std::path::absolute(file)?.with_file_name("");
        let folder = folder
            .canonicalize()
            .with_context(|| format!("cannot read {}", folder.display()))?;
        Ok(Self {
            file: file.to_owned(),
            folder,
            entries,
        })
    }

    fn key(&self, test: &Test) -> String {
        let path = test.path().canonicalize().unwrap_or(test.path().into());
        let mut shared = self.folder.ancestors().enumerate();
        let relative = shared.find_map(|(up, folder)| Some((up, path.strip_prefix(folder).ok()?)));
        let (up, down) = relative.unwrap_or((0, &path));
        "../".repeat(up) + &one_field(&down.to_string_lossy())
    }

    /// Drops the accepted ones from the `findings` of `test`.
    pub(crate) fn subtract(&self, test: &Test, findings: &mut Vec<Finding>) {
        let accepted = self.entries.get(&self.key(test));
        let mut accepted = accepted.cloned().unwrap_or_default();
        findings.retain(|finding| {
            let entry = entry(finding);
            let index = accepted.iter().position(|accepted| *accepted == entry);
            index.map(|index| accepted.swap_remove(index)).is_none()
        });
    }

    /// Accepts just these `findings` for `test`.
    pub(crate) fn accept(&mut self, test: &Test, findings: &[Finding]) {
        self.entries
            .insert(self.key(test), findings.iter().map(entry).collect());
    }

    pub(crate) fn write(&self) -> Result<()> {
        let mut text = String::new();
        for (test, entries) in &self.entries {
            text.extend(entries.iter().map(|entry| format!("{test}\t{entry}\n")));
        }
        lowerdeck::replace_file(&self.file, text.as_bytes())
            .with_context(|| format!("cannot write {}", self.file.display()))
    }
}

fn entry(finding: &Finding) -> String {
    let entry = format!("{}\t{}", finding.rule, one_field(&finding.source));
    entry.trim_end().to_owned()
}

fn one_field(text: &str) -> String {
    text.split_whitespace().join(" ")
}
