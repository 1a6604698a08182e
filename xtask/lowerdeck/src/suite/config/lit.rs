//! lit configurations, evaluated by one Python process that lives as long as their tests.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::python::{Python, PythonError};
use super::{Config, Error, Options};
use crate::lint::Rule;
use crate::run::control::Control;
use crate::script::features::Features;
use crate::script::pattern::LazyRegex;
use crate::script::quoting;
use crate::script::substitution::{Key, Substitution};
use crate::shell::ShellSettings;
use crate::suite::Test;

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

/// A lit configuration in the Python process, and where and how its tests run.
#[derive(Debug, Clone, Deserialize)]
pub(crate) struct LitSettings {
    /// Names this configuration to the Python process.
    id: usize,
    #[serde(skip)]
    python: Option<Arc<Python>>,
    pub(crate) exec_root: PathBuf,
    pub(crate) format: Format,
    /// How many more tests of this folder's parallelism group may start.
    #[serde(skip)]
    pub(crate) free_slots: Option<Arc<AtomicUsize>>,
}

/// What only a lit configuration can switch on. Other suites have the defaults.
#[derive(Debug, Clone, Default, Deserialize)]
pub(crate) struct LitExtras {
    /// Whether `%T` exists, as it did before lit 22.
    pub(crate) has_temp_dir_substitution: bool,
    /// Before lit 16, any part of the target triple holds in `XFAIL` and `UNSUPPORTED`.
    pub(crate) triple: Option<String>,
    pub(crate) execute_external: bool,
    pub(crate) preamble: Vec<String>,
    pub(crate) retries: Option<usize>,
    /// Unless it is empty, only the tests that need one of these features are run.
    pub(crate) limit_to_features: Features,
    /// Tests are run only when named.
    pub(crate) standalone: bool,
}

/// The result of a test that lit has run.
#[derive(Deserialize)]
pub(crate) struct LitResult {
    pub(crate) code: String,
    pub(crate) is_failure: bool,
    pub(crate) output: String,
}

impl LitSettings {
    fn python(&self) -> &Python {
        self.python.as_ref().expect("the loader has set it")
    }

    /// Whether only lit's own Python can run these tests.
    pub(crate) fn needs_python(&self) -> bool {
        self.format != Format::ShTest || self.python().runs_all_tests.load(Ordering::Relaxed)
    }

    /// The tests that the format finds in a folder, or for another path. All are within the suite.
    pub(crate) fn find(&self, path: &Path) -> Result<Vec<PathBuf>, PythonError> {
        let arguments = json!({ "config": self.id, "path": components(path) });
        self.python().configure("find", arguments)
    }

    pub(crate) fn run(
        &self,
        test: &Test,
        environment: &BTreeMap<&str, String>,
        control: &Control,
    ) -> Result<LitResult, PythonError> {
        let arguments = json!({
            "config": self.id,
            "path": components(test.relative_path()),
            "environment": environment,
            "xfail": test.xfail_override(),
        });
        self.python()
            .call("run", arguments, || control.stop().is_some())
    }
}

fn components(path: &Path) -> Vec<String> {
    path.iter().map(|name| name.display().to_string()).collect()
}

/// A `TestingConfig`, as `lit_server.py` describes it.
#[derive(Deserialize)]
struct Reply {
    words: Vec<String>,
    name: String,
    source_root: PathBuf,
    suffixes: Vec<String>,
    excludes: Vec<String>,
    substitutions: Vec<(String, String, bool)>,
    recursion_limit: Option<usize>,
    features: Features,
    environment: BTreeMap<String, String>,
    timeout: Option<u64>,
    unsupported: bool,
    pipefail: bool,
    lint_allow: Vec<Rule>,
    is_patched: bool,
    group: Option<(String, usize)>,
    #[serde(flatten)]
    lit: LitSettings,
    #[serde(flatten)]
    extras: LitExtras,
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
        let reply = self
            .evaluate(file, parent, options)
            .map_err(Error::in_config(file))?;
        let mut config = parent.cloned().unwrap_or_default();
        config.files.push(file.to_owned());
        if !reply.words.is_empty() {
            Arc::make_mut(&mut config.declared_features).extend(reply.words);
        }
        let timeout = reply.timeout.map(Duration::from_secs);
        let roots = [reply.source_root.as_path(), &reply.lit.exec_root];
        let variables = reply.environment.into_iter();
        let environment = variables.map(|(name, value)| (name.into(), value.into()));
        let free_slots = reply.group.map(|(name, slots)| {
            let group = self.groups.entry(name);
            group.or_insert(Arc::new(slots.into())).clone()
        });
        Ok(Config {
            substitutions: self.substitutions(reply.substitutions, roots),
            suite_name: reply.name,
            source_root: reply.source_root,
            suffixes: Some(reply.suffixes),
            excludes: reply.excludes,
            recursion_limit: reply.recursion_limit,
            features: reply.features,
            timeout: options.timeout.or(timeout).unwrap_or(DEFAULT_TIMEOUT),
            lint_allow: reply.lint_allow,
            unsupported: reply.unsupported,
            shell: ShellSettings {
                environment: environment.collect(),
                pipefail: reply.pipefail,
                follows_lit: true,
                external: options.external.clone(),
                tool_program: options.tool_program.clone(),
            },
            extras: reply.extras,
            lit: Some(LitSettings {
                python: self.python.clone(),
                free_slots,
                ..reply.lit
            }),
            ..config
        })
    }

    fn evaluate(
        &mut self,
        file: &Path,
        parent: Option<&Config>,
        options: &Options,
    ) -> Result<Reply, PythonError> {
        let python = match &mut self.python {
            Some(python) => python,
            absent => absent.insert(Arc::new(Python::start(options)?)),
        };
        let parent = parent.and_then(|parent| Some(parent.lit.as_ref()?.id));
        let arguments = json!({ "path": file.to_string_lossy(), "parent": parent });
        let reply: Reply = python.configure("evaluate", arguments)?;
        let needs_lit = reply.is_patched || options.lit.need_lit();
        python.runs_all_tests.store(needs_lit, Ordering::Relaxed);
        Ok(reply)
    }

    /// A value is shell text, but where it spells out one of the suite's `roots`, that is a path.
    fn substitutions(
        &mut self,
        entries: Vec<(String, String, bool)>,
        roots: [&Path; 2],
    ) -> Vec<Substitution> {
        let mut roots = roots.map(Path::to_string_lossy);
        roots.sort_by_key(|root| std::cmp::Reverse(root.len()));
        let convert = |(pattern, mut value, has_captures): (String, String, bool)| {
            let regex = self.patterns.entry(pattern);
            let regex = regex.or_insert_with_key(|pattern| Arc::new(LazyRegex::new(pattern)));
            let key = match has_captures {
                true => Key::Captures(regex.clone()),
                false => Key::Regex(regex.clone()),
            };
            for root in &roots {
                value = value.replace(&**root, &quoting::protect(root));
            }
            Substitution { key, value }
        };
        entries.into_iter().map(convert).collect()
    }
}
