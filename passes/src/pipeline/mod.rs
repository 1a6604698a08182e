//! Running a list of passes.

pub(crate) mod diagnostic;
mod parse;
pub(crate) mod pass;

use std::time::{Duration, Instant};

use inkwell::context::Context;
use inkwell::module::Module;
use itertools::Itertools;

use crate::Error;
use crate::ir::Session;
use crate::read::spelling;
use crate::transform::wrap_handle_phis;
use diagnostic::Report;
use parse::Step;
use pass::{Action, Registry};

/// A list of passes, ours and LLVM's. It can be shared between threads and run many times.
#[derive(Clone, Debug)]
pub struct Pipeline {
    registry: Registry,
    steps: Vec<Step>,
    verifies: bool,
}

/// Follows a pipeline as it runs. `()` ignores everything.
pub trait Observer {
    /// A pass such as `print<dxil-resources>` has text for the user.
    fn printed(&mut self, _text: &str) {}

    /// Whether [`Observer::before`] and [`Observer::after`] are to be called.
    /// If not, neighbouring passes of LLVM run as one
    /// pipeline, and share their analyses.
    fn follows_each_pass(&self) -> bool {
        false
    }

    /// The pass `name` is about to run.
    fn before(&mut self, _name: &str, _module: &Module<'_>) {}

    /// The pass `name` has run. An error stops the pipeline.
    fn after(&mut self, _name: &str, _took: Duration, _module: &Module<'_>) -> Result<(), Error> {
        Ok(())
    }
}

impl Observer for () {}

impl Pipeline {
    /// As [`Pipeline::parse`], with the passes of `registry`.
    pub fn parse_with(registry: &Registry, list: &str) -> Result<Self, Error> {
        Ok(Self {
            registry: registry.clone(),
            steps: parse::steps(registry, list)?,
            verifies: true,
        })
    }

    /// The passes in order, with lists such as `dxil` spelled out.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().map(|step| step.text.as_str())
    }

    /// Leaves out the passes after the first one that is called `name`.
    pub fn stop_after(&mut self, name: &str) -> Result<(), Error> {
        self.steps.truncate(self.position(name)? + 1);
        Ok(())
    }

    pub(crate) fn position(&self, name: &str) -> Result<usize, Error> {
        self.names()
            .position(|it| pass::is_named(it, name))
            .ok_or_else(|| Error::Pipeline {
                message: format!(
                    "'{name}' is not among the passes to run: {}",
                    self.names().join(", ")
                ),
                help: self
                    .registry
                    .find(name)
                    .filter(|it| matches!(it.action, Action::Sequence(_)))
                    .map(|_| format!("{name} stands for several passes; name one of them")),
            })
    }

    /// Has LLVM check the names of its passes, which it does only when they run.
    pub(crate) fn check_llvm_names(&self) -> Result<(), Error> {
        let context = Context::create();
        let empty = context.create_module("");
        let mut steps = self.steps.iter().filter(|step| step.action.is_none());
        steps.try_for_each(|step| {
            let text = step.required().unwrap_or(&step.text);
            self.run_pass(
                text,
                None,
                &mut Session::new(&empty),
                &mut Report::default(),
            )
        })
    }

    /// LLVM's passes may crash on a broken module, so this is only for the driver, which owns its process.
    pub(crate) fn disable_verify(&mut self) {
        self.verifies = false;
    }

    /// Verifies `module`, runs the passes on it, and verifies the result.
    pub fn run(&self, module: &Module<'_>) -> Result<(), Error> {
        self.run_observed(module, &mut ())
    }

    /// As [`Pipeline::run`], telling `observer` what happens.
    pub fn run_observed(
        &self,
        module: &Module<'_>,
        observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        self.run_steps(self.steps.len(), module, observer)
    }

