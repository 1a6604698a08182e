//! Starts one program in a process group of its own, and learns how it ended.

use std::collections::BTreeMap;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;
use std::{fmt, io};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

/// How a command ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Exit(i32),
    Signal(i32),
    /// It was still running when the test was stopped.
    Unfinished,
}

impl Status {
    /// A shell passes its child's death by a signal on as 128 plus the signal's number.
    fn is_death_by(self, signal: Signal) -> bool {
        self == Self::Signal(signal.as_raw()) || self == Self::Exit(128 + signal.as_raw())
    }

    /// LLVM's tools catch SIGPIPE, and exit with 74.
    pub(crate) fn is_broken_pipe(self) -> bool {
        self.is_death_by(Signal::PIPE) || self == Self::Exit(74)
    }

    /// Whether it was told to end, as against having failed or crashed.
    pub(crate) fn was_stopped(self) -> bool {
        let signals = [
            Signal::HUP,
            Signal::INT,
            Signal::KILL,
            Signal::PIPE,
            Signal::TERM,
        ];
        signals.into_iter().any(|signal| self.is_death_by(signal))
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exit(code) => write!(f, "exit status {code}"),
            Self::Unfinished => f.write_str("still running"),
            Self::Signal(number) => match signal_hook::low_level::signal_name(number) {
                Some(name) => write!(f, "killed by signal {number} ({name})"),
                None => write!(f, "killed by signal {number}"),
            },
        }
    }
}

/// The argument of `umask` and of each `ulimit` flag, by command.
pub(crate) type Limits = BTreeMap<String, String>;

/// A command that runs `program` under the `name` that the test has called it by.
pub(crate) fn command(program: &Path, name: &str, limits: &Limits) -> Command {
    if limits.is_empty() {
        let mut command = Command::new(program);
        command.arg0(name);
        return command;
    }
    // Limits can be set only from inside the new process.
    let set = |(command, value)| format!("{command} {value} && ");
    let setup: String = limits.iter().map(set).collect();
    let mut shell = Command::new("/bin/sh");
    shell
        .args(["-c", &format!(r#"{setup}exec "$@""#), "sh"])
        .arg(program);
    shell
}

/// Kills a process group when it is dropped. Its leader is not reaped before that, so that the
/// system cannot reuse the group's ID for another process.
#[derive(Debug)]
pub(crate) struct Group(Child);

impl Drop for Group {
    fn drop(&mut self) {
        _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// The leader of a [`Group`].
#[derive(Debug)]
pub(crate) struct Process {
    pid: Pid,
    /// Becomes readable when the process ends, on systems that offer that.
    pub(crate) exit_signal: Option<OwnedFd>,
    pub(crate) status: Status,
}

impl Process {
    pub(crate) fn start(command: &mut Command) -> io::Result<(Self, Group)> {
        let child = spawn(command.process_group(0))?;
        let pid = Pid::from_child(&child);
        #[cfg(target_os = "linux")]
        let exit_signal =
            rustix::process::pidfd_open(pid, rustix::process::PidfdFlags::empty()).ok();
        #[cfg(not(target_os = "linux"))]
        let exit_signal = None;
        let process = Self {
            pid,
            exit_signal,
            status: Status::Unfinished,
        };
        Ok((process, Group(child)))
    }

    pub(crate) fn is_running(&self) -> bool {
        self.status == Status::Unfinished
    }

    /// Notes the status if the process has ended.
    pub(crate) fn refresh(&mut self) -> io::Result<()> {
        self.ask(WaitIdOptions::NOHANG)
    }

    pub(crate) fn wait(&mut self) -> io::Result<Status> {
        self.ask(WaitIdOptions::empty()).map(|()| self.status)
    }

    fn ask(&mut self, options: WaitIdOptions) -> io::Result<()> {
        let options = options | WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        if let Some(end) = waitid(WaitId::Pid(self.pid), options)? {
            let exit = Status::Exit(end.exit_status().unwrap_or(1));
            self.status = end.terminating_signal().map_or(exit, Status::Signal);
        }
        Ok(())
    }
}

/// Retries on `ETXTBSY`. A script that a test has just written cannot be run while a child that
/// another thread has forked, and that has not yet called `exec`, holds its descriptor.
fn spawn(command: &mut Command) -> io::Result<Child> {
    for _ in 0..100 {
        match command.spawn() {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                std::thread::sleep(Duration::from_millis(5))
            }
            result => return result,
        }
    }
    command.spawn()
}
