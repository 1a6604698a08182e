//! The Python process that runs `lit_server.py`. It lives as long as the tests of its suites.

use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::net::Shutdown;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Options, locate_lit};
use crate::run::control::lock;
use crate::unix::socket::Connector;

/// The script's exit code when it cannot import lit.
const NO_LIT: i32 = 3;
/// How often a request asks whether it should go on waiting.
const TICK: Duration = Duration::from_millis(50);

#[derive(Debug, thiserror::Error)]
pub(crate) enum PythonError {
    #[error("LOWERDECK_LIT names `{}`, which is no file", .0.display())]
    NoLauncher(PathBuf),
    #[error(
        "a lit configuration needs Python, and `{0}` cannot be started: {1}\n\
         help: install Python 3 and lit, or describe the suite in a lowerdeck.toml"
    )]
    NoPython(String, io::Error),
    #[error(
        "a lit configuration needs Python's `lit` package, which was not found\n\
         help: run `pip install lit`, set LOWERDECK_LIT to a `lit` script, or describe the suite in a lowerdeck.toml"
    )]
    NoLit,
    #[error("lit could not evaluate this configuration")]
    Failed,
    #[error("lit's Python gave no answer")]
    NoAnswer,
    #[error("cannot reach lit's Python: {0}")]
    Io(#[from] io::Error),
    #[error("a setting has an unexpected type: {0}")]
    Json(#[from] serde_json::Error),
}

#[derive(Debug)]
pub(crate) struct Python {
    child: Mutex<Child>,
    connector: Connector,
    /// Whether only lit's own runner will do, as when some configuration has changed it.
    pub(super) runs_all_tests: AtomicBool,
}

impl Python {
    pub(super) fn start(options: &Options) -> Result<Self, PythonError> {
        let lit = locate_lit::locate()?;
        let absolute = |folder| Some(std::path::absolute(folder).ok()?.display().to_string());
        let settings = json!({
            "launcher": lit.launcher.as_deref().map(Path::to_string_lossy),
            "params": options.params,
            "lit": options.lit,
            "retries": options.retries,
            "no_execute": options.no_execute,
            "exclude_xfail": options.exclude_xfail,
            "path": Vec::from_iter(options.path.iter().filter_map(absolute)),
        });
        let (connector, stdin) = Connector::new()?;
        let child = Command::new(&lit.python[0])
            .args(&lit.python[1..])
            .args(["-c", include_str!("lit_server.py"), &settings.to_string()])
            .stdin(stdin)
            .stdout(io::stderr())
            .spawn()
            .map_err(|cause| PythonError::NoPython(lit.python[0].clone(), cause))?;
        Ok(Self {
            child: child.into(),
            connector,
            runs_all_tests: false.into(),
        })
    }

    /// Calls a method that reads a configuration. Python exits if that is wrong.
    pub(super) fn configure<T: DeserializeOwned>(
        &self,
        method: &str,
        arguments: Value,
    ) -> Result<T, PythonError> {
        self.call(method, arguments, || false).map_err(|error| {
            if let PythonError::Json(_) = error {
                return error;
            }
            match self.finish() {
                Some(NO_LIT) => PythonError::NoLit,
                _ => PythonError::Failed,
            }
        })
    }

    /// Calls a method of the script's `Server`. Once `is_cancelled`, it closes the connection,
    /// which kills a running test.
    pub(super) fn call<T: DeserializeOwned>(
        &self,
        method: &str,
        arguments: Value,
        is_cancelled: impl Fn() -> bool,
    ) -> Result<T, PythonError> {
        let mut connection = self.connector.connect()?;
        connection.write_all(format!("{}\n", json!([method, arguments])).as_bytes())?;
        connection.set_read_timeout(Some(TICK))?;
        let (mut reader, mut answer) = (BufReader::new(&connection), Vec::new());
        while let Err(cause) = reader.read_until(b'\n', &mut answer) {
            if cause.kind() != ErrorKind::WouldBlock {
                return Err(cause.into());
            }
            if is_cancelled() {
                connection.shutdown(Shutdown::Write)?;
            }
        }
        if !answer.ends_with(b"\n") {
            return Err(PythonError::NoAnswer);
        }
        // In two steps, so that an error names no line and column, which users would seek in their file.
        Ok(serde_json::from_value(serde_json::from_slice(&answer)?)?)
    }

    /// Asks Python to exit, and returns its exit code.
    fn finish(&self) -> Option<i32> {
        self.connector.close();
        lock(&self.child).wait().ok()?.code()
    }
}

impl Drop for Python {
    fn drop(&mut self) {
        self.finish();
    }
}
