//! Runs neighbouring programs of a pipeline side by side, and polls all their pipes from the
//! calling thread.

use std::io::{self, PipeReader, Read, Write};
use std::process::Stdio;
use std::time::Duration;

use super::halt::Halt;
use super::record::StageRecord;
use super::redirect::Target;
use super::stage::{Action, Stage};
use super::state::State;
use super::streams::{Excerpt, Input, Output};
use crate::run::control::Control;
use crate::unix::child::{self, Process, Status};
use crate::unix::poll::{self, Readable};

/// As under lit, a program whose reader has quit gets no SIGPIPE, until it has written this much.
const MAX_UNREAD_BYTES: usize = 64 << 20;
/// How often to look at the deadline.
const TICK: Duration = Duration::from_millis(50);
/// How often to ask whether a process has ended, on systems without `pidfd`.
const SHORT_TICK: Duration = Duration::from_micros(500);
/// Enough reads to empty a pipe that no process of ours writes to any more.
const FINAL_READS: usize = 16;

#[derive(Debug)]
struct Running {
    process: Process,
    stdout: Option<PipeReader>,
    stderr: Option<PipeReader>,
    errors: Excerpt,
    /// How much it wrote after its reader had quit.
    unread: usize,
}

#[derive(Debug, Clone, Copy)]
enum Event {
    Exit(usize),
    Stdout(usize),
    Stderr(usize),
}

#[derive(Debug, Default)]
pub(super) struct Programs {
    programs: Vec<Running>,
}

impl Programs {
    /// Starts `stages`, which are all programs, with `input` going to the first.
    pub(super) fn start(
        stages: &mut [Stage<'_>],
        input: Input,
        state: &State,
        control: &Control,
    ) -> Result<Self, Halt> {
        let mut programs = Self::default();
        let mut input = Some(input);
        for stage in stages {
            programs
                .add(stage, input.take(), state, control)
                .map_err(Halt::cannot("run", &stage.args[0]))?;
        }
        Ok(programs)
    }

    fn add(
        &mut self,
        stage: &mut Stage<'_>,
        input: Option<Input>,
        state: &State,
        control: &Control,
    ) -> io::Result<()> {
        let Action::Program(program) = &stage.action else {
            unreachable!("built-in commands run on the calling thread")
        };
        let previous = self.programs.last().and_then(|it| it.stdout.as_ref());
        let input = stage.streams.stdin.take().map(Input::File).or(input);
        let stdin = match (input, previous) {
            (Some(Input::File(file)), _) => file.into(),
            (Some(Input::Bytes(bytes)), _) if !bytes.get_ref().is_empty() => {
                let (reader, mut writer) = io::pipe()?;
                // The thread ends with the input, or with the program that reads it.
                std::thread::Builder::new().spawn(move || writer.write_all(bytes.get_ref()))?;
                reader.into()
            }
            (None, Some(previous)) => previous.try_clone()?.into(),
            _ => Stdio::null(),
        };
        let ((stdout, stdout_writer), (stderr, stderr_writer)) = (io::pipe()?, io::pipe()?);
        let connect = |target: &Target| -> io::Result<Stdio> {
            Ok(match target {
                Target::Stdout => stdout_writer.try_clone()?.into(),
                Target::Stderr => stderr_writer.try_clone()?.into(),
                Target::File(file, _) => file.try_clone()?.into(),
            })
        };
        let (process, group) = Process::start(
            child::command(program, &stage.args[0], &state.limits)
                .args(&stage.args[1..])
                .env_clear()
                .envs(&stage.environment)
                .current_dir(&state.folder)
                .stdin(stdin)
                .stdout(connect(&stage.streams.stdout)?)
                .stderr(connect(&stage.streams.stderr)?),
        )?;
        control.adopt(group);
        self.programs.push(Running {
            process,
            stdout: Some(stdout),
            stderr: Some(stderr),
            errors: Excerpt::default(),
            unread: 0,
        });
        Ok(())
    }

    /// Moves bytes until the programs have ended. What they left running may keep their pipes
    /// open; that is waited for only if another stage needs the whole `output`.
    pub(super) fn run(&mut self, output: &mut Output, control: &Control) -> Result<(), Halt> {
        let needs_all = matches!(output, Output::Spooled { .. });
        let is_awaited = |programs: &[Running]| {
            programs.iter().any(|program| program.process.is_running())
                || needs_all && programs.last().is_some_and(|last| last.stdout.is_some())
        };
        while is_awaited(&self.programs) {
            if let Some(stop) = control.stop() {
                return Err(Halt::Stopped(stop));
            }
            self.step(TICK, output)?;
        }
        for _ in 0..FINAL_READS {
            if !self.step(Duration::ZERO, output)? {
                break;
            }
        }
        Ok(())
    }

    /// Waits for something to happen, deals with it, and says whether anything did.
    fn step(&mut self, timeout: Duration, output: &mut Output) -> io::Result<bool> {
        let events = self.wait(timeout)?;
        let mut buffer = [0; 1 << 16];
        for &event in &events {
            match event {
                Event::Exit(index) => self.programs[index].process.refresh()?,
                Event::Stderr(index) => {
                    let program = &mut self.programs[index];
                    program.errors.push(read(&mut program.stderr, &mut buffer)?);
                }
                Event::Stdout(index) if index + 1 == self.programs.len() => {
                    output.push(read(&mut self.programs[index].stdout, &mut buffer)?)?;
                }
                Event::Stdout(index) => {
                    let program = &mut self.programs[index];
                    program.unread += read(&mut program.stdout, &mut buffer)?.len();
                    if program.unread > MAX_UNREAD_BYTES {
                        program.stdout = None;
                    }
                }
            }
        }
        Ok(!events.is_empty())
    }

    fn wait(&self, mut timeout: Duration) -> io::Result<Vec<Event>> {
        let (mut watched, mut events) = (Vec::<(_, &dyn Readable)>::new(), Vec::new());
        for (index, program) in self.programs.iter().enumerate() {
            match &program.process.exit_signal {
                _ if !program.process.is_running() => {}
                Some(signal) => watched.push((Event::Exit(index), signal)),
                None => {
                    events.push(Event::Exit(index));
                    timeout = timeout.min(SHORT_TICK);
                }
            }
            let next = self.programs.get(index + 1);
            let has_reader = next.is_some_and(|next| next.process.is_running());
            if let Some(stdout) = program.stdout.as_ref().filter(|_| !has_reader) {
                watched.push((Event::Stdout(index), stdout));
            }
            if let Some(stderr) = &program.stderr {
                watched.push((Event::Stderr(index), stderr));
            }
        }
        events.extend(poll::ready(&watched, timeout)?);
        Ok(events)
    }

    pub(super) fn into_processes(self) -> impl Iterator<Item = Process> {
        self.programs.into_iter().map(|program| program.process)
    }

    pub(super) fn into_records(self, stages: &[Stage<'_>]) -> impl Iterator<Item = StageRecord> {
        let record = |(program, stage): (Running, &Stage<'_>)| {
            let status = program.process.status;
            let was_cut_off = program.unread > MAX_UNREAD_BYTES && status.is_broken_pipe();
            let status = if was_cut_off { Status::Exit(0) } else { status };
            stage.record(status, program.errors.into_text())
        };
        self.programs.into_iter().zip(stages).map(record)
    }
}

/// Reads once from a pipe that is ready, and closes it at its end.
fn read<'a>(pipe: &mut Option<PipeReader>, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
    let length = pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(buffer))?;
    pipe.take_if(|_| length == 0);
    Ok(&buffer[..length])
}
