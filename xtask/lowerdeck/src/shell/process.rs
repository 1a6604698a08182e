//! Starts one program in a process group of its own, and learns how it ended.

use std::io::{self, ErrorKind};
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use super::record::Status;
use super::stage::Stage;
use super::state::State;
use crate::run::control::Control;

#[derive(Debug)]
pub(super) struct Process {
    pid: Pid,
    /// Becomes readable when the process ends, on systems that offer that.
    pub(super) exit_signal: Option<OwnedFd>,
    pub(super) status: Status,
}

impl Process {
    pub(super) fn start(
        program: &Path,
        stage: &Stage<'_>,
        [stdin, stdout, stderr]: [Stdio; 3],
        state: &State,
        control: &Control,
    ) -> io::Result<Self> {
        let mut command;
        if state.limits.is_empty() {
            command = Command::new(program);
            command.arg0(&stage.args[0]);
        } else {
            // Limits can be set only from inside the new process.
            let setup: String = state
                .limits
                .iter()
                .map(|(command, value)| format!("{command} {value} && "))
                .collect();
            command = Command::new("/bin/sh");
            command
                .args(["-c", &format!(r#"{setup}exec "$@""#), "sh"])
                .arg(program);
        }
        command
            .args(&stage.args[1..])
            .env_clear()
            .envs(&stage.environment)
            .current_dir(&state.folder);
        let child = spawn(
            command
                .stdin(stdin)
                .stdout(stdout)
                .stderr(stderr)
                .process_group(0),
        )?;
        let pid = Pid::from_child(&child);
        control.adopt(child);
        Ok(Self {
            pid,
            exit_signal: exit_signal(pid),
            status: Status::Unfinished,
        })
    }

    pub(super) fn is_running(&self) -> bool {
        self.status == Status::Unfinished
    }

    /// Notes the status if the process has ended. Reaping it is left to its `Control`.
    pub(super) fn refresh(&mut self) -> io::Result<()> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        if let Some(end) = waitid(WaitId::Pid(self.pid), options)? {
            self.status = end
                .terminating_signal()
                .map_or(Status::Exit(end.exit_status().unwrap_or(1)), Status::Signal);
        }
        Ok(())
    }
}

/// A script that a test has just written is "busy" for as long as a process that another thread
/// is starting holds a copy of its descriptor.
fn spawn(command: &mut Command) -> io::Result<Child> {
    for _ in 0..100 {
        match command.spawn() {
            Err(error) if error.kind() == ErrorKind::ExecutableFileBusy => {
                std::thread::sleep(Duration::from_millis(5))
            }
            result => return result,
        }
    }
    command.spawn()
}

#[cfg(target_os = "linux")]
fn exit_signal(pid: Pid) -> Option<OwnedFd> {
    rustix::process::pidfd_open(pid, rustix::process::PidfdFlags::empty()).ok()
}

#[cfg(not(target_os = "linux"))]
fn exit_signal(_: Pid) -> Option<OwnedFd> {
    None
}
