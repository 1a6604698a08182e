//! Decides whether a test is the updater's to touch, runs it, and works out its new text.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;

use super::change::{Change, cleaned};
use super::collect as intercept;
use super::collect::limits;
use super::draft::{Job, Regenerated, file_flags, regenerate};
use super::error::{Error, Severity, Warning};
use super::existing::check as directive;
use super::options::Flags;
use super::options::note::Origin;
use super::text::Whereabouts;
use crate::run::control::Control;
use crate::run::outcome::Annotation;
use crate::script::features;
use crate::script::{Script, Skip};
use crate::suite::Test;

/// Which tests an update takes on. Each includes the ones before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// Those whose first line says that their checks are generated.
    Generated,
    /// Those with no checks yet.
    New,
    /// Generated ones that are expected to fail. Overwriting their checks counts as a
    /// [loss](Change::losses).
    Failing,
    /// Those with hand-written checks, which are replaced, and those that would not run.
    All,
}

/// What updating a test comes to.
#[derive(Debug)]
pub enum Plan {
    /// The test is not the updater's to touch.
    Leave(Reason),
    /// Its checks are up to date. A warning may say why the flags given made no difference.
    Current(Vec<Annotation>),
    /// It needs new text.
    Change(Change),
}

/// Why a test is left alone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// Its first line forbids generating checks.
    OptedOut,
    /// Its first line names this other generator.
    OtherScript(String),
    /// Its checks are not generated.
    HandWritten,
    /// No RUN line has FileCheck read it.
    NoFileCheck,
    /// It does not run here.
    Skipped(Skip),
    /// An `XFAIL` line applies, so its checks may be what a tool should print and does not.
    ExpectedFailure,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OptedOut => f.write_str("its first line says not to generate checks"),
            Self::OtherScript(script) => {
                write!(f, "{script} generates it; `--force-update` takes it over")
            }
            Self::HandWritten => f.write_str("its checks are not generated"),
            Self::NoFileCheck => f.write_str("no RUN line has FileCheck read it"),
            Self::Skipped(skip) => skip.fmt(f),
            Self::ExpectedFailure => f.write_str("it is expected to fail"),
        }
    }
}

/// Why a test cannot be updated.
#[derive(Debug, thiserror::Error)]
#[error("{}\n{details}", headline.message)]
pub struct Refusal {
    /// The place and the cause.
    pub headline: Annotation,
    /// Further lines: a tool's own messages, and what to change.
    pub details: String,
}

impl Test {
    /// Runs the test's RUN lines and works out its checks. Nothing is written to the test.
    ///
    /// # Errors
    ///
    /// The test cannot be read, a tool fails, RUN lines conflict, or no checks would pass.
    pub fn plan_update(&self, flags: &Flags, reach: Reach) -> Result<Plan, Refusal> {
        self.plan_update_with(flags, reach, &Control::default())
    }

    /// [`plan_update`](Self::plan_update), as a job of a [`Scheduler`](crate::Scheduler).
    ///
    /// # Errors
    ///
    /// As for `plan_update`.
    pub fn plan_update_with(
        &self,
        flags: &Flags,
        reach: Reach,
        control: &Control,
    ) -> Result<Plan, Refusal> {
        let reach = if flags.update_only {
            Reach::Generated
        } else {
            reach
        };
        Updater {
            test: self,
            given: flags,
            reach,
            control,
        }
        .plan()
        .map_err(|error| {
            let message = error.to_string();
            let (headline, details) = message.split_once('\n').unwrap_or((&message, ""));
            let headline = annotation(self, error.line(), headline.to_owned(), true);
            Refusal {
                headline,
                details: details.to_owned(),
            }
        })
    }
}

/// Whether the test's first line says that its checks are generated, in a format that
/// [`Test::plan_update`] refreshes. Only then is an update the answer to a failing check.
pub fn would_refresh(test: &Test) -> bool {
    let bytes = test.read().unwrap_or_default();
    matches!(
        Origin::of(&first_line(&bytes)),
        Origin::Script | Origin::Ours
    )
}

fn first_line(bytes: &[u8]) -> Cow<'_, str> {
    let mut lines = bytes.split(|byte| b"\r\n".contains(byte));
    String::from_utf8_lossy(lines.next().unwrap_or_default())
}

fn annotation(test: &Test, line: Option<usize>, message: String, is_error: bool) -> Annotation {
    Annotation {
        path: test.path().to_owned(),
        line,
        message,
        is_error,
    }
}

struct Updater<'a> {
    test: &'a Test,
    given: &'a Flags,
    reach: Reach,
    control: &'a Control,
}

