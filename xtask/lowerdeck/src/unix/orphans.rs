//! Kills processes that have left their test's process groups, as daemons and `timeout` do.
//!
//! On Linux, this process can adopt every orphan among its descendants. Orphans become children of
//! the main thread, which starts no test's process itself, so `/proc` lists them apart. Elsewhere
//! that list is empty.
//!
//! An orphan dies with the test that its environment names. One that has cleared its environment
//! dies once all tests have ended that were running when it was first seen.

use std::collections::HashMap;
use std::fs;

use itertools::Itertools;
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

use crate::run::execute::TEST_NAME_VARIABLE;

pub(crate) struct Orphans {
    /// Children from before the run, such as the Python process of a lit suite.
    ours: Vec<Pid>,
    /// The names of the tests that each orphan may belong to.
    owners: HashMap<Pid, Vec<String>>,
}

fn children() -> Vec<Pid> {
    let list = format!("/proc/self/task/{}/children", std::process::id());
    let list = fs::read_to_string(list).unwrap_or_default();
    list.split_whitespace()
        .filter_map(|pid| Pid::from_raw(pid.parse().ok()?))
        .collect()
}

fn belongs_to(pid: Pid, test: &str) -> bool {
    let variables = fs::read(format!("/proc/{}/environ", pid.as_raw_nonzero()));
    let wanted = format!("{TEST_NAME_VARIABLE}={test}");
    variables.is_ok_and(|all| all.split(|&byte| byte == 0).contains(wanted.as_bytes()))
}

impl Orphans {
    pub(crate) fn adopt() -> Self {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        Self {
            ours: children(),
            owners: HashMap::new(),
        }
    }

    /// Kills the orphans of the test that has `ended`, and any that no `running` test can own.
    pub(crate) fn kill(&mut self, ended: Option<&str>, running: impl Fn() -> Vec<String>) {
        // Killing one orphans its children, so look again.
        let mut any_died = true;
        while std::mem::take(&mut any_died) {
            for pid in children() {
                any_died |= !self.ours.contains(&pid) && self.reap(pid, ended, running());
            }
        }
    }

    /// Says whether the process is gone now.
    fn reap(&mut self, pid: Pid, ended: Option<&str>, running: Vec<String>) -> bool {
        let owners = self.owners.entry(pid).or_insert_with(|| running.clone());
        owners.retain(|owner| running.contains(owner));
        let is_due = owners.is_empty() || ended.is_some_and(|test| belongs_to(pid, test));
        let options = if is_due && kill_process(pid, Signal::KILL).is_ok() {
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
