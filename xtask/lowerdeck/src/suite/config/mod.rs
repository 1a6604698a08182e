//! The settings of one folder of a suite, wherever they came from.

pub(crate) mod lit;
mod locate_lit;
pub(crate) mod native;
mod python;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use lit::LitSettings;

use crate::script::features::Features;
use crate::script::substitution::Substitution;
use crate::shell::ShellSettings;

/// Settings from the command line, which win over those of a suite.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// `lit_config.params`, for lit configurations.
    pub params: Vec<(String, String)>,
    /// Folders to search for programs before `PATH`.
    pub path: Vec<PathBuf>,
    /// The time that each test may take. Zero means no limit.
    pub timeout: Option<Duration>,
    /// Built-in commands to take from `PATH` instead.
    pub external: Vec<String>,
    /// A program that calls [`run_as_tool`](crate::run_as_tool) first thing.
    /// Without one, a lit suite that uses an external shell needs LLVM's tools on `PATH`.
    pub tool_program: Option<PathBuf>,
}

/// Why no test can be listed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder cannot be read.
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// A `lowerdeck.toml` is wrong, or a lit configuration cannot be evaluated.
    #[error("{}{}: {message}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
    Config {
        /// The configuration file.
        path: PathBuf,
        /// The line, where it is known.
        line: Option<usize>,
        /// The cause.
        message: String,
    },
    /// [`Options::external`] or a configuration names this, which is no built-in command.
    #[error("`{0}` is not one of the built-in commands {names}", names = crate::shell::replaceable().join(", "))]
    NotBuiltIn(String),
}

pub(super) fn check_external(names: &[String]) -> Result<(), Error> {
    let unknown = names
        .iter()
        .find(|name| !crate::shell::replaceable().contains(&name.as_str()));
    unknown.map_or(Ok(()), |name| Err(Error::NotBuiltIn(name.clone())))
}

impl Error {
    pub(crate) fn in_config<E: std::fmt::Display>(
        path: &std::path::Path,
    ) -> impl FnOnce(E) -> Self {
        move |cause| Self::Config {
            path: path.to_owned(),
            line: None,
            message: cause.to_string(),
        }
    }

    pub(crate) fn reading(path: impl Into<PathBuf>) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| Self::Read {
            path: path.into(),
            cause,
        }
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Config {
    pub(crate) suite_name: String,
    pub(crate) source_root: PathBuf,
    /// The configuration files that were read, outermost first.
    pub(crate) files: Vec<PathBuf>,
    /// `None` leaves it to discovery's defaults.
    pub(crate) suffixes: Option<Vec<String>>,
    pub(crate) excludes: Vec<String>,
    pub(crate) substitutions: Vec<Substitution>,
    pub(crate) recursion_limit: Option<usize>,
    pub(crate) features: Features,
    /// Features that might be present on another machine.
    pub(crate) declared_features: Arc<BTreeSet<String>>,
    /// Zero means no limit.
    pub(crate) timeout: Duration,
    /// Skips every test.
    pub(crate) unsupported: bool,
    /// Whether what lint finds fails a test.
    pub(crate) lint_is_fatal: bool,
    pub(crate) shell: ShellSettings,
    pub(crate) lit: Option<LitSettings>,
}
