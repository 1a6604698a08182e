//! lit configurations, evaluated by one Python process that lives as long as their tests.

use std::collections::{BTreeMap, HashMap};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::{Config, Error, LitSettings, Options, locate_lit};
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

/// The script's exit code when it cannot import lit.
const NO_LIT: i32 = 3;

#[derive(Debug, Clone)]
pub(super) struct Handle {
    id: usize,
    _python: Arc<Mutex<Python>>,
}

#[derive(Debug)]
struct Python {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Python {
    fn start(options: &Options) -> Result<Self, String> {
        let lit = locate_lit::locate()?;
        let mut child = Command::new(&lit.python[0])
            .args(&lit.python[1..])
            .args(["-c", include_str!("evaluate.py")])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|cause| {
                format!(
                    "a lit configuration needs Python, and `{}` cannot be started: {cause}\n\
                     help: install Python 3 and lit, or describe the suite in a lowerdeck.toml",
                    lit.python[0]
                )
            })?;
        let replies = BufReader::new(child.stdout.take().expect("stdout is piped"));
        let mut python = Self { child, replies };
        let folders = options
            .path
            .iter()
            .filter_map(|folder| std::path::absolute(folder).ok());
        let path: Vec<_> = folders
            .map(|folder| folder.to_string_lossy().into_owned())
            .collect();
        let launcher = lit.launcher.as_deref().map(Path::to_string_lossy);
        python.send(&json!({ "launcher": launcher, "params": options.params, "path": path }));
        Ok(python)
    }

    fn send(&mut self, request: &serde_json::Value) {
        // If Python has died, reading its reply finds that out.
        if let Some(stdin) = &mut self.child.stdin {
            _ = stdin.write_all(format!("{request}\n").as_bytes());
        }
    }

    fn evaluate(&mut self, file: &Path, parent: Option<usize>) -> Result<Reply, String> {
        self.send(&json!({ "path": file.to_string_lossy(), "parent": parent }));
        let mut reply = String::new();
        if self
            .replies
            .read_line(&mut reply)
            .is_ok_and(|length| length > 0)
        {
            return serde_json::from_str(&reply)
                .map_err(|cause| format!("a setting has an unexpected type: {cause}"));
        }
        Err(match self.child.wait().ok().and_then(|status| status.code()) {
            Some(NO_LIT) => "a lit configuration needs Python's `lit` package, which was not found\n\
                 help: run `pip install lit`, set LOWERDECK_LIT to a `lit` script, or describe the suite in a lowerdeck.toml",
            _ => "lit could not evaluate this configuration",
        }
        .into())
    }
}

impl Drop for Python {
    fn drop(&mut self) {
        // Waiting closes stdin, which asks Python to exit.
        _ = self.child.wait();
    }
}

/// A `TestingConfig`, as the script describes it.
#[derive(Deserialize)]
struct Reply {
    id: usize,
    words: Vec<String>,
    name: String,
    source_root: Option<PathBuf>,
    exec_root: Option<PathBuf>,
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
    foreign_format: Option<String>,
    execute_external: bool,
    preamble: Vec<String>,
    retries: usize,
    standalone: bool,
    group: Option<(String, usize)>,
}

/// Loads the lit configurations of one run. Python starts when the first is met.
#[derive(Debug, Default)]
pub(crate) struct Loader {
    python: Option<Arc<Mutex<Python>>>,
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
        let (handle, reply) =
            self.evaluate(file, parent, options)
                .map_err(|message| Error::Config {
                    path: file.to_owned(),
                    line: None,
                    message,
                })?;
        let mut config = parent.cloned().unwrap_or_else(|| Config {
            suite_name: reply.name,
            source_root: root(reply.source_root, file),
            ..Config::default()
        });
        let exec_root = config
            .lit
            .take()
            .map_or_else(|| root(reply.exec_root, file), |lit| lit.exec_root);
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
                foreign_format: reply.foreign_format,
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
    ) -> Result<(Handle, Reply), String> {
        let python = match &mut self.python {
            Some(python) => python,
            absent => absent.insert(Arc::new(Mutex::new(Python::start(options)?))),
        };
        let parent = parent.and_then(|parent| Some(parent.lit.as_ref()?.handle.id));
        let reply = python
            .lock()
            .expect("no holder panics")
            .evaluate(file, parent)?;
        Ok((
            Handle {
                id: reply.id,
                _python: python.clone(),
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

/// The folder that a suite's configuration `file` names, or else its own.
fn root(setting: Option<PathBuf>, file: &Path) -> PathBuf {
    let folder = setting.unwrap_or_else(|| file.with_file_name(""));
    folder
        .canonicalize()
        .or_else(|_| std::path::absolute(&folder))
        .unwrap_or(folder)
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
        not_accepts_misuse: true,
        external: options.external.clone(),
        tool_program: options.tool_program.clone(),
    }
}
