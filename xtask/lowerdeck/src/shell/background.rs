//! Pipelines that `&` has started.
//!
//! A job is either a server, which runs until the test ends, or a command whose failure must fail
//! the test, as when `&` was typed for `&&`. Only waiting tells the two apart.

use std::time::{Duration, Instant};

use super::halt::Halt;
use super::prefix::{Negation, succeeds};
use super::stage::Stage;
use crate::run::control::Control;
use crate::unix::child::{Process, Status};

/// A job that is still running this long after the last RUN line is taken for a server.
const SERVER_TIME: Duration = Duration::from_secs(2);

/// One program of a pipeline in the background.
#[derive(Debug)]
pub(crate) struct Job {
    process: Process,
    command: String,
    negations: Vec<Negation>,
    /// FileCheck, or a command that has to fail, is no server.
    must_finish: bool,
}

impl Job {
    pub(super) fn new(process: Process, stage: &Stage<'_>) -> Self {
        Self {
            process,
            command: stage.text.to_owned(),
            negations: stage.negations.clone(),
            must_finish: stage.is_check() || stage.is_negated(),
        }
    }

    /// Waits for the job after the test's last line, which ended at `since`.
    pub(crate) fn finish(&mut self, since: Instant, control: &Control) -> Result<(), Halt> {
        loop {
            self.process.refresh()?;
            match (self.process.status, control.stop()) {
                (Status::Unfinished, Some(stop)) if self.must_finish => {
                    return Err(Halt::Stopped(stop));
                }
                (Status::Unfinished, None) if self.must_finish || since.elapsed() < SERVER_TIME => {
                    std::thread::sleep(Duration::from_millis(2));
                }
                (Status::Unfinished, _) => return Ok(()),
                (status, _) if succeeds(status, &self.negations) => return Ok(()),
                (status, _) if !self.must_finish && status.was_stopped() => return Ok(()),
                (status, _) => return Err(Halt::FailedInBackground(self.command.clone(), status)),
            }
        }
    }
}
