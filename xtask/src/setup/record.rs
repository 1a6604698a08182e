//! `.cargo/llvm.toml`, through which plain `cargo build` and `cargo test` find the tools.

use std::path::PathBuf;

use anyhow::Context;
use toml::{Table, Value};
use xshell::Shell;

use super::Tools;
use super::llvm::PREFIX_VARIABLE;

const FILE: &str = ".cargo/llvm.toml";

/// The prefix of the LLVM that the last run settled on.
pub(super) fn read(shell: &Shell) -> Option<PathBuf> {
    let config: Table = shell.read_file(FILE).ok()?.parse().ok()?;
    Some(config.get("env")?.get(PREFIX_VARIABLE)?.as_str()?.into())
}

/// Also sets the variables in `shell`, which was started with the file's old ones.
///
/// Even an LLVM that llvm-sys would find is recorded: a new value makes Cargo forget a build that
/// failed before LLVM was there.
pub(super) fn write(shell: &Shell, tools: &Tools) -> anyhow::Result<()> {
    let mut variables = Table::new();
    for (name, folder) in [
        (PREFIX_VARIABLE, &tools.llvm.prefix),
        ("SPIRV_TOOLS_DIR", &tools.spirv_tools),
    ] {
        shell.set_var(name, folder);
        let folder = folder
            .to_str()
            .with_context(|| format!("{folder:?} is not UTF-8"))?;
        variables.insert(name.to_owned(), Value::from(folder));
    }
    let text = format!(
        "# Written by `cargo xtask`. Delete it to look for LLVM again.\n[env]\n{variables}"
    );
    if shell.read_file(FILE).ok().as_ref() != Some(&text) {
        let path = shell.current_dir().join(FILE);
        let file = tempfile::NamedTempFile::new_in(shell.current_dir().join(".cargo"))?;
        std::fs::write(&file, text)?;
        file.persist(path)?;
    }
    Ok(())
}
