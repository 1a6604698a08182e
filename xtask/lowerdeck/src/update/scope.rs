//! Which tests are the updater's to touch.

use bstr::ByteSlice;
use lowerdeck_filecheck::directive;

use super::error::Result;
use super::options::Flags;
use super::options::note::Origin;
use crate::lint::Readers;
use crate::text::printable;
use crate::{Skip, Test};

/// Which tests an update takes on. Each includes the ones before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// Those whose first line says that their checks are generated.
    Generated,
    /// Those with no checks yet.
    New,
    /// Generated ones that are expected to fail. Overwriting their checks counts as a
    /// [loss](super::Change::losses).
    Failing,
    /// Those with hand-written checks, which are replaced, and those that would not run.
    All,
}

/// Why a test is left alone.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Reason {
    /// Its first line forbids generating checks.
    #[error("its first line says not to generate checks")]
    OptedOut,
    /// Its first line names this other generator.
    #[error("{0} generates it; `--force-update` takes it over")]
    OtherScript(String),
    /// Its checks are not generated.
    #[error("its checks are not generated")]
    HandWritten,
    /// No RUN line has FileCheck read it.
    #[error("no RUN line has FileCheck read it")]
    NoFileCheck,
    /// It does not run here.
    #[error("{0}")]
    Skipped(Skip),
    /// An `XFAIL` line applies, so its checks may be what a tool should print and does not.
    #[error("it is expected to fail")]
    ExpectedFailure,
}

/// Whether the test's first line says that its checks are generated, by whichever tool.
pub fn is_generated(test: &Test) -> bool {
    let text = test.read().unwrap_or_default();
    matches!(
        Origin::of(&first_line(&text)),
        Origin::Script(_) | Origin::Ours
    )
}

/// Whether an update of its folder would refresh the test's checks. Only then is an update the
/// answer to a failing check.
pub fn would_refresh(test: &Test) -> bool {
    test.read()
        .is_ok_and(|text| test.has_generated_checks(&text))
}

impl Test {
    /// [`would_refresh`], for a test whose contents are `text`.
    pub(crate) fn has_generated_checks(&self, text: &[u8]) -> bool {
        let reason = reason_to_leave(self, text, &Flags::default(), Reach::Generated);
        matches!(reason, Ok(None))
    }
}

fn first_line(text: &[u8]) -> std::borrow::Cow<'_, str> {
    text[..text.find_byteset("\r\n").unwrap_or(text.len())].to_str_lossy()
}

pub(super) fn reason_to_leave(
    test: &Test,
    text: &[u8],
    flags: &Flags,
    reach: Reach,
) -> Result<Option<Reason>> {
    let first_line = first_line(text);
    let is_generated = match Origin::of(&first_line) {
        Origin::OptedOut => return Ok(Some(Reason::OptedOut)),
        origin @ Origin::Script(script) if origin.format().is_none() && !flags.force_update => {
            return Ok(Some(Reason::OtherScript(printable(script))));
        }
        Origin::Unstated if reach == Reach::Generated => return Ok(Some(Reason::HandWritten)),
        origin => origin != Origin::Unstated,
    };
    if reach == Reach::All && !test.config.unsupported {
        return Ok(None);
    }
    // Whatever is wrong with the RUN lines of other tests is for the runner to report.
    let script = match test.script(text) {
        Err(_) if !is_generated => return Ok(Some(Reason::NoFileCheck)),
        script => script?,
    };
    let readers = Readers::here(&script).own;
    let prefixes = Vec::from_iter(readers.checks.iter().map(String::as_str));
    let has_checks =
        || readers.has_implicit_checks || directive::count(&text.to_str_lossy(), &prefixes) > 0;
    Ok(match script.skip() {
        Some(skip) => Some(Reason::Skipped(skip.clone())),
        None if is_generated && reach == Reach::Failing => None,
        None if script.expects_failure() => Some(Reason::ExpectedFailure),
        None if is_generated => None,
        None if prefixes.is_empty() => Some(Reason::NoFileCheck),
        None => has_checks().then_some(Reason::HandWritten),
    })
}

/// Why a test is left alone when none of its outputs turns out to get generated checks.
pub(super) fn reason_for_no_checks(text: &str) -> Reason {
    match Origin::of(&first_line(text.as_bytes())) {
        Origin::Script(script) => Reason::OtherScript(printable(script)),
        _ => Reason::HandWritten,
    }
}
