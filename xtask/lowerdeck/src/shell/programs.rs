//! Runs neighbouring programs of a pipeline side by side, and serves all their pipes from the
//! calling thread.

use std::io::{self, Cursor, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::process::Stdio;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Signal;

use super::process::Process;
use super::record::{Halt, StageRecord, Status};
use super::redirect::Target;
use super::stage::{Action, Stage};
use super::state::State;
use super::streams::{Excerpt, Input, Output};
use crate::run::control::Control;

/// A writer whose reader has quit may go on for this long, as under lit, before its pipe is closed.
const MAX_UNREAD_BYTES: usize = 64 << 20;
/// How often to look at the deadline.
const TICK: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 50_000_000,
};
/// How often to ask whether a process has ended, where the system does not tell.
const SHORT_TICK: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 500_000,
};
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
    Feed,
}

#[derive(Debug, Default)]
pub(super) struct Programs {
    programs: Vec<Running>,
    /// The first program's input, and what is still to be written to it.
    feed: Option<(PipeWriter, Cursor<Vec<u8>>)>,
}

impl Programs {
    /// Starts `stages`, which are all programs, with `input` going to the first.
    pub(super) fn start(
        stages: &mut [Stage<'_>],
        input: Input,
        state: &State,
        control: &Control,
    ) -> Result<Self, String> {
        let mut programs = Self::default();
        let mut input = Some(input);
        for stage in stages {
            programs
                .add(stage, input.take(), state, control)
                .map_err(|cause| format!("cannot run '{}': {cause}", stage.args[0]))?;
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
        let previous = self
            .programs
            .last()
            .and_then(|previous| previous.stdout.as_ref());
        let stdin = match (
            stage.streams.stdin.take().map(Input::File).or(input),
            previous,
        ) {
            (Some(Input::File(file)), _) => file.into(),
            (Some(Input::Bytes(bytes)), _) if !bytes.get_ref().is_empty() => {
                let (reader, writer) = io::pipe()?;
                rustix::io::ioctl_fionbio(&writer, true)?;
                self.feed = Some((writer, bytes));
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
        let streams = [
            stdin,
            connect(&stage.streams.stdout)?,
            connect(&stage.streams.stderr)?,
        ];
        let process = Process::start(program, stage, streams, state, control)?;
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
        let failed = |cause: io::Error| Halt::Error(cause.to_string());
        while self
            .programs
            .iter()
            .any(|program| program.process.is_running())
            || needs_all
                && self
                    .programs
                    .last()
                    .is_some_and(|last| last.stdout.is_some())
        {
            if let Some(stop) = control.stop() {
                return Err(Halt::Stopped(stop));
            }
            let is_told = self
                .programs
                .iter()
                .all(|program| program.process.exit_signal.is_some());
            self.step(if is_told { TICK } else { SHORT_TICK }, output)
                .map_err(failed)?;
        }
        for _ in 0..FINAL_READS {
            if !self.step(Timespec::default(), output).map_err(failed)? {
                break;
            }
        }
        Ok(())
    }

    /// Waits for something to happen, deals with it, and says whether anything did.
    fn step(&mut self, timeout: Timespec, output: &mut Output) -> io::Result<bool> {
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
                    program
                        .stdout
                        .take_if(|_| program.unread > MAX_UNREAD_BYTES);
                }
                Event::Feed => self.feed(),
            }
        }
        Ok(!events.is_empty())
    }

    fn wait(&self, timeout: Timespec) -> io::Result<Vec<Event>> {
        let (mut events, mut watched, mut ready) = (Vec::new(), Vec::new(), Vec::new());
        let mut watch = |event, descriptor| {
            events.push(event);
            watched.push(descriptor);
        };
        for (index, program) in self.programs.iter().enumerate() {
            match &program.process.exit_signal {
                _ if !program.process.is_running() => {}
                Some(signal) => watch(Event::Exit(index), PollFd::new(signal, PollFlags::IN)),
                None => ready.push(Event::Exit(index)),
            }
            let has_reader = self
                .programs
                .get(index + 1)
                .is_some_and(|next| next.process.is_running());
            if let Some(stdout) = program.stdout.as_ref().filter(|_| !has_reader) {
                watch(Event::Stdout(index), PollFd::new(stdout, PollFlags::IN));
            }
            if let Some(stderr) = &program.stderr {
                watch(Event::Stderr(index), PollFd::new(stderr, PollFlags::IN));
            }
        }
        if let Some((writer, _)) = &self.feed {
            watch(Event::Feed, PollFd::new(writer, PollFlags::OUT));
        }
        rustix::io::retry_on_intr(|| poll(&mut watched, Some(&timeout)))?;
        ready.extend(
            events
                .into_iter()
                .zip(&watched)
                .filter(|(_, watched)| !watched.revents().is_empty())
                .map(|(event, _)| event),
        );
        Ok(ready)
    }

    fn feed(&mut self) {
        self.feed.take_if(|(writer, bytes)| {
            match writer.write(&bytes.get_ref()[bytes.position() as usize..]) {
                Ok(written) => {
                    bytes.set_position(bytes.position() + written as u64);
                    bytes.position() == bytes.get_ref().len() as u64
                }
                Err(error) => error.kind() != ErrorKind::WouldBlock,
            }
        });
    }

    pub(super) fn into_processes(self) -> impl Iterator<Item = Process> {
        self.programs.into_iter().map(|program| program.process)
    }

    pub(super) fn into_records(self, stages: &[Stage<'_>]) -> impl Iterator<Item = StageRecord> {
        self.programs
            .into_iter()
            .zip(stages)
            .map(|(program, stage)| {
                let was_cut_off =
                    program.unread > MAX_UNREAD_BYTES && is_broken_pipe(program.process.status);
                stage.record(
                    if was_cut_off {
                        Status::Exit(0)
                    } else {
                        program.process.status
                    },
                    program.errors.into_text(),
                )
            })
    }
}

/// Death by SIGPIPE: as it is, as a shell passes it on, and as LLVM's tools report it.
fn is_broken_pipe(status: Status) -> bool {
    let signal = Signal::PIPE.as_raw();
    [
        Status::Signal(signal),
        Status::Exit(128 + signal),
        Status::Exit(74),
    ]
    .contains(&status)
}

/// Reads once from a pipe that is ready, and closes it at its end.
fn read<'a>(pipe: &mut Option<PipeReader>, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
    let length = pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(buffer))?;
    pipe.take_if(|_| length == 0);
    Ok(&buffer[..length])
}