impl<'a> Updater<'a> {
    fn plan(&self) -> Result<Plan, Error> {
        let bytes = self.test.read()?;
        if crate::text::is_utf16(&bytes) {
            return Err(Error::Utf16);
        }
        if let Some(reason) = self.reason_to_leave(&bytes)? {
            return Ok(Plan::Leave(reason));
        }
        limits::check(&bytes).map_err(Error::TooLarge)?;
        let old = String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            Error::Encoding {
                line: 1 + memchr::memchr_iter(b'\n', valid).count(),
            }
        })?;
        let text = &*cleaned(&old);
        // LLVM's tools refuse a byte-order mark, and the new text is clean.
        let result = if text != old {
            self.on_copy(text)?
        } else {
            self.run(text, None)?
        };
        let Some(Regenerated {
            text: new,
            warnings,
            reads_only_ir,
        }) = result
        else {
            return Ok(Plan::Leave(Reason::HandWritten));
        };
        let (mut remarks, mut losses) = (Vec::new(), Vec::new());
        for Warning {
            line,
            message,
            severity,
        } in warnings
        {
            let list = match (severity, self.reach) {
                (Severity::Conversion, Reach::All) => continue,
                (Severity::Remark, _) | (_, Reach::All) => &mut remarks,
                _ => &mut losses,
            };
            list.push(annotation(self.test, line, message, false));
        }
        let warnings = remarks;
        if new == old {
            return Ok(Plan::Current(warnings));
        }
        if !reads_only_ir {
            self.confirm(text, &new)?;
        }
        let path = self.test.path().to_owned();
        Ok(Plan::Change(Change {
            path,
            old,
            new,
            warnings,
            losses,
        }))
    }

    fn reason_to_leave(&self, bytes: &[u8]) -> Result<Option<Reason>, Error> {
        let generated = match Origin::of(&first_line(bytes)) {
            Origin::OptedOut => return Ok(Some(Reason::OptedOut)),
            Origin::OtherScript(script) if !self.given.force_update => {
                return Ok(Some(Reason::OtherScript(script.to_owned())));
            }
            Origin::Unstated if self.reach == Reach::Generated => {
                return Ok(Some(Reason::HandWritten));
            }
            origin => origin != Origin::Unstated,
        };
        if self.reach == Reach::All && !self.test.config.unsupported {
            return Ok(None);
        }
        // Whatever is wrong with the RUN lines of other tests is for the runner to report.
        let script = match self.test.script(bytes) {
            Err(_) if !generated => {
                return Ok(Some(Reason::NoFileCheck));
            }
            script => script?,
        };
        let readers = intercept::readers(&script);
        let has_checks = |options: &lowerdeck_filecheck::Options| {
            !options.implicit_check_not.is_empty()
                || directive::any_of(
                    &String::from_utf8_lossy(bytes),
                    &options.effective_check_prefixes(),
                )
        };
        Ok(match script.skip() {
            Some(skip) => Some(Reason::Skipped(skip.clone())),
            None if generated && self.reach == Reach::Failing => None,
            None if script.expects_failure() => Some(Reason::ExpectedFailure),
            None if generated => None,
            None if readers.is_empty() => Some(Reason::NoFileCheck),
            None => readers
                .iter()
                .any(has_checks)
                .then_some(Reason::HandWritten),
        })
    }

    /// The script, with its RUN lines even if the runner would skip them, or an `%if` would take
    /// every FileCheck away.
    fn script(&self, text: &str) -> Result<Script<'a>, Error> {
        let mut script = self.test.script(text.as_bytes())?;
        if script.skip().is_some() {
            let features = &self.test.config.features;
            script.lines = script
                .expand(&mut |condition| Ok(features::evaluate(condition, features)?.holds))?;
        }
        if self.reach == Reach::All && intercept::readers(&script).is_empty() {
            script.lines = script.expand(&mut |_| Ok(true))?;
        }
        Ok(script)
    }

    /// Updates `text`, which the tools read from `copy` if there is one.
    fn run(&self, text: &str, copy: Option<&Path>) -> Result<Option<Regenerated>, Error> {
        let flags = file_flags(text, self.given)?;
        let mut script = self.script(text)?;
        let dormant = &intercept::dormant_prefixes(&mut script);
        intercept::use_tool_binary(&mut script, &flags)?;
        if let Some(copy) = copy {
            intercept::use_copy(&mut script, copy);
        }
        let feeds = intercept::feeds(&script, &flags, self.control)?;
        let convert = self.reach == Reach::All;
        if feeds.is_empty() && convert {
            return Err(Error::NoFileCheck);
        }
        let (path, output_folder, folder) =
            (self.test.path(), script.output_folder(), script.folder());
        let folders = [
            path.parent(),
            copy.and_then(Path::parent),
            Some(&output_folder),
            Some(&folder),
        ];
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let whereabouts = &Whereabouts::new(&name, folders.into_iter().flatten());
        let mut result = regenerate(&Job {
            text,
            feeds: &feeds,
            dormant,
            given: self.given,
            convert,
            whereabouts,
        })?;
        if let Some(new) = result
            .as_mut()
            .filter(|new| new.text != text && script.expects_failure())
        {
            let message = "the test is expected to fail, but passes with the new checks";
            new.warnings.push(Warning {
                severity: Severity::Loss,
                ..Warning::new(None, message)
            });
        }
        Ok(result)
    }

    fn on_copy(&self, text: &str) -> Result<Option<Regenerated>, Error> {
        let folder = tempfile::tempdir().map_err(Error::Copy)?;
        let copy = folder
            .path()
            .join(self.test.path().file_name().unwrap_or_default());
        std::fs::write(&copy, text).map_err(Error::Copy)?;
        self.run(text, Some(&copy))
    }

    /// Any tool but an IR reader may see the new comments, and print something else for them.
    fn confirm(&self, old: &str, new: &str) -> Result<(), Error> {
        let gives_new = |text| matches!(self.on_copy(text), Ok(Some(result)) if result.text == new);
        // If a copy of the old text misleads the tools too, they just miss the test's neighbours.
        if gives_new(new) || !gives_new(old) {
            Ok(())
        } else {
            Err(Error::Feedback)
        }
    }
}
