//! Running a list of passes.

pub(crate) mod diagnostic;
mod parse;
pub(crate) mod pass;

use std::time::{Duration, Instant};

use inkwell::module::Module;

use crate::dxil::model::ops;
use crate::read::spelling;
use crate::{Error, ir};
use diagnostic::{Diagnostic, Report};
use parse::{Ours, Step};

/// A list of passes, ours and LLVM's. It can be shared between threads and run many times.
#[derive(Clone, Debug)]
pub struct Pipeline {
    steps: Vec<Step>,
}

/// Follows a pipeline as it runs. `()` ignores everything.
pub trait Observer {
    /// A pass such as `print<dxil-resources>` has text for the user.
    fn printed(&mut self, _text: &str) {}

    /// Whether [`Observer::after`] is to be called. If not, neighbouring passes of LLVM run as one
    /// pipeline, and share their analyses.
    fn follows_each_pass(&self) -> bool {
        false
    }

    /// The pass `name` has run. An error stops the pipeline.
    fn after(&mut self, _name: &str, _took: Duration, _module: &Module<'_>) -> Result<(), Error> {
        Ok(())
    }
}

impl Observer for () {}

impl Pipeline {
    /// Reads a list in the syntax of `opt -passes=`. LLVM checks its own names only when they run.
    pub fn parse(list: &str) -> Result<Self, Error> {
        Ok(Self {
            steps: parse::steps(list)?,
        })
    }

    /// The passes in order, with lists such as `dxil` spelled out.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().map(|step| step.text.as_str())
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
        self.run_passes(module, observer)?;
        self.verify_result(module)
    }

    fn run_passes(&self, module: &Module<'_>, observer: &mut dyn Observer) -> Result<(), Error> {
        verify(module).map_err(|findings| Error::BrokenInput {
            help: spelling::advice(&findings),
            findings,
        })?;
        let singly = observer.follows_each_pass();
        let joins = |first: &Step, second: &Step| {
            let unconditional = first.needed.or(second.needed).is_none();
            !singly && unconditional && first.for_llvm && second.rewrite.is_none()
        };
        let mut groups = self.steps.chunk_by(joins);
        while let Some(group) = groups.next() {
            let started = Instant::now();
            let mut errors = run_group(group, module, observer)?;
            if !errors.is_empty() {
                errors.extend(later_errors(&groups.collect::<Vec<_>>(), module));
                return Err(Error::Refused(errors));
            }
            if singly {
                observer.after(&group[0].text, started.elapsed(), module)?;
            }
        }
        Ok(())
    }

    fn verify_result(&self, module: &Module<'_>) -> Result<(), Error> {
        self.steps
            .last()
            .map_or(Ok(()), |last| verify_after(&last.text, module))
    }
}

/// After a pass has recovered from its errors, finds those of the passes up to op lowering.
/// The passes after that check the output, and would only trip over the holes left in it.
fn later_errors(groups: &[&[Step]], module: &Module<'_>) -> Vec<Diagnostic> {
    let lowering = groups.iter().position(|it| it[0].text == "dxil-op-lower");
    let mut errors = Vec::new();
    for group in &groups[..lowering.map_or(0, |index| index + 1)] {
        match run_group(group, module, &mut ()) {
            Ok(more) => errors.extend(more),
            Err(Error::Refused(last)) => {
                errors.extend(last);
                break;
            }
            Err(_) => break,
        }
    }
    errors
}

/// Runs steps of which only the first may have a rewrite. Returns the errors that it recovered from.
fn run_group(
    group: &[Step],
    module: &Module<'_>,
    observer: &mut dyn Observer,
) -> Result<Vec<Diagnostic>, Error> {
    let session = ir::Session(module);
    if group[0].needed.is_some_and(|needed| !session.edit(needed)) {
        return Ok(Vec::new());
    }
    if let Some(ours) = group[0].rewrite {
        let mut report = Report::default();
        match ours {
            Ours::Rewrite(rewrite) => session.edit(|module| rewrite(module, &mut report)),
            Ours::Drive(drive) => drive(&session, &mut report),
        }
        if !report.printed.is_empty() {
            observer.printed(&report.printed);
        }
        if !report.diagnostics.is_empty() {
            return if report.recovered {
                Ok(report.diagnostics)
            } else {
                Err(Error::Refused(report.diagnostics))
            };
        }
    }
    if group[0].for_llvm {
        run_in_llvm(group, module)?;
    }
    Ok(Vec::new())
}

fn run_in_llvm(group: &[Step], module: &Module<'_>) -> Result<(), Error> {
    let names: Vec<&str> = group.iter().map(|step| step.text.as_str()).collect();
    let scalarizes = names.iter().any(|name| name.contains("scalarizer"));
    let lanewise: Vec<_> = ops::lanewise_intrinsics().filter(|_| scalarizes).collect();
    if group[0].needed.is_some() {
        ir::Session(module).require(names[0], &lanewise);
        return Ok(());
    }
    // LLVM refuses a list that starts with a function pass and goes on with a module pass.
    if names.len() > 1 && ir::run_llvm_passes(module, &names.join(","), &lanewise).is_ok() {
        return Ok(());
    }
    group.iter().try_for_each(|step| {
        ir::run_llvm_passes(module, &step.text, &lanewise)
            .map_err(|message| parse::unknown(step, message))
    })
}

/// Checks that the pass `name` has left a valid module, as an [`Observer`] may after each one.
pub fn verify_after(name: &str, module: &Module<'_>) -> Result<(), Error> {
    verify(module).map_err(|findings| Error::BrokenOutput {
        after: name.to_owned(),
        findings,
    })
}

fn verify(module: &Module<'_>) -> Result<(), String> {
    module
        .verify()
        .map_err(|findings| findings.to_string_lossy().trim_end().to_owned())
}
