//! Runs a script once: makes its folders and its shell, and runs its lines in order.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::run::control::Control;
use crate::run::render;
use crate::script::Script;
use crate::shell::record::{LineRecord, Transcript};
use crate::shell::{CheckCall, Halt, Shell, State, bash};
use crate::suite::Test;

/// The environment variable in which a test finds its own [name](crate::Test::name).
pub(crate) const TEST_NAME_VARIABLE: &str = "LIT_CURRENT_TESTCASE";

/// Receives each FileCheck stage, with the number of its RUN line.
type Intercept<'a> = dyn FnMut(usize, CheckCall<'_>) + 'a;

/// A RUN line that failed. It displays as the place, the command, its status and its stderr.
#[derive(Debug, thiserror::Error)]
#[error("{report}")]
pub struct RunError {
    report: String,
}

impl Script<'_> {
    /// Runs the RUN lines, but gives each FileCheck stage to `handler`, with the number of its RUN
    /// line, and goes on as if the check had the result that the line expects.
    ///
    /// # Errors
    ///
    /// Another command failed, or the time ran out. `handler` may have seen that command's output.
    pub fn run_intercepting(
        &self,
        handler: impl FnMut(usize, CheckCall<'_>),
    ) -> Result<(), RunError> {
        self.intercept(&Control::default(), handler)
    }

    /// [`run_intercepting`](Self::run_intercepting), within a job of the scheduler.
    pub(crate) fn intercept(
        &self,
        control: &Control,
        mut handler: impl FnMut(usize, CheckCall<'_>),
    ) -> Result<(), RunError> {
        let _permit = crate::run::permit::wait(self.test, self.uses_output_folder(), control);
        control.start_clock(self.test.config.timeout);
        let transcript = self.execute(control, Some(&mut handler));
        // The limit is for the RUN lines, and not for what the caller makes of their output.
        control.start_clock(Duration::ZERO);
        if transcript.halt.is_none() {
            return Ok(());
        }
        let report = render::transcript(self.test, &transcript, &render::Presentation::default());
        let report = anstream::adapter::strip_str(report.trim_end()).to_string();
        Err(RunError { report })
    }

    pub(crate) fn execute(
        &self,
        control: &Control,
        handler: Option<&mut Intercept<'_>>,
    ) -> Transcript {
        if let Err(halt) = self.make_folders() {
            return Transcript {
                lines: Vec::new(),
                halt: Some(halt),
            };
        }
        let mut shell = Shell {
            state: self.initial_state(),
            settings: &self.test.config.shell,
            control,
            temp_dir: &self.temp_dir,
        };
        // A handler cannot see into bash, so it gets the internal shell's reading of the lines.
        let transcript = if self.uses_external_shell() && handler.is_none() {
            bash::run(&mut shell, &self.lines)
        } else {
            self.run_lines(&mut shell, handler)
        };
        control.end_processes();
        transcript
    }

    fn run_lines(
        &self,
        shell: &mut Shell<'_>,
        mut handler: Option<&mut Intercept<'_>>,
    ) -> Transcript {
        let (mut lines, mut jobs) = (Vec::new(), Vec::new());
        let result = self.lines.iter().try_for_each(|line| {
            let record = lines.push_mut(LineRecord::from(line));
            if line.list.pipelines.is_empty() && !line.text.is_empty() {
                return Err(Halt::NeedsBash);
            }
            let (list, records) = (&line.list, &mut record.pipelines);
            match &mut handler {
                Some(handler) => {
                    shell.run(list, records, Some(&mut |it| handler(line.line, it)))?
                }
                None => shell.run(list, records, None)?,
            }
            jobs.extend(shell.state.jobs.drain(..).map(|job| (lines.len(), job)));
            Ok(())
        });
        let ended = Instant::now();
        let result = result.and_then(|()| {
            jobs.iter_mut().try_for_each(|(line_count, job)| {
                // A transcript ends with the line to blame.
                job.finish(ended, shell.control)
                    .inspect_err(|_| lines.truncate(*line_count))
            })
        });
        Transcript {
            lines,
            halt: result.err(),
        }
    }

    fn make_folders(&self) -> Result<(), Halt> {
        if self.test.config.lit.is_none() {
            self.temp_dir.create()?;
            if !self.uses_output_folder() {
                return Ok(());
            }
        }
        let output = self.output_folder();
        fs::create_dir_all(&output).map_err(Halt::cannot("create", output.display()))
    }

    fn initial_state(&self) -> State {
        let mut environment = self.test.config.shell.environment.clone();
        let variables = test_variables(self.test, self.temp_dir.path());
        environment.extend(variables.map(|(name, value)| (name.into(), value)));
        State::new(self.folder(), environment)
    }
}

/// The variables that differ from test to test.
pub(super) fn test_variables(
    test: &Test,
    temp_dir: &Path,
) -> impl Iterator<Item = (&'static str, OsString)> {
    let folders = ["TMPDIR", "TMP", "TEMP", "TEMPDIR"].map(|name| (name, temp_dir.into()));
    let is_kept = test.config.lit.is_some() && test.config.options.lit.preserves_tmp;
    folders
        .into_iter()
        .filter(move |_| !is_kept)
        .chain([(TEST_NAME_VARIABLE, test.name().into())])
}
