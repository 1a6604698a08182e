//! The settings of one folder of a suite, wherever they came from.

pub(crate) mod lit;
mod locate_lit;
pub(crate) mod native;
mod python;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub(crate) use lit::{LitExtras, LitSettings};

use crate::lint::Rule;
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
    /// Tests that are expected to fail, each by its [name](crate::Test::name) or its path within
    /// the suite.
    pub xfail: Vec<String>,
    /// Tests that are expected to pass, in spite of `XFAIL` and [`xfail`](Self::xfail).
    pub xfail_not: Vec<String>,
    /// Skips the tests that are expected to fail.
    pub exclude_xfail: bool,
    /// How often to retry a test, unless it or its suite says otherwise.
    pub retries: Option<usize>,
    /// Passes each test that can be read, and runs nothing.
    pub no_execute: bool,
    /// The settings that apply only to lit suites.
    pub lit: LitOptions,
}

/// Settings that lit's Python receives. Each is lit's flag or variable of that name.
#[derive(Debug, Clone, Default, serde::Serialize, clap::Args)]
pub struct LitOptions {
    /// Read NAME.cfg and NAME.local.cfg in place of lit.cfg and lit.local.cfg
    #[arg(long, value_name = "NAME")]
    pub config_prefix: Option<String>,
    /// Have lit run the tests under Valgrind
    #[arg(long = "vg")]
    pub valgrind: bool,
    /// Have Valgrind look for leaks
    #[arg(long = "vg-leak")]
    pub valgrind_leak_check: bool,
    /// Pass Valgrind this argument
    #[arg(long = "vg-arg", value_name = "ARG", allow_hyphen_values = true)]
    pub valgrind_args: Vec<String>,
    /// Have lit run the tests, with a coverage profile for each RUN line
    #[arg(long)]
    pub per_test_coverage: bool,
    /// Run each GoogleTest program as one test
    #[arg(long)]
    pub no_gtest_sharding: bool,
    /// Which messages of a configuration to print
    #[arg(long, value_name = "LEVEL", value_parser = ["error", "warning", "note"])]
    pub diagnostic_level: Option<String>,
    /// Have lit say which configurations it loads
    #[arg(long)]
    pub debug: bool,
    /// Leave `TMPDIR`, `TMP`, `TEMP` and `TEMPDIR` as they are
    #[arg(skip = std::env::var_os("LIT_PRESERVES_TMP").is_some())]
    pub preserves_tmp: bool,
}

impl LitOptions {
    /// Whether only lit's own runner can honour them.
    pub(crate) fn need_lit(&self) -> bool {
        self.valgrind || self.per_test_coverage
    }

    /// The files that start a suite, in order of precedence.
    pub(crate) fn suite_files(&self) -> Vec<String> {
        self.files(&["site.cfg.py", "site.cfg", "cfg.py", "cfg"])
    }

    /// The files that change the settings of a folder, in order of precedence.
    pub(crate) fn local_files(&self) -> Vec<String> {
        self.files(&["local.cfg.py", "local.cfg"])
    }

    fn files(&self, endings: &[&str]) -> Vec<String> {
        let prefix = self.config_prefix.as_deref().unwrap_or("lit");
        Vec::from_iter(endings.iter().map(|ending| format!("{prefix}.{ending}")))
    }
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
    /// Valgrind or coverage for each test is asked of the suite in this folder.
    #[error("{}: Valgrind and coverage for each test need a suite that is configured for lit", .0.display())]
    NeedsLit(PathBuf),
}

pub(super) fn check_external(names: &[String]) -> Result<(), Error> {
    let unknown = names
        .iter()
        .find(|name| !crate::shell::replaceable().contains(&name.as_str()));
    unknown.map_or(Ok(()), |name| Err(Error::NotBuiltIn(name.clone())))
}

impl Error {
    pub(crate) fn in_config<E: std::fmt::Display>(path: &Path) -> impl FnOnce(E) -> Self {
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
    pub(crate) options: Arc<Options>,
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
    pub(crate) lint_allow: Vec<Rule>,
    pub(crate) shell: ShellSettings,
    pub(crate) extras: LitExtras,
    /// `None` unless the suite is configured for lit.
    pub(crate) lit: Option<LitSettings>,
}
