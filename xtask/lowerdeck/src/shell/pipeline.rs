//! Runs lists and pipelines.
//!
//! Neighbouring programs run side by side. A built-in command runs on the calling thread, once
//! the stages before it have ended, so a test needs no thread of its own.

use std::fs::File;
use std::rc::Rc;

use itertools::Itertools;

use super::background::Job;
use super::bitcode;
use super::builtins::filecheck::CheckHandler;
use super::builtins::{self, Call};
use super::halt::Halt;
use super::programs::Programs;
use super::record::StageRecord;
use super::redirect::Target;
use super::replay;
use super::stage::{Action, Stage};
use super::state::{ShellSettings, State};
use super::streams::{Excerpt, Input, Output};
use crate::run::control::Control;
use crate::syntax::{List, Pipeline, When};
use crate::unix::temp_dir::TempDir;

/// The shell of one attempt at one test.
pub(crate) struct Shell<'a> {
    pub(crate) state: State,
    pub(crate) settings: &'a ShellSettings,
    pub(crate) control: &'a Control,
    pub(crate) temp_dir: &'a TempDir,
}

impl Shell<'_> {
    /// Runs one RUN line, and adds the pipelines that ran to `records`. A `handler` takes the place
    /// of FileCheck.
    pub(crate) fn run(
        &mut self,
        list: &List,
        records: &mut Vec<Vec<StageRecord>>,
        mut handler: Option<&mut CheckHandler<'_>>,
    ) -> Result<(), Halt> {
        let mut succeeded = true;
        for pipeline in &list.pipelines {
            if let (When::AfterFailure, true) | (When::AfterSuccess, false) =
                (pipeline.when, succeeded)
            {
                continue;
            }
            let stages = records.push_mut(Vec::new());
            self.run_pipeline(pipeline, stages, handler.as_deref_mut())?;
            let deciding = &stages[self.first_deciding(stages.len())..];
            succeeded = deciding.iter().all(|stage| stage.succeeded);
        }
        if succeeded { Ok(()) } else { Err(Halt::Failed) }
    }

    /// The first of `count` stages whose status counts.
    fn first_deciding(&self, count: usize) -> usize {
        if self.settings.pipefail {
            0
        } else {
            count.saturating_sub(1)
        }
    }

    fn run_pipeline(
        &mut self,
        pipeline: &Pipeline,
        records: &mut Vec<StageRecord>,
        handler: Option<&mut CheckHandler<'_>>,
    ) -> Result<(), Halt> {
        let is_alone = pipeline.commands.len() == 1;
        let prepare = |command| Stage::prepare(command, is_alone, &self.state, self.settings);
        let mut stages: Vec<_> = pipeline.commands.iter().map(prepare).try_collect()?;
        builtins::stream_endless_cats(&mut stages, &self.state);
        if pipeline.background {
            return self.start_in_background(&mut stages);
        }
        if handler.is_some() {
            builtins::filecheck::intercept(&mut stages);
        }
        self.run_stages(&mut stages, records, handler)
    }

    pub(super) fn run_stages(
        &mut self,
        stages: &mut [Stage<'_>],
        records: &mut Vec<StageRecord>,
        mut handler: Option<&mut CheckHandler<'_>>,
    ) -> Result<(), Halt> {
        let count = stages.len();
        let mut input = Input::default();
        // An external FileCheck waits for its whole input, so that a diff can be made of it.
        let are_concurrent = |a: &Stage<'_>, b: &Stage<'_>| {
            a.is_program() && b.is_program() && !b.is_external_check()
        };
        // lit suites often check only a tool's messages with `2>&1`, and ignore its bitcode.
        let checks_messages = |stage: &Stage<'_>| matches!(stage.streams.stderr, Target::Stdout);
        let allows_bitcode =
            handler.is_some() || self.settings.follows_lit && stages.iter().any(checks_messages);
        for group in stages.chunk_by_mut(are_concurrent) {
            if group[0].is_check()
                && !allows_bitcode
                && bitcode::reaches(&group[0], &input, &self.state.folder)
            {
                return Err(Halt::Bitcode);
            }
            let mut output = Output::new(records.len() + group.len() < count);
            let result = match group[0].action {
                Action::Builtin(builtin) => {
                    let (stage, state) = (&mut group[0], &mut self.state);
                    let call =
                        Call::new(stage, count == 1, input, &mut output, state, self.control);
                    builtins::run(builtin, call, self.settings, handler.as_deref_mut())
                        .map(|record| records.push(record))
                }
                Action::Program(_) => self.run_programs(group, input, &mut output, records),
            };
            let shown;
            (shown, input) = output.finish()?;
            if let (Some(record), Some(stage)) = (records.last_mut(), group.last()) {
                record.stdout += &shown;
                record.piped_nothing = input.in_memory() == Some(&[]);
                // Its error message went into the pipe, so add it to what the report shows.
                if !record.succeeded && matches!(stage.streams.stderr, Target::Stdout) {
                    record.stderr += &Excerpt::of(input.in_memory().unwrap_or_default());
                }
            }
            result?;
            if let Some(stop) = self.control.stop() {
                return Err(Halt::Stopped(stop));
            }
        }
        Ok(())
    }

    fn run_programs(
        &self,
        stages: &mut [Stage<'_>],
        input: Input,
        output: &mut Output,
        records: &mut Vec<StageRecord>,
    ) -> Result<(), Halt> {
        self.temp_dir.create()?;
        let copy = replay::copy_input(&stages[0], &input);
        let mut programs = Programs::start(stages, input, &self.state, self.control)?;
        let result = programs.run(output, self.control);
        let first = records.len();
        records.extend(programs.into_records(stages));
        result?;
        records[first].mismatch = copy.and_then(|copy| {
            replay::explain(&stages[0], copy, &self.state.folder, &records[first])
        });
        Ok(())
    }

    /// Its status counts when the test ends.
    fn start_in_background(&mut self, stages: &mut [Stage<'_>]) -> Result<(), Halt> {
        if let Some(stage) = stages.iter().find(|stage| !stage.is_program()) {
            return Err(Halt::BuiltinInBackground(stage.args[0].clone()));
        }
        self.temp_dir.create()?;
        let discard = Target::File(Rc::new(File::create("/dev/null")?), "/dev/null".into());
        let last = stages.len() - 1;
        for (index, stage) in stages.iter_mut().enumerate() {
            for target in [&mut stage.streams.stdout, &mut stage.streams.stderr] {
                if matches!(target, Target::Stderr)
                    || matches!(target, Target::Stdout) && index == last
                {
                    *target = discard.clone();
                }
            }
        }
        let programs = Programs::start(stages, Input::default(), &self.state, self.control)?;
        let jobs = programs.into_processes().zip(&*stages);
        for (process, stage) in jobs.skip(self.first_deciding(stages.len())) {
            self.state.jobs.push(Job::new(process, stage));
        }
        Ok(())
    }
}
