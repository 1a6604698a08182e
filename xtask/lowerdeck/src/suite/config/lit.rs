//! lit configurations, evaluated by one Python process that lives as long as their tests.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::python::{Python, PythonError};
use super::{Config, Error, LitSettings, Options};
use crate::run::control::Control;
use crate::script::features::Features;
use crate::script::pattern::LazyRegex;
use crate::script::quoting;
use crate::script::substitution::{Key, Substitution};
use crate::shell::ShellSettings;

/// The files that start a suite, in order of precedence.
pub(crate) const SUITE_FILES: [&str; 4] =
    ["lit.site.cfg.py", "lit.site.cfg", "lit.cfg.py", "lit.cfg"];
/// The files that change the settings of a folder, in order of precedence.
pub(crate) const LOCAL_FILES: [&str; 2] = ["lit.local.cfg.py", "lit.local.cfg"];

/// lit has no limit of its own, so its suites may hold tests that take minutes.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);

/// A suite's `test_format`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub(crate) enum Format {
    ShTest,
    /// Its tests have RUN lines, but it finds or runs them in its own way.
    ExtendedShTest,
    /// Such as GoogleTest.
    Other,
}

/// A configuration within the Python process.
#[derive(Debug, Clone)]
pub(crate) struct Handle {
    id: usize,
    python: Arc<Python>,
}

/// What lit makes of a test.
#[derive(Deserialize)]
pub(crate) struct LitResult {
    pub(crate) code: String,
    pub(crate) is_failure: bool,
    pub(crate) output: String,
}

impl Handle {
    pub(super) fn is_patched(&self) -> bool {
        self.python.is_patched.load(Ordering::Relaxed)
    }

    /// The tests that the format finds in a folder, or for another path. All are within the suite.
    pub(crate) fn find(&self, path: &Path) -> Result<Vec<PathBuf>, PythonError> {
        self.python.configure(
            "find",
            json!({ "config": self.id, "path": components(path) }),
        )
    }

    pub(crate) fn run(
        &self,
        path: &Path,
        environment: &BTreeMap<&str, String>,
        control: &Control,
    ) -> Result<LitResult, PythonError> {
        let arguments =
            json!({ "config": self.id, "path": components(path), "environment": environment });
        self.python
            .call("run", arguments, || control.stop().is_some())
    }
}

fn components(path: &Path) -> Vec<String> {
    path.iter().map(|name| name.display().to_string()).collect()
}

/// A `TestingConfig`, as the script describes it.
#[derive(Deserialize)]
struct Reply {
    id: usize,
    words: Vec<String>,
    name: String,
    source_root: PathBuf,
    exec_root: PathBuf,
    suffixes: Vec<String>,
    excludes: Vec<String>,
    substitutions: Vec<(String, String, bool)>,
    recursion_limit: Option<usize>,
    features: Features,
    limit_to_features: Features,
    environment: BTreeMap<String, String>,
    timeout: Option<u64>,
    unsupported: bool,
    pipefail: bool,
    format: Format,
    is_patched: bool,
    has_temp_dir_substitution: bool,
    triple: Option<String>,
    execute_external: bool,
    preamble: Vec<String>,
    retries: usize,
    standalone: bool,
    group: Option<(String, usize)>,
}

/// Loads the lit configurations of one run. Python starts when the first is met.
#[derive(Debug, Default)]
pub(crate) struct Loader {
    python: Option<Arc<Python>>,
    /// Folders share their patterns, so that each is compiled once.
    patterns: HashMap<String, Arc<LazyRegex>>,
    groups: HashMap<String, Arc<AtomicUsize>>,
}

impl Loader {
    /// Evaluates a suite's configuration, or a local one on top of `parent`.
    pub(crate) fn load(
        &mut self,
        file: &Path,
        parent: Option<&Config>,
        options: &Options,
    ) -> Result<Config, Error> {
        let (handle, reply) = self
            .evaluate(file, parent, options)
            .map_err(Error::in_config(file))?;
        let mut config = parent.cloned().unwrap_or_else(|| Config {
            suite_name: reply.name,
            source_root: reply.source_root,
            ..Config::default()
        });
        let exec_root = reply.exec_root;
        config.files.push(file.to_owned());
        if !reply.words.is_empty() {
            Arc::make_mut(&mut config.declared_features).extend(reply.words);
        }
        let timeout = reply.timeout.map(Duration::from_secs);
        let roots = [config.source_root.as_path(), &exec_root];
        Ok(Config {
            suffixes: Some(reply.suffixes),
            excludes: reply.excludes,
            substitutions: self.substitutions(reply.substitutions, roots),
            recursion_limit: reply.recursion_limit,
            features: reply.features,
            timeout: options.timeout.or(timeout).unwrap_or(DEFAULT_TIMEOUT),
            unsupported: reply.unsupported,
            shell: shell_settings(reply.environment, reply.pipefail, options),
            lit: Some(LitSettings {
                handle,
                exec_root,
                format: reply.format,
                has_temp_dir_substitution: reply.has_temp_dir_substitution,
                triple: reply.triple,
                execute_external: reply.execute_external,
                preamble: reply.preamble,
                retries: reply.retries,
                limit_to_features: reply.limit_to_features,
                standalone: reply.standalone,
                free_slots: reply.group.map(|(name, slots)| self.group(name, slots)),
            }),
            ..config
        })
    }

    fn evaluate(
        &mut self,
        file: &Path,
        parent: Option<&Config>,
        options: &Options,
    ) -> Result<(Handle, Reply), PythonError> {
        let python = match &mut self.python {
            Some(python) => python,
            absent => absent.insert(Arc::new(Python::start(options)?)),
        };
        let parent = parent.and_then(|parent| Some(parent.lit.as_ref()?.handle.id));
        let arguments = json!({ "path": file.to_string_lossy(), "parent": parent });
        let reply: Reply = python.configure("evaluate", arguments)?;
        python.is_patched.store(reply.is_patched, Ordering::Relaxed);
        Ok((
            Handle {
                id: reply.id,
                python: python.clone(),
            },
            reply,
        ))
    }

    fn group(&mut self, name: String, slots: usize) -> Arc<AtomicUsize> {
        self.groups
            .entry(name)
            .or_insert_with(|| Arc::new(slots.into()))
            .clone()
    }

    /// A value is shell text, but where it spells out one of the suite's `roots`, that is a path.
    fn substitutions(
        &mut self,
        entries: Vec<(String, String, bool)>,
        roots: [&Path; 2],
    ) -> Vec<Substitution> {
        let mut roots = roots.map(Path::to_string_lossy);
        roots.sort_by_key(|root| std::cmp::Reverse(root.len()));
        let convert = |(pattern, value, has_captures): (String, String, bool)| {
            let regex = self
                .patterns
                .entry(pattern)
                .or_insert_with_key(|pattern| Arc::new(LazyRegex::new(pattern)))
                .clone();
            let value = roots.iter().fold(value, |value, root| {
                value.replace(&**root, &quoting::protect(root))
            });
            Substitution {
                key: if has_captures {
                    Key::Captures(regex)
                } else {
                    Key::Regex(regex)
                },
                value,
            }
        };
        entries.into_iter().map(convert).collect()
    }
}

fn shell_settings(
    variables: BTreeMap<String, String>,
    pipefail: bool,
    options: &Options,
) -> ShellSettings {
    ShellSettings {
        environment: variables
            .into_iter()
            .map(|(name, value)| (name.into(), value.into()))
            .collect(),
        pipefail,
        follows_lit: true,
        external: options.external.clone(),
        tool_program: options.tool_program.clone(),
    }
}
