//! Finding an LLVM, and judging whether the workspace can be built on it.

use std::path::{Path, PathBuf};

use anyhow::Context;
use xshell::{Cmd, Shell, cmd};

/// The variable through which llvm-sys is told where LLVM is.
pub(super) const PREFIX_VARIABLE: &str = "LLVM_SYS_221_PREFIX";

pub(crate) struct Llvm {
    pub prefix: PathBuf,
    pub version: String,
}

/// Why an `llvm-config` is of no use.
#[derive(Debug, thiserror::Error)]
pub(super) enum Unusable {
    #[error("{} does not run", .0.display())]
    Absent(PathBuf),
    #[error("{} is LLVM {version}, and the passes are written for the IR and the API of LLVM 22", .config.display())]
    OtherVersion { config: PathBuf, version: String },
    #[error("the LLVM in {} cannot be linked statically: {missing} is missing", .prefix.display())]
    Incomplete { prefix: PathBuf, missing: String },
}

impl Llvm {
    pub(super) fn chosen_by_user(shell: &Shell, prefix: &Path) -> anyhow::Result<Self> {
        let versioned = Some(prefix.join("bin/llvm-config-22")).filter(|config| config.is_file());
        let config = versioned.unwrap_or_else(|| prefix.join("bin/llvm-config"));
        Self::inspect(shell, &config)
            .with_context(|| format!("{PREFIX_VARIABLE} must name an LLVM 22, or be unset"))
    }

    /// Looks in `prefixes`, on PATH and in Homebrew. The error lists the LLVMs that were rejected.
    pub(super) fn find(
        shell: &Shell,
        prefixes: impl Iterator<Item = PathBuf>,
    ) -> Result<Self, Vec<Unusable>> {
        let in_prefix = |prefix: PathBuf| prefix.join("bin/llvm-config");
        let on_path = ["llvm-config-22", "llvm-config"]
            .iter()
            .flat_map(which::which);
        let in_homebrew = |formula| homebrew_prefix(shell, formula).map(in_prefix);
        let homebrew = ["llvm@22", "llvm"].into_iter().filter_map(in_homebrew);

        let mut rejected = Vec::new();
        for config in prefixes.map(in_prefix).chain(on_path).chain(homebrew) {
            match Self::inspect(shell, &config) {
                Ok(llvm) => return Ok(llvm),
                Err(Unusable::Absent(_)) => {}
                Err(reason) => rejected.push(reason),
            }
        }
        Err(rejected)
    }

    pub(super) fn inspect(shell: &Shell, config: &Path) -> Result<Self, Unusable> {
        let ask = |flags: &[&str]| answer(cmd!(shell, "{config} {flags...}"));
        let facts = ask(&["--version", "--prefix", "--includedir", "--libdir"]).unwrap_or_default();
        let [version, prefix, include, libraries] = facts.lines().collect::<Vec<_>>()[..] else {
            return Err(Unusable::Absent(config.to_owned()));
        };
        let (version, prefix) = (version.to_owned(), PathBuf::from(prefix));
        if !version.starts_with("22.") {
            return Err(Unusable::OtherVersion {
                config: config.to_owned(),
                version,
            });
        }

        let missing = match ask(&["--link-static", "--libnames", "--system-libs"]) {
            _ if !Path::new(include).join("llvm/IR/Module.h").is_file() => {
                Some("llvm/IR/Module.h".to_owned())
            }
            None => Some("libLLVMCore.a".to_owned()),
            Some(needed) => missing_library(shell, Path::new(libraries), &needed),
        };
        match missing {
            Some(missing) => Err(Unusable::Incomplete { prefix, missing }),
            None => Ok(Self { prefix, version }),
        }
    }

    /// conda-forge keeps FileCheck and the other test tools apart.
    pub(crate) fn program_folders(&self) -> Vec<PathBuf> {
        let folders = ["bin", "libexec/llvm"].map(|folder| self.prefix.join(folder));
        folders
            .into_iter()
            .filter(|folder| folder.is_dir())
            .collect()
    }
}

/// The first of the `needed` archives and `-l` flags that the linker would not find. Debian's
/// `llvm-22-dev` names several that it does not depend on.
fn missing_library(shell: &Shell, folder: &Path, needed: &str) -> Option<String> {
    let file = |word: &str| match word.strip_prefix("-l") {
        Some(name @ ("z" | "zstd" | "xml2")) if cfg!(target_os = "linux") => {
            Some(format!("lib{name}.so"))
        }
        Some(_) => None,
        None => Some(word.to_owned()),
    };
    let compiler_finds = |file: &str| {
        let found = cmd!(shell, "cc -print-file-name={file}").read();
        found.is_ok_and(|path| Path::new(&path).is_absolute() && Path::new(&path).exists())
    };
    let mut files = needed.split_whitespace().filter_map(file);
    files.find(|file| !folder.join(file).exists() && !compiler_finds(file))
}

pub(super) fn homebrew_prefix(shell: &Shell, formula: &str) -> Option<PathBuf> {
    answer(cmd!(shell, "brew --prefix {formula}")).map(PathBuf::from)
}

/// What a command prints, if it runs and succeeds.
fn answer(command: Cmd<'_>) -> Option<String> {
    command.ignore_stderr().read().ok()
}
