//! Ends processes that have left their test's process groups, as daemons and `timeout` do.
//!
//! On Linux, the program adopts every orphan among its descendants. Orphans become children of
//! the main thread, which starts no test's process itself, so `/proc` lists them apart. Elsewhere
//! that list is empty.

use std::collections::HashMap;
use std::fs;

use lowerdeck::{TEST_NAME_VARIABLE, Test};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

pub(crate) struct Strays {
    /// Children from before the run, such as the Python process of a lit suite.
    ours: Vec<Pid>,
    /// The names of the tests that each orphan may belong to.
    owners: HashMap<Pid, Vec<String>>,
}

fn children() -> Vec<Pid> {
    let list = fs::read_to_string("/proc/thread-self/children").unwrap_or_default();
    list.split_whitespace()
        .filter_map(|pid| Pid::from_raw(pid.parse().ok()?))
        .collect()
}

fn test_name(pid: Pid) -> Option<String> {
    let variables = fs::read(format!("/proc/{}/environ", pid.as_raw_nonzero())).ok()?;
    let mut variables = variables
        .split(|&byte| byte == 0)
        .filter_map(|variable| str::from_utf8(variable).ok());
    variables.find_map(|variable| {
        Some(
            variable
                .strip_prefix(TEST_NAME_VARIABLE)?
                .strip_prefix('=')?
                .to_owned(),
        )
    })
}

impl Strays {
    /// Call this and `sweep` on the main thread.
    pub(crate) fn adopt() -> Self {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        Self {
            ours: children(),
            owners: HashMap::new(),
        }
    }

    /// Kills the orphans of `finished`, and any that cannot belong to a test that is `running`.
    pub(crate) fn sweep(&mut self, finished: Option<&Test>, running: impl Fn() -> Vec<String>) {
        // Killing one orphans its children.
        while children()
            .into_iter()
            .filter(|&pid| self.settle(pid, finished, &running))
            .count()
            > 0
        {}
    }

    /// Says whether the process is gone now.
    fn settle(
        &mut self,
        pid: Pid,
        finished: Option<&Test>,
        running: &impl Fn() -> Vec<String>,
    ) -> bool {
        if self.ours.contains(&pid) {
            return false;
        }
        let (name, running) = (test_name(pid), running());
        let owners = self.owners.entry(pid).or_insert_with(|| running.clone());
        owners.retain(|owner| running.contains(owner));
        let is_due = owners.is_empty() || name.is_some() && name == finished.map(Test::name);
        let is_killed = is_due && kill_process(pid, Signal::KILL).is_ok();
        let options = if is_killed {
            WaitOptions::empty()
        } else {
            WaitOptions::NOHANG
        };
        let is_gone = matches!(waitpid(Some(pid), options), Ok(Some(_)));
        if is_gone {
            self.owners.remove(&pid);
        }
        is_gone
    }
}
