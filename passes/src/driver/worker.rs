//! A process that compiles some of the files of `--out-dir`, and both ends of the line to it.
//!
//! A worker is this program again, with the same flags and `--worker`. Its standard input is a
//! socket. The supervisor sends the number of an input, and the worker replies with whether it
//! succeeded and with all its messages, so that those of two files never interleave.

use std::collections::VecDeque;
use std::env;
use std::io::{self, BufReader, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command};
use std::sync::OnceLock;

use super::batch::output_of;
use super::flags::Flags;
use super::job::{Failure, Job};
use crate::{Pipeline, on_fatal_error};

/// With its next input at hand, a worker never waits for the supervisor.
const QUEUE_LENGTH: usize = 2;

// How a reply starts.
const SUCCEEDED: u8 = 0;
const FAILED: u8 = 1;
/// The text is LLVM's reason, and the worker has ended.
const FATAL: u8 = 2;

/// What became of one file.
pub(super) struct Reply {
    pub succeeded: bool,
    pub messages: String,
}

/// The supervisor's end. The process is started when it is first needed, and again after it died.
#[derive(Default)]
pub(super) struct Worker {
    process: Option<(Child, BufReader<UnixStream>)>,
    /// The inputs that await a reply, by their places on the command line.
    queue: VecDeque<usize>,
    /// How many of those the process has been sent.
    sent: usize,
}

impl Worker {
    /// Tops the queue up from `more`, and waits for the first input in it; `None` if it is empty.
    pub(super) fn next_reply(
        &mut self,
        inputs: &[PathBuf],
        more: impl Iterator<Item = usize>,
    ) -> io::Result<Option<Reply>> {
        self.queue
            .extend(more.take(QUEUE_LENGTH - self.queue.len()));
        let unsent: Vec<_> = self
            .queue
            .range(self.sent..)
            .flat_map(|it| it.to_ne_bytes())
            .collect();
        let Some(index) = self.queue.pop_front() else {
            return Ok(None);
        };
        let (mut child, mut line) = self.process.take().map_or_else(start, Ok)?;
        // If the process has died, the reply that it sent before, or the lack of one, says why.
        let _ = line.get_mut().write_all(&unsent);
        let cause = match receive(&mut line) {
            Ok((kind @ (SUCCEEDED | FAILED), messages)) => {
                (self.process, self.sent) = (Some((child, line)), self.queue.len());
                return Ok(Some(Reply {
                    succeeded: kind == SUCCEEDED,
                    messages,
                }));
            }
            Ok((_, reason)) => child.wait().map(|_| format!("LLVM ERROR: {reason}"))?,
            Err(_) => format!("shader-opt crashed on this file ({})", child.wait()?),
        };
        self.sent = 0;
        let messages = format!("{}: error: {cause}\n", inputs[index].display());
        Ok(Some(Reply {
            succeeded: false,
            messages,
        }))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if let Some((mut child, line)) = self.process.take() {
            // The end of its input is the worker's sign to stop.
            drop(line);
            let _ = child.wait();
        }
    }
}

fn start() -> io::Result<(Child, BufReader<UnixStream>)> {
    let (ours, theirs) = UnixStream::pair()?;
    let mut command = Command::new(env::current_exe()?);
    command
        .arg("--worker")
        .args(env::args_os().skip(1))
        .stdin(OwnedFd::from(theirs));
    Ok((command.spawn()?, BufReader::new(ours)))
}

fn read_number(line: &mut impl Read) -> io::Result<usize> {
    let mut bytes = [0; size_of::<usize>()];
    line.read_exact(&mut bytes)
        .map(|()| usize::from_ne_bytes(bytes))
}

fn receive(line: &mut impl Read) -> io::Result<(u8, String)> {
    let mut kind = [0];
    line.read_exact(&mut kind)?;
    let length = read_number(line)?;
    Ok((kind[0], io::read_to_string(line.take(length as u64))?))
}

fn send(mut line: &UnixStream, kind: u8, text: &str) -> io::Result<()> {
    line.write_all(&[&[kind], &text.len().to_ne_bytes()[..], text.as_bytes()].concat())
}

/// The worker's end: compiles files until the supervisor hangs up.
pub(super) fn serve(flags: &Flags, pipeline: &Pipeline, folder: &Path) -> io::Result<()> {
    // LLVM's handler for fatal errors takes no state.
    static LINE: OnceLock<UnixStream> = OnceLock::new();
    let socket = io::stdin().as_fd().try_clone_to_owned()?;
    let mut line = LINE.get_or_init(|| socket.into());
    on_fatal_error(|reason| {
        LINE.get().map(|line| send(line, FATAL, reason));
        process::exit(1)
    });
    while let Some(input) = read_number(&mut line)
        .ok()
        .and_then(|index| flags.inputs.get(index))
    {
        let output = &output_of(input, flags, folder);
        let mut messages = String::new();
        match (Job {
            flags,
            pipeline,
            input,
            output,
        })
        .run(&mut |text| messages.push_str(text))
        {
            Ok(()) => send(line, SUCCEEDED, &messages),
            Err(Failure(message)) => send(line, FAILED, &(messages + &message)),
        }?;
    }
    Ok(())
}