    /// Runs only the first `count` steps.
    pub(crate) fn run_steps(
        &self,
        count: usize,
        module: &Module<'_>,
        observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        let steps = &self.steps[..count];
        if self.verifies {
            verify_input(module).map_err(|findings| Error::BrokenInput {
                help: spelling::advice(&findings),
                findings,
            })?;
        }
        let (singly, mut errors) = (observer.follows_each_pass(), Vec::new());
        let joins = |first: &Step, second: &Step| {
            !singly && first.is_plain_llvm() && second.is_plain_llvm()
        };
        for group in steps.chunk_by(joins) {
            if !errors.is_empty() && matches!(group[0].action, Some(Action::Verify(_))) {
                continue;
            }
            if singly && errors.is_empty() {
                observer.before(&group[0].text, module);
            }
            let (started, mut report) = (Instant::now(), Report::default());
            self.run_group(group, &mut Session::new(module), &mut report)?;
            if !report.printed.is_empty() {
                observer.printed(&report.printed);
            }
            let stops = !report.diagnostics.is_empty() && !report.recovered;
            errors.append(&mut report.diagnostics);
            if stops {
                break;
            }
            if self.verifies
                && errors.is_empty()
                && matches!(group[0].action, Some(Action::Foreign(_)))
            {
                verify_after(&group[0].text, module)?;
            }
            if singly && errors.is_empty() {
                observer.after(&group[0].text, started.elapsed(), module)?;
            }
        }
        if !errors.is_empty() {
            return Err(Error::Refused(errors));
        }
        steps
            .last()
            .filter(|_| self.verifies)
            .map_or(Ok(()), |last| verify_after(&last.text, module))
    }

    /// Runs one step, or several plain passes of LLVM.
    fn run_group(
        &self,
        group: &[Step],
        session: &mut Session<'_, '_>,
        report: &mut Report,
    ) -> Result<(), Error> {
        let list = || group.iter().map(|step| &step.text).join(",");
        // LLVM refuses a list that starts with a function pass and goes on with a module pass.
        if group.len() > 1 && session.run_llvm(&list(), &[]).is_ok() {
            return Ok(());
        }
        for step in group {
            if step
                .has_work
                .is_some_and(|has_work| !session.edit(has_work))
            {
                continue;
            }
            match step.required() {
                Some(text) => {
                    session.without_optnone(|it| self.run_pass(text, step.action, it, report))
                }
                None => self.run_pass(&step.text, step.action, session, report),
            }?;
        }
        Ok(())
    }

    fn run_pass(
        &self,
        text: &str,
        action: Option<Action>,
        session: &mut Session<'_, '_>,
        report: &mut Report,
    ) -> Result<(), Error> {
        match action {
            Some(
                Action::Rewrite(pass)
                | Action::Foreign(pass)
                | Action::Verify(pass)
                | Action::Extend(pass, _),
            ) => session.edit(|module| pass(module, report)),
            Some(Action::Drive(pass)) => pass(session, report),
            Some(Action::Sequence(_)) | None => {}
        }
        let lanewise = match action {
            None => Vec::new(),
            Some(Action::Extend(_, lanewise)) if report.diagnostics.is_empty() => lanewise(),
            _ => return Ok(()),
        };
        session
            .run_llvm(text, &lanewise)
            .map_err(|message| Error::Pipeline {
                message,
                help: self
                    .registry
                    .nearest(text)
                    .map(|name| format!("did you mean '{name}'?")),
            })
    }
}

/// Checks that the pass `name` has left a valid module, as an [`Observer`] may after each one.
pub fn verify_after(name: &str, module: &Module<'_>) -> Result<(), Error> {
    verify(module).map_err(|findings| Error::BrokenOutput {
        after: name.to_owned(),
        findings,
    })
}

/// Clang does not verify what it writes, so one kind of finding is mended here.
fn verify_input(module: &Module<'_>) -> Result<(), String> {
    const HANDLE_PHI: &str = "PHI nodes cannot have token type!";
    verify(module).or_else(|findings| {
        let others = findings
            .lines()
            .filter(|&line| line != HANDLE_PHI)
            .join("\n");
        if !others.is_empty() {
            return Err(others);
        }
        Session::new(module).edit(wrap_handle_phis);
        verify(module)
    })
}

fn verify(module: &Module<'_>) -> Result<(), String> {
    module
        .verify()
        .map_err(|findings| findings.to_string_lossy().trim_end().to_owned())
}
