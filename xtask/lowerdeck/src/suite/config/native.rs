//! `lowerdeck.toml`, and the defaults that apply without one.

use std::collections::{BTreeMap, BinaryHeap};
use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, TryFromFloatSecsError};

use aho_corasick::AhoCorasick;
use itertools::Itertools;
use serde::Deserialize;

use super::{Config, Error, Options};
use crate::lint::Rule;
use crate::script::quoting;
use crate::script::substitution::{Substitution, is_whole_word};
use crate::shell::{self, Environment, ShellSettings, prepend_to_path};
use crate::text;

pub(crate) const FILE_NAME: &str = "lowerdeck.toml";

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

/// Stands for the folder of the file, in substitutions and variables.
const HERE: &str = "%{here}";

/// What tests see of the caller's environment. A `*` stands for any text.
const PASSED_VARIABLES: [&str; 14] = [
    "PATH",
    "HOME",
    "TERM",
    "*LIBRARY_PATH",
    "LD_PRELOAD",
    "*SAN_OPTIONS",
    "*_SYMBOLIZER_PATH",
    "LLVM_PROFILE_FILE",
    "FILECHECK_OPTS",
    "SOURCE_DATE_EPOCH",
    "RUST_BACKTRACE",
    "RUSTUP_*",
    "CARGO_HOME",
    "QEMU_*",
];

/// One `lowerdeck.toml`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct File {
    #[serde(skip)]
    location: PathBuf,
    /// Inherits nothing from the folders above.
    pub(crate) root: bool,
    name: Option<String>,
    suffixes: Option<Vec<String>>,
    excludes: Vec<String>,
    timeout: Option<f64>,
    pipefail: Option<bool>,
    unsupported: Option<bool>,
    recursion_limit: Option<usize>,
    lint: Option<LintLevel>,
    lint_allow: Vec<Rule>,
    path: Vec<PathBuf>,
    external: Vec<String>,
    pass_environment: Vec<String>,
    environment: BTreeMap<String, String>,
    substitutions: BTreeMap<String, String>,
    features: BTreeMap<String, Feature>,
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
enum Feature {
    Known(bool),
    Probed(Probe),
}

/// A feature that is present if a program is.
#[derive(Debug, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "`true`, `false` or `{ program = \"name\" }`"
)]
struct Probe {
    program: String,
}

/// Unlike `serde(untagged)`, this keeps the message about a mistyped key.
impl TryFrom<toml::Value> for Feature {
    type Error = toml::de::Error;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        match value {
            toml::Value::Boolean(present) => Ok(Self::Known(present)),
            probe => probe.try_into().map(Self::Probed),
        }
    }
}

/// What is wrong with a file, beyond its syntax and its types.
#[derive(Debug, thiserror::Error)]
enum Invalid {
    #[error("`timeout` is a number of seconds, or 0 for no limit")]
    Timeout(#[from] TryFromFloatSecsError),
    #[error("a substitution needs a name")]
    Nameless,
    #[error("some of these substitutions are defined by each other: {0}")]
    Cycle(String),
    #[error(transparent)]
    TooManySubstitutions(#[from] aho_corasick::BuildError),
    #[error(transparent)]
    External(#[from] Error),
}

#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum LintLevel {
    Warn,
    Fail,
}

/// The settings of a suite at `folder` before any file has been read.
pub(crate) fn defaults(folder: &Path, options: &Options) -> Config {
    let mut environment = Environment::from([("LLVM_DISABLE_CRASH_REPORT".into(), "1".into())]);
    pass_variables(&mut environment, &PASSED_VARIABLES);
    prepend_to_path(&mut environment, options.path.iter().cloned());
    let system = if cfg!(target_os = "macos") {
        "darwin"
    } else {
        env::consts::OS
    };
    let systems = [
        "linux", "darwin", "windows", "freebsd", "netbsd", "openbsd", "solaris", "aix", "zos",
    ];
    let name = folder.file_name().unwrap_or(OsStr::new("tests"));
    Config {
        suite_name: name.display().to_string(),
        source_root: folder.to_owned(),
        excludes: vec!["Inputs".into()],
        features: [format!("system-{system}")].into(),
        declared_features: Arc::new(systems.map(|system| format!("system-{system}")).into()),
        timeout: options.timeout.unwrap_or(DEFAULT_TIMEOUT),
        lint_is_fatal: true,
        shell: ShellSettings {
            environment,
            pipefail: true,
            follows_lit: false,
            external: options.external.clone(),
            tool_program: None,
        },
        ..Config::default()
    }
}

fn pass_variables(environment: &mut Environment, patterns: &[impl AsRef<str>]) {
    let matches = |pattern: &str, name: &str| match pattern.split_once('*') {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
        None => name == pattern,
    };
    let is_passed = |name: &str| patterns.iter().any(|it| matches(it.as_ref(), name));
    for (name, value) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_passed)) {
        environment.entry(name).or_insert(value);
    }
}

impl File {
    pub(crate) fn read(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(FILE_NAME);
        let bytes = std::fs::read(&path).map_err(Error::reading(&path))?;
        let error = |line, message| Error::Config {
            path: path.clone(),
            line,
            message,
        };
        if text::is_utf16(&bytes) {
            return Err(error(None, "the file is UTF-16; save it as UTF-8".into()));
        }
        let file: Self = toml::from_slice(&bytes).map_err(|cause| {
            let line_at = |offset| 1 + memchr::memchr_iter(b'\n', &bytes[..offset]).count();
            let line = cause.span().map(|span| line_at(span.start));
            error(line, with_suggestion(cause.message().trim_end()))
        })?;
        Ok(Self {
            location: path,
            ..file
        })
    }

