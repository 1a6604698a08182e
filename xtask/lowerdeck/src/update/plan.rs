//! Reads a test, runs it, and works out its new text.

use std::path::Path;

use super::change::{Change, cleaned};
use super::collect::{self, limits};
use super::draft::{Regenerated, regenerate};
use super::error::{Cause, Refusal, Result, Severity};
use super::options::Flags;
use super::scope::{Reach, Reason, reason_to_leave};
use crate::lint::Readers;
use crate::script::{Script, features};
use crate::{Annotation, Control, Test};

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
        let updater = Updater {
            test: self,
            given: flags,
            reach,
            control,
        };
        updater.plan().map_err(|error| error.in_test(self))
    }
}

struct Updater<'a> {
    test: &'a Test,
    given: &'a Flags,
    reach: Reach,
    control: &'a Control,
}

impl<'a> Updater<'a> {
    fn plan(&self) -> Result<Plan> {
        let bytes = self.test.read()?;
        if crate::text::is_utf16(&bytes) {
            return Err(Cause::Utf16.into());
        }
        if let Some(reason) = reason_to_leave(self.test, &bytes, self.given, self.reach)? {
            return Ok(Plan::Leave(reason));
        }
        limits::check(&bytes).map_err(Cause::FileTooLarge)?;
        let old = String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            Cause::NotUtf8.at(valid.split(|&byte| byte == b'\n').count())
        })?;
        // LLVM's tools refuse a byte-order mark, and the new text is clean.
        let text = &*cleaned(&old);
        let new = if text == old {
            self.run(text, None)?
        } else {
            self.run_on_copy(text)?
        };
        let Some(new) = new else {
            return Ok(Plan::Leave(Reason::HandWritten));
        };
        let (mut warnings, mut losses) = (Vec::new(), Vec::new());
        for warning in new.warnings {
            match (warning.severity, self.reach) {
                (Severity::Conversion, Reach::All) => {}
                (Severity::Remark, _) | (_, Reach::All) => {
                    warnings.push(warning.in_test(self.test, false))
                }
                _ => losses.push(warning.in_test(self.test, false)),
            }
        }
        if new.text == old {
            return Ok(Plan::Current(warnings));
        }
        if new.may_feed_back {
            self.confirm(text, &new.text)?;
        }
        let (path, new) = (self.test.path().to_owned(), new.text);
        Ok(Plan::Change(Change {
            path,
            old,
            new,
            warnings,
            losses,
        }))
    }

    /// The script, with its RUN lines even if the runner would skip them, or an `%if` would take
    /// every FileCheck away.
    fn script(&self, text: &str) -> Result<Script<'a>> {
        let mut script = self.test.script(text.as_bytes())?;
        if script.skip().is_some() {
            let features = &self.test.config.features;
            script.lines = script
                .expand(&mut |condition| Ok(features::evaluate(condition, features)?.holds))?;
        }
        if self.reach == Reach::All && Readers::here(&script).own.checks.is_empty() {
            script.lines = script.expand(&mut |_| Ok(true))?;
        }
        Ok(script)
    }

    /// Updates `text`, which the tools read from `copy` if there is one.
    fn run(&self, text: &str, copy: Option<&Path>) -> Result<Option<Regenerated>> {
        let flags = self.given.for_file(text)?;
        let collected = collect::run(self.script(text)?, copy, &flags, self.control)?;
        let converts = self.reach == Reach::All;
        if collected.outputs.is_empty() && converts {
            return Err(Cause::NoFileCheck.into());
        }
        regenerate(text, &collected, self.given, converts)
    }

    fn run_on_copy(&self, text: &str) -> Result<Option<Regenerated>> {
        let folder = tempfile::tempdir().map_err(Cause::Copy)?;
        let copy = folder
            .path()
            .join(self.test.path().file_name().unwrap_or_default());
        std::fs::write(&copy, text).map_err(Cause::Copy)?;
        self.run(text, Some(&copy))
    }

    /// Makes sure that the tools print the same when they see the new checks.
    fn confirm(&self, old: &str, new: &str) -> Result<()> {
        let gives_new = |text| matches!(self.run_on_copy(text), Ok(Some(it)) if it.text == new);
        // If a copy of the old text misleads the tools too, they just miss the test's neighbours.
        if gives_new(new) || !gives_new(old) {
            Ok(())
        } else {
            Err(Cause::Feedback.into())
        }
    }
}
