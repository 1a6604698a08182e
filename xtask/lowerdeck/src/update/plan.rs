//! Reads a test, runs it, and works out its new text.

use super::change::{Change, cleaned};
use super::collect::{self, Collected, Input, limits};
use super::draft::{Regenerated, regenerate};
use super::error::{Cause, Refusal, Result, Severity};
use super::options::Flags;
use super::scope::{Reach, Reason, reason_for_no_checks, reason_to_leave};
use crate::lint::Readers;
use crate::script::{Script, features};
use crate::{Annotation, Control, Test};

/// How often the tools are run again on new text that changes what they print.
const MAX_CONFIRMATIONS: usize = 3;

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
        let collected = self.collect(text, text != old, None)?;
        let Some(new) = self.regenerate(text, &collected)? else {
            return Ok(Plan::Leave(reason_for_no_checks(text)));
        };
        let (mut warnings, mut losses) = (Vec::new(), Vec::new());
        for warning in new.warnings {
            let list = match (warning.severity, self.reach) {
                (Severity::Conversion, Reach::All) => continue,
                (Severity::Remark, _) | (_, Reach::All) => &mut warnings,
                _ => &mut losses,
            };
            list.push(warning.in_test(self.test, false));
        }
        if new.text == old {
            return Ok(Plan::Current(warnings));
        }
        let new = match new.may_change_output {
            true => self.confirm(text, &collected, new.text)?,
            false => new.text,
        };
        let path = self.test.path().to_owned();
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

    /// Runs the RUN lines of `text`. With `on_copy`, the tools read that text and not the test.
    fn collect(&self, text: &str, on_copy: bool, earlier: Option<&Collected>) -> Result<Collected> {
        let input = Input {
            text,
            on_copy,
            definitions: earlier.map(|earlier| &earlier.definitions[..]),
            is_named: self.reach == Reach::All,
        };
        let (script, flags) = (self.script(text)?, self.given.for_file(text)?);
        collect::run(script, input, &flags, self.control)
    }

    fn regenerate(&self, text: &str, collected: &Collected) -> Result<Option<Regenerated>> {
        let converts = self.reach == Reach::All;
        if collected.outputs.is_empty() && converts {
            return Err(Cause::NoFileCheck.into());
        }
        regenerate(text, collected, self.given, converts)
    }

    /// Updates `new` until the tools print the same when they see its checks. Checks move the code
    /// below them, and debug information says on which line that is.
    fn confirm(&self, old: &str, first: &Collected, mut new: String) -> Result<String> {
        let collect = |text: &str| self.collect(text, true, Some(first)).ok();
        let update =
            |text: &str, it: Option<Collected>| Some(self.regenerate(text, &it?).ok()??.text);
        for round in 0..MAX_CONFIRMATIONS {
            let collected = collect(&new);
            if round == 0 && matches!(&collected, Some(it) if it.has_outputs_of(first)) {
                return Ok(new);
            }
            let next = update(&new, collected);
            // The copy is in another folder. If a copy of the old text changes the output too, then
            // that is the cause, and the new checks are not.
            let copy_misleads = || round == 0 && update(old, collect(old)).as_ref() != Some(&new);
            if next.as_ref() == Some(&new) || copy_misleads() {
                return Ok(new);
            }
            new = next.ok_or(Cause::Feedback)?;
        }
        Err(Cause::Feedback.into())
    }
}
