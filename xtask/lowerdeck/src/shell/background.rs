//! Pipelines that `&` has started.
//!
//! A job is either a server, which runs until the test ends, or a command whose failure must fail
//! the test, as when `&` was typed for `&&`. Only waiting tells the two apart.

use std::time::{Duration, Instant};

use super::process::Process;
use super::record::{Halt, Status};
use super::stage::{Negation, Stage, succeeds};
use crate::run::control::Control;

/// A job that is still running this long after the last RUN line is taken for a server.
const SERVER_TIME: Duration = Duration::from_secs(2);
/// SIGHUP, SIGINT, SIGKILL, SIGPIPE and SIGTERM: how a test, or a reader that quits, ends a job.
const STOP_SIGNALS: [i32; 5] = [1, 2, 9, 13, 15];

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
            self.process.refresh().map_err(|cause| cause.to_string())?;
            match (self.process.status, control.stop()) {
                (Status::Unfinished, Some(stop)) if self.must_finish => {
                    return Err(Halt::Stopped(stop));
                }
                (Status::Unfinished, None) if self.must_finish || since.elapsed() < SERVER_TIME => {
                    std::thread::sleep(Duration::from_millis(2));
                }
                (Status::Unfinished, _) => return Ok(()),
                (status, _) if succeeds(status, &self.negations) => return Ok(()),
                (status, _) if !self.must_finish && was_stopped(status) => return Ok(()),
                (status, _) => {
                    return Err(Halt::Error(format!(
                        "`{}` failed in the background with {status}; did you mean `&&`?",
                        self.command
                    )));
                }
            }
        }
    }
}

/// A shell reports its child's death by a signal as 128 plus the signal's number.
fn was_stopped(status: Status) -> bool {
    STOP_SIGNALS
        .into_iter()
        .any(|signal| status == Status::Signal(signal) || status == Status::Exit(128 + signal))
}
