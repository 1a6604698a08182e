//! The FileCheck commands of a test, and which of their prefixes gets a block of checks.

use std::cmp::Reverse;

use crate::update::error::Error;
use crate::update::formats::llvm_ir::module::Module;

/// A FileCheck command whose checks are generated.
#[derive(Clone, Debug)]
pub(crate) struct Run<'a> {
    /// Of its RUN line.
    pub line: usize,
    pub prefixes: Vec<&'a str>,
    pub output: &'a str,
    /// `None` if the output is not IR.
    pub module: Option<&'a Module<'a>>,
}

impl<'a> Run<'a> {
    pub(crate) fn has(&self, prefix: &str) -> bool {
        self.prefixes.contains(&prefix)
    }

    /// Its prefixes up to and including `prefix`.
    pub(crate) fn prefixes_through(&self, prefix: &str) -> &[&'a str] {
        let position = self.prefixes.iter().position(|own| *own == prefix);
        &self.prefixes[..position.map_or(0, |position| position + 1)]
    }
}

/// Puts the prefixes that more runs share first, as LLVM's script expects its users to.
pub(crate) fn shared_prefixes_first<'a>(runs: &[Run<'a>]) -> Vec<Run<'a>> {
    let mut sorted = runs.to_vec();
    for run in &mut sorted {
        run.prefixes
            .sort_by_key(|prefix| Reverse(runs.iter().filter(|it| it.has(prefix)).count()));
    }
    sorted
}

/// The first run with `prefix` that does not agree with `run`.
pub(crate) fn dissenter<'r, 'a>(
    runs: &'r [Run<'a>],
    run: &Run<'a>,
    prefix: &str,
    agree: impl Fn(&Run<'a>, &Run<'a>) -> bool,
) -> Option<&'r Run<'a>> {
    runs.iter()
        .find(|other| other.has(prefix) && !agree(run, other))
}

/// For each run that prints the subject, the first of its prefixes on which all runs agree. Each
/// prefix is returned once, with the first run that chose it.
pub(crate) fn choose_prefixes<'r, 'a>(
    runs: &'r [Run<'a>],
    subject: impl Fn() -> String,
    prints: impl Fn(&Run<'a>) -> bool,
    agree: impl Fn(&Run<'a>, &Run<'a>) -> bool,
) -> Result<Vec<(&'a str, &'r Run<'a>)>, Error> {
    let mut chosen: Vec<(&str, &Run<'_>)> = Vec::new();
    for run in runs.iter().filter(|run| prints(run)) {
        let mut conflict = None;
        for &prefix in &run.prefixes {
            let known = chosen.iter().any(|(earlier, _)| *earlier == prefix);
            let other = if known {
                None
            } else {
                dissenter(runs, run, prefix, &agree)
            };
            conflict = other.map(|other| (prefix, other.line));
            if conflict.is_none() {
                chosen.extend((!known).then_some((prefix, run)));
                break;
            }
        }
        if let Some((prefix, other)) = conflict {
            let (line, prefix) = (run.line, prefix.to_owned());
            return Err(Error::Conflict {
                line,
                other,
                prefix,
                subject: subject(),
            });
        }
    }
    Ok(chosen)
}
