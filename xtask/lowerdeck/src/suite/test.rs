//! One test file, with the settings of its folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::script::directives::ScriptError;
use crate::suite::config::Config;
use crate::suite::config::lit::Format;

/// A test that [`discover`](crate::discover) found.
#[derive(Debug, Clone)]
pub struct Test {
    pub(crate) path: PathBuf,
    pub(crate) config: Arc<Config>,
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
        format!(
            "{} :: {}",
            self.suite_name(),
            self.relative_path().display()
        )
    }

    /// The configuration files that apply to it, outermost first.
    pub fn config_files(&self) -> &[PathBuf] {
        &self.config.files
    }

    /// The path that selects this test on a command line. For a suite that is configured in a
    /// build folder, it lies there and need not exist.
    pub(crate) fn invocation_path(&self) -> PathBuf {
        match self
            .config
            .files
            .first()
            .filter(|_| self.config.lit.is_some())
        {
            Some(file) => file.with_file_name(self.relative_path()),
            None => self.path.clone(),
        }
    }

    /// Not so for a format such as GoogleTest, whose tests need not even be files.
    pub(crate) fn has_run_lines(&self) -> bool {
        self.config
            .lit
            .as_ref()
            .is_none_or(|lit| lit.format != Format::Other)
    }

    pub(crate) fn read(&self) -> Result<Vec<u8>, ScriptError> {
        if self.config.unsupported || !self.has_run_lines() {
            return Ok(Vec::new());
        }
        std::fs::read(&self.path)
            .map_err(|cause| ScriptError::new(format!("cannot read the test: {cause}")))
    }
}
