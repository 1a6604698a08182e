//! The arguments that name and configure suites, which every subcommand takes.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use itertools::Itertools;
use lowerdeck::{Discovered, Filter, Options, Presentation, Scheduler, Test};

#[derive(clap::Args)]
#[command(next_help_heading = "Configuration")]
pub(crate) struct SuiteArgs {
    /// Test files, and folders to search for them
    #[arg(value_name = "PATH", help_heading = None, required_unless_present = "suite")]
    paths: Vec<PathBuf>,
    /// The tests to take when no PATH is given. With it, a PATH that does not exist is a filter
    #[arg(long, value_name = "FOLDER", env = "LOWERDECK_SUITE")]
    suite: Option<PathBuf>,
    /// Work on this many tests at once [default: the number of processors]
    #[arg(short = 'j', long, aliases = ["workers", "threads"], value_name = "N", env = "LIT_MAX_WORKERS", help_heading = None)]
    jobs: Option<NonZeroUsize>,
    /// Set a parameter of a lit configuration
    #[arg(short = 'D', long = "param", value_name = "NAME[=VALUE]")]
    params: Vec<String>,
    /// Search this folder for programs before PATH
    #[arg(long, value_name = "FOLDER")]
    path: Vec<PathBuf>,
    /// Stop a test after this long; 0 for no limit [default: 60, or 600 in a lit suite]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Take these built-in commands from PATH instead, such as FileCheck
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    external: Vec<String>,
}

pub(crate) fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

impl SuiteArgs {
    /// Lists the tests, of which there must be one at least.
    pub(crate) fn discover(&self) -> Result<Vec<Test>> {
        self.discover_with(Options::default())
    }

    /// The same, with `more` for the options that these arguments do not cover.
    pub(crate) fn discover_with(&self, more: Options) -> Result<Vec<Test>> {
        let split = |param: &String| {
            let (name, value) = param.split_once('=').unwrap_or((param, ""));
            (name.into(), value.into())
        };
        let options = Options {
            params: self.params.iter().map(split).collect(),
            path: self.path.clone(),
            timeout: self.timeout,
            external: self.external.clone(),
            tool_program: std::env::current_exe().ok(),
            ..more
        };
        let (paths, words) = self.paths_and_filters();
        let Discovered {
            mut tests,
            empty_paths,
        } = lowerdeck::discover(&paths, &options)?;
        let mut empty = empty_paths.iter().map(|path| path.display());
        ensure!(
            !tests.is_empty(),
            "found no test in {}; check the suite's suffixes and excludes",
            empty.join(", ")
        );
        for path in empty {
            _ = writeln!(std::io::stderr(), "warning: found no test in {path}");
        }
        let mut filters = Vec::new();
        for word in words.iter().map(|word| word.to_string_lossy()) {
            let filter: &Filter = filters.push_mut(word.parse()?);
            ensure!(
                tests.iter().any(|test| filter.matches(test)),
                "`{word}` is no file or folder, and matches no test's name"
            );
        }
        let is_chosen = |test: &Test| filters.iter().any(|filter| filter.matches(test));
        tests.retain(|test| filters.is_empty() || is_chosen(test));
        Ok(tests)
    }

    pub(crate) fn scheduler(&self) -> Scheduler {
        Scheduler {
            jobs: self.jobs,
            kill_orphans: true,
            ..Scheduler::default()
        }
    }

    /// The paths to search, and the words that narrow down what is found there.
    pub(crate) fn paths_and_filters(&self) -> (Vec<&PathBuf>, Vec<&PathBuf>) {
        let is_path = |path: &&PathBuf| self.suite.is_none() || path.exists();
        let (mut paths, filters): (Vec<_>, _) = self.paths.iter().partition(is_path);
        if paths.is_empty() {
            paths.extend(&self.suite);
        }
        (paths, filters)
    }

    /// Names the commands as this user types them: a wrapper says so in `LOWERDECK_COMMAND`.
    pub(crate) fn presentation(&self) -> Presentation {
        let mut flags = Vec::from_iter(self.params.iter().map(|it| format!("--param={it}")));
        let folders = self.path.iter().map(|folder| folder.display());
        flags.extend(folders.map(|folder| format!("--path={folder}")));
        let seconds = self.timeout.map(|timeout| timeout.as_secs_f64());
        flags.extend(seconds.map(|seconds| format!("--timeout={seconds}")));
        flags.extend(self.external.iter().map(|it| format!("--external={it}")));
        let default = Presentation::default();
        Presentation {
            command: std::env::var("LOWERDECK_COMMAND").unwrap_or(default.command),
            flags,
            ..default
        }
    }
}