    /// Adds this file's settings to those inherited in `config`.
    pub(crate) fn apply(self, config: &mut Config, options: &Options) -> Result<(), Error> {
        let path = self.location.clone();
        config.files.push(path.clone());
        self.merge(config, options).map_err(Error::in_config(&path))
    }

    fn merge(self, config: &mut Config, options: &Options) -> Result<(), Invalid> {
        let folder = self.location.parent().expect("the file is in a folder");
        let here = folder.to_string_lossy();
        if let Some(seconds) = self.timeout {
            let timeout = Duration::try_from_secs_f64(seconds)?;
            config.timeout = options.timeout.unwrap_or(timeout);
        }
        if let Some(name) = self.name {
            config.suite_name = name;
        }
        config.suffixes = self.suffixes.or(config.suffixes.take());
        config.excludes.extend(self.excludes);
        config.lint_allow.extend(self.lint_allow);
        if let Some(level) = self.lint {
            config.lint_is_fatal = level == LintLevel::Fail;
        }
        config.unsupported = self.unsupported.unwrap_or(config.unsupported);
        config.recursion_limit = self.recursion_limit.or(config.recursion_limit);

        let shell = &mut config.shell;
        shell.pipefail = self.pipefail.unwrap_or(shell.pipefail);
        super::check_external(&self.external)?;
        shell.external.extend(self.external);
        pass_variables(&mut shell.environment, &self.pass_environment);
        for (name, value) in self.environment {
            let value = value.replace(HERE, &here);
            shell.environment.insert(name.into(), value.into());
        }
        let folders = self.path.iter().map(|relative| folder.join(relative));
        let folders = options.path.iter().cloned().chain(folders);
        prepend_to_path(&mut shell.environment, folders);

        add_features(config, self.features, folder);
        add_substitutions(config, self.substitutions, &here)
    }
}

fn add_features(config: &mut Config, features: BTreeMap<String, Feature>, folder: &Path) {
    for (name, feature) in features {
        let present = match feature {
            Feature::Known(present) => present,
            Feature::Probed(Probe { program }) => {
                shell::find_program(&program, &config.shell.environment, folder).is_some()
            }
        };
        if present {
            config.features.insert(name.clone());
        } else {
            config.features.remove(&name);
        }
        Arc::make_mut(&mut config.declared_features).insert(name);
    }
}

fn add_substitutions(
    config: &mut Config,
    substitutions: BTreeMap<String, String>,
    here: &str,
) -> Result<(), Invalid> {
    if substitutions.is_empty() {
        return Ok(());
    }
    config
        .substitutions
        .retain(|inherited| !substitutions.contains_key(inherited.key.spelling()));
    for (word, value) in substitutions {
        if word.is_empty() {
            return Err(Invalid::Nameless);
        }
        let value = value.replace(HERE, &quoting::protect(here));
        config.substitutions.push(Substitution::word(word, value));
    }
    config.substitutions = ordered_by_use(&config.substitutions)?;
    Ok(())
}

/// Puts each substitution before those that its value uses, so that one pass expands them all.
///
/// This is a topological sort (Kahn's): with `%cc = "%clang -O2"`, `%cc` comes before `%clang`.
fn ordered_by_use(all: &[Substitution]) -> Result<Vec<Substitution>, Invalid> {
    let key = |index: usize| all[index].key.spelling();
    let keys = AhoCorasick::new((0..all.len()).map(key))?;
    let uses_of = |user: usize| {
        let value = &all[user].value;
        let found = keys.find_overlapping_iter(value);
        let words = found.filter(|found| is_whole_word(value, found.range()));
        let used = words.map(|found| found.pattern().as_usize());
        Vec::from_iter(used.filter(|&used| used != user))
    };
    let uses = Vec::from_iter((0..all.len()).map(uses_of));
    let mut user_counts = vec![0_usize; all.len()];
    for &used in uses.iter().flatten() {
        user_counts[used] += 1;
    }

    // Of `%cc` and `%cc-debug`, the longer must be replaced first.
    let ranked = |index: usize| (key(index).len(), index);
    let unused = (0..all.len()).filter(|&index| user_counts[index] == 0);
    let mut ready = BinaryHeap::from_iter(unused.map(ranked));
    let mut ordered = Vec::new();
    while let Some((_, next)) = ready.pop() {
        ordered.push(all[next].clone());
        for &used in &uses[next] {
            user_counts[used] -= 1;
            ready.extend((user_counts[used] == 0).then(|| ranked(used)));
        }
    }
    if ordered.len() < all.len() {
        let cyclic = user_counts.iter().positions(|&count| count > 0);
        return Err(Invalid::Cycle(cyclic.map(key).join(", ")));
    }
    Ok(ordered)
}

/// Shortens serde's "unknown field `x`, expected one of `a`, `b`" where one key is the likely one.
fn with_suggestion(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let (true, Some(key)) = (message.starts_with("unknown field"), quoted.next()) else {
        return message.to_owned();
    };
    let keys: Vec<_> = quoted.collect();
    let completion = keys.iter().copied().find(|known| known.starts_with(key));
    match text::closest(key, keys.iter().copied()).or(completion) {
        Some(known) => format!("unknown key `{key}`; did you mean `{known}`?"),
        None => format!("unknown key `{key}`; the keys are {}", keys.join(", ")),
    }
}
