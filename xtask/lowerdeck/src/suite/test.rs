//! One test file, with the settings of its folder.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::run::paths::short_path;
use crate::script::directives::Directives;
use crate::script::substitution::Substitution;
use crate::script::{features, quoting};
use crate::suite::config::Config;
use crate::suite::config::lit::Format;
use crate::text::printable;
use crate::{Control, Finding, Outcome, Script, ScriptError, lint, run};

/// A test that [`discover`](crate::discover) found.
#[derive(Debug, Clone)]
pub struct Test {
    pub(crate) path: PathBuf,
    pub(crate) config: Arc<Config>,
}

/// What a configuration says for a [`Test`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Settings {
    /// The top of the suite.
    pub source_root: PathBuf,
    /// Where the tests of a lit suite run.
    pub exec_root: Option<PathBuf>,
    /// Those that are present, sorted.
    pub features: Vec<String>,
    /// Each key or pattern with its value, in the order in which they apply.
    pub substitutions: Vec<(String, String)>,
}

impl Test {
    /// The file's absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file's path within its suite.
    pub fn relative_path(&self) -> &Path {
        self.path
            .strip_prefix(&self.config.source_root)
            .unwrap_or(&self.path)
    }

    /// The name of the suite.
    pub fn suite_name(&self) -> &str {
        &self.config.suite_name
    }

    /// The name that lit would give it: `suite :: folder/file.ll`.
    pub fn name(&self) -> String {
        let path = self.relative_path().display();
        format!("{} :: {path}", self.suite_name())
    }

    /// The configuration files that apply to it, outermost first.
    pub fn config_files(&self) -> &[PathBuf] {
        &self.config.files
    }

    /// The settings of its folder.
    pub fn settings(&self) -> Settings {
        let config = &self.config;
        let spell = |it: &Substitution| (it.key.spelling().to_owned(), quoting::release(&it.value));
        Settings {
            source_root: config.source_root.clone(),
            exec_root: config.lit.as_ref().map(|lit| lit.exec_root.clone()),
            features: config.features.iter().cloned().collect(),
            substitutions: config.substitutions.iter().map(spell).collect(),
        }
    }

    /// The features that its `REQUIRES`, `UNSUPPORTED` and `XFAIL` lines name.
    pub fn used_features(&self) -> Vec<String> {
        let directives = self.read().and_then(|text| Directives::parse(&text));
        let conditions = directives.unwrap_or_default().conditions;
        let names = conditions.iter().flat_map(|it| features::names(&it.text));
        names.map(String::from).collect()
    }

    /// Whether `path` leads to this test's file, through any links.
    pub(crate) fn is_at(&self, path: &Path) -> bool {
        path.canonicalize().ok() == self.path.canonicalize().ok()
    }

    /// Whether the command line says that it fails, or that it does not.
    pub(crate) fn xfail_override(&self) -> Option<bool> {
        let is_named =
            |name: &String| *name == self.name() || Path::new(name) == self.relative_path();
        let options = &self.config.options;
        if options.xfail_not.iter().any(is_named) {
            return Some(false);
        }
        options.xfail.iter().any(is_named).then_some(true)
    }

    /// The file's path as the user would type it in the current folder.
    pub fn short_path(&self) -> String {
        printable(&short_path(&self.path).to_string_lossy())
    }

    /// Runs the test within its time limit. No process in its process groups outlives the call.
    pub fn run(&self) -> Outcome {
        run::alone(self)
    }

    /// Runs the test on this thread, as a job of a [`Scheduler`](crate::Scheduler).
    pub fn run_with(&self, control: &Control) -> Outcome {
        run::as_job(self, control)
    }

    /// Looks for mistakes in the test, and runs nothing.
    pub fn findings(&self) -> Vec<Finding> {
        lint::findings(self)
    }

    /// Reads the directives in `text`, which stands for this test's contents.
    ///
    /// # Errors
    ///
    /// There is no RUN line, or a directive is malformed.
    pub fn script(&self, text: &[u8]) -> Result<Script<'_>, ScriptError> {
        Script::new(self, text)
    }

    /// The test itself, its configuration, the programs that it runs, and the existing files and
    /// folders that it names by absolute path, as `%S/Inputs/a.ll` does.
    pub fn inputs(&self) -> Vec<PathBuf> {
        super::inputs::of(self)
    }

    /// The path that selects this test on a command line. For a suite that is configured in a
    /// build folder, it lies there and need not exist.
    pub(crate) fn invocation_path(&self) -> PathBuf {
        match self.config.lit.as_ref().and(self.config.files.first()) {
            Some(file) => file.with_file_name(self.relative_path()),
            None => self.path.clone(),
        }
    }

    /// False for a format such as GoogleTest, whose tests need not even be files.
    pub(crate) fn has_run_lines(&self) -> bool {
        self.config.lit.as_ref().map(|lit| lit.format) != Some(Format::Other)
    }

    pub(crate) fn read(&self) -> Result<Vec<u8>, ScriptError> {
        if self.config.unsupported || !self.has_run_lines() {
            return Ok(Vec::new());
        }
        std::fs::read(&self.path)
            .map_err(|cause| ScriptError::new(format!("cannot read the test: {cause}")))
    }
}

/// Its [name](Test::name), with control characters spelled out.
impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.name()))
    }
}
