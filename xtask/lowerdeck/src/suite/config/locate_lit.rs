//! Finds the `lit` script, and the Python that it was installed for.

use std::env;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::python::PythonError;

/// How to start a Python that can import lit.
#[derive(Debug)]
pub(super) struct Installation {
    /// The interpreter and its arguments.
    pub(super) python: Vec<String>,
    /// The script that knows where lit's modules are.
    pub(super) launcher: Option<PathBuf>,
}

/// Prefers the launcher's own interpreter: it is sure to have lit, and is not a slow shim.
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
    let versioned = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let version: u32 = name.strip_prefix("llvm-")?.parse().ok()?;
        Some((version, entry.path()))
    };
    let entries = fs::read_dir("/usr/lib").into_iter().flatten().flatten();
    let prefixes = entries.filter_map(versioned).sorted().rev();
    let scripts = ["bin/lit", "utils/lit/lit.py", "build/utils/lit/lit.py"];
    Vec::from_iter(prefixes.flat_map(|(_, prefix)| scripts.map(|script| prefix.join(script))))
}

/// The words of the script's `#!` line, if it names a Python.
fn interpreter(script: &Path) -> Option<Vec<String>> {
    let file = BufReader::new(File::open(script).ok()?.take(4096));
    let line = file.lines().next()?.ok()?;
    let command = line.strip_prefix("#!").filter(|it| it.contains("python"))?;
    Some(command.split_whitespace().map(str::to_owned).collect())
}
