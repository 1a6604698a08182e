//! Finding LLVM 22 and `spirv-val`, installing what is missing, and telling Cargo where they are.

mod install;
mod llvm;
mod record;

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use xshell::Shell;

pub(crate) use install::Source;
use install::{Need, conda_prefix};
use llvm::Llvm;

/// The tools that building and testing need.
pub(crate) struct Tools {
    pub llvm: Llvm,
    /// The folder of `spirv-val`.
    pub spirv_tools: PathBuf,
}

impl Tools {
    /// The folders to put in front of PATH, for the tools' programs to be found.
    pub(crate) fn folders(&self) -> Vec<PathBuf> {
        let mut folders = self.llvm.program_folders();
        if which::which("spirv-val").ok() != Some(self.spirv_tools.join("spirv-val")) {
            folders.push(self.spirv_tools.clone());
        }
        folders
    }

    pub(crate) fn describe(&self) {
        let Llvm { version, prefix } = &self.llvm;
        eprintln!("LLVM {version} is in {}", prefix.display());
        eprintln!("spirv-val is in {}", self.spirv_tools.display());
    }
}

/// Finds or installs the tools; with a `source`, installs them from there in any case.
pub(crate) fn ensure(shell: &Shell, source: Option<Source>) -> anyhow::Result<Tools> {
    let remembered = record::read(shell);
    let chosen = shell
        .var_os(llvm::PREFIX_VARIABLE)
        .map(PathBuf::from)
        .filter(|prefix| Some(prefix) != remembered.as_ref());
    let llvm = match (&chosen, source) {
        (Some(prefix), None) => Llvm::chosen_by_user(shell, prefix)?,
        (Some(_), Some(_)) => bail!("{} chooses LLVM; unset it first", llvm::PREFIX_VARIABLE),
        (None, Some(source)) => install_llvm(shell, &[source])?,
        (None, None) => find_or_install_llvm(shell, remembered)?,
    };
    if find_spirv_tools(&llvm).is_none() {
        install::from_any(shell, Need::SpirvTools, &Source::ALL)?;
    }
    let spirv_tools = find_spirv_tools(&llvm).context("spirv-val is installed, but not on PATH")?;

    let tools = Tools { llvm, spirv_tools };
    if chosen.is_none() {
        record::write(shell, &tools)?;
    }
    Ok(tools)
}

fn find_or_install_llvm(shell: &Shell, remembered: Option<PathBuf>) -> anyhow::Result<Llvm> {
    let prefixes = remembered.into_iter().chain(conda_prefix(Need::Llvm).ok());
    Llvm::find(shell, prefixes).or_else(|rejected| {
        eprintln!("No usable LLVM 22 was found.");
        rejected.iter().for_each(|reason| eprintln!("  {reason}"));
        install_llvm(shell, &Source::ALL)
    })
}

fn install_llvm(shell: &Shell, sources: &[Source]) -> anyhow::Result<Llvm> {
    let prefix = install::from_any(shell, Need::Llvm, sources)?;
    Ok(Llvm::inspect(shell, &prefix.join("bin/llvm-config"))?)
}

fn find_spirv_tools(llvm: &Llvm) -> Option<PathBuf> {
    let prefixes = [llvm.prefix.clone()]
        .into_iter()
        .chain(conda_prefix(Need::SpirvTools).ok());
    let mut programs = prefixes
        .map(|prefix| prefix.join("bin/spirv-val"))
        .chain(which::which("spirv-val"));
    programs
        .find(|program| program.is_file())?
        .parent()
        .map(Path::to_owned)
}
