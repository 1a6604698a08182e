//! Finds the `lit` script, and the Python that it was installed for.

use std::env;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::python::PythonError;

/// How to start a Python that can import lit.
#[derive(Debug)]
pub(super) struct Installation {
    /// The interpreter and its arguments.
    pub(super) python: Vec<String>,
    /// The script that knows where lit's modules are.
    pub(super) launcher: Option<PathBuf>,
}

/// Prefers the launcher's own interpreter: it surely has lit, and is no slow version-manager shim.
pub(super) fn locate() -> Result<Installation, PythonError> {
    let chosen = env::var_os("LOWERDECK_LIT").map(PathBuf::from);
    if let Some(script) = chosen.as_ref().filter(|script| !script.is_file()) {
        return Err(PythonError::NoLauncher(script.clone()));
    }
    let path = env::var_os("PATH").unwrap_or_default();
    let on_path = env::split_paths(&path)
        .flat_map(|folder| ["lit", "llvm-lit"].map(|name| folder.join(name)));
    let packaged = std::iter::once_with(packaged_launchers).flatten();
    let launcher = chosen
        .clone()
        .or_else(|| on_path.chain(packaged).find(|script| script.is_file()));
    if let Some(python) = launcher.as_deref().and_then(interpreter) {
        return Ok(Installation { python, launcher });
    }
    // The launcher is a shell script, as pip writes for a long path or one with blanks.
    let beside = launcher
        .and_then(|script| Some(script.canonicalize().ok()?.with_file_name("python3")))
        .filter(|python| python.is_file())
        .and_then(|python| python.into_os_string().into_string().ok());
    Ok(Installation {
        python: vec![beside.unwrap_or_else(|| "python3".into())],
        launcher: chosen,
    })
}

/// Where Debian's and Ubuntu's `llvm-N-tools` keep lit, newest version first.
fn packaged_launchers() -> Vec<PathBuf> {
    let version = |folder: &Path| {
        folder
            .file_name()?
            .to_str()?
            .strip_prefix("llvm-")?
            .parse::<u32>()
            .ok()
    };
    let folders = fs::read_dir("/usr/lib")
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let mut prefixes: Vec<_> = folders.filter(|folder| version(folder).is_some()).collect();
    prefixes.sort_by_key(|folder| std::cmp::Reverse(version(folder)));
    let scripts = ["bin/lit", "utils/lit/lit.py", "build/utils/lit/lit.py"];
    prefixes
        .iter()
        .flat_map(|prefix| scripts.map(|script| prefix.join(script)))
        .collect()
}

/// The words of the script's `#!` line, if it names a Python.
fn interpreter(script: &Path) -> Option<Vec<String>> {
    let mut line = String::new();
    BufReader::new(File::open(script).ok()?.take(4096))
        .read_line(&mut line)
        .ok()?;
    let command = line
        .strip_prefix("#!")
        .filter(|command| command.contains("python"))?;
    Some(command.split_whitespace().map(str::to_owned).collect())
}
