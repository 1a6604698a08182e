//! What one command of a test leaves behind for the next.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::background::Job;
use crate::unix::child::Limits;

pub(crate) type Environment = BTreeMap<OsString, OsString>;

/// What a configuration says about the shell.
#[derive(Debug, Clone, Default)]
pub(crate) struct ShellSettings {
    pub(crate) environment: Environment,
    pub(crate) pipefail: bool,
    /// Whether to accept what lit does and is likely a mistake, such as wrong arguments to a
    /// built-in command after `not`.
    pub(crate) follows_lit: bool,
    /// Built-in commands to take from `PATH` instead.
    pub(crate) external: Vec<String>,
    /// Gives an external shell the built-in tools.
    pub(crate) tool_program: Option<PathBuf>,
}

#[derive(Debug, Default)]
pub(crate) struct State {
    pub(super) folder: PathBuf,
    pub(super) folder_stack: Vec<PathBuf>,
    pub(super) environment: Environment,
    pub(super) limits: Limits,
    /// What the current line has started in the background.
    pub(crate) jobs: Vec<Job>,
}

impl State {
    pub(crate) fn new(folder: PathBuf, environment: Environment) -> Self {
        Self {
            folder,
            environment,
            ..Self::default()
        }
    }
}

/// The program that `name` runs in `folder`.
pub(crate) fn find_program(
    name: &str,
    environment: &Environment,
    folder: &Path,
) -> Option<PathBuf> {
    if name.contains('/') {
        return Some(folder.join(name)).filter(|path| path.is_file());
    }
    let found = which::which_in_global(name, environment.get(OsStr::new("PATH")))
        .ok()?
        .next()?;
    std::path::absolute(found).ok()
}

pub(crate) fn prepend_to_path(
    environment: &mut Environment,
    folders: impl DoubleEndedIterator<Item = PathBuf>,
) {
    let path = environment.entry("PATH".into()).or_default();
    for folder in folders.rev() {
        let folder = std::path::absolute(&folder).unwrap_or(folder);
        *path = OsString::from_iter([folder.as_os_str(), OsStr::new(":"), path]);
    }
}
