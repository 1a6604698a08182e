//! The arguments that name and configure suites, which every subcommand takes.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use lowerdeck::{Options, Presentation, Test};

#[derive(clap::Args)]
#[command(next_help_heading = "Configuration")]
pub(crate) struct SuiteArgs {
    /// Test files, and folders to search for them
    #[arg(required = true, value_name = "PATH", help_heading = "Arguments")]
    pub(crate) paths: Vec<PathBuf>,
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
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = lowerdeck::replaceable_builtin)]
    external: Vec<String>,
}

fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

impl SuiteArgs {
    /// Lists the tests, of which there must be one at least.
    pub(crate) fn discover(&self) -> Result<Vec<Test>> {
        let params = self
            .params
            .iter()
            .map(|param| param.split_once('=').unwrap_or((param, "")));
        let options = Options {
            params: params
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
            path: self.path.clone(),
            timeout: self.timeout,
            external: self.external.clone(),
        };
        let found = lowerdeck::discover(&self.paths, &options)?;
        let empty: Vec<_> = found
            .empty_paths
            .iter()
            .map(|path| path.display().to_string())
            .collect();
        ensure!(
            !found.tests.is_empty(),
            "found no test in {}; check the suite's suffixes and excludes",
            empty.join(", ")
        );
        for path in empty {
            _ = writeln!(std::io::stderr(), "warning: found no test in {path}");
        }
        Ok(found.tests)
    }

    /// Names the commands as this user types them: a wrapper says so in `LOWERDECK_COMMAND`.
    pub(crate) fn presentation(&self) -> Presentation {
        let mut flags: Vec<_> = self
            .params
            .iter()
            .map(|param| format!("--param={param}"))
            .collect();
        flags.extend(
            self.path
                .iter()
                .map(|folder| format!("--path={}", folder.display())),
        );
        flags.extend(
            self.timeout
                .map(|timeout| format!("--timeout={}", timeout.as_secs_f64())),
        );
        flags.extend(
            self.external
                .iter()
                .map(|name| format!("--external={name}")),
        );
        let default = Presentation::default();
        Presentation {
            command: std::env::var("LOWERDECK_COMMAND").unwrap_or(default.command),
            rerun_flags: flags,
            ..default
        }
    }
}
