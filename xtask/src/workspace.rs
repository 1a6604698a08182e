//! The checkout, and a shell in which its programs and LLVM's are found.

use std::env;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Context;
use xshell::{Cmd, Shell};

use crate::setup::{self, Source, Tools};

pub(crate) struct Workspace {
    /// Its current folder is the workspace's root.
    pub shell: Shell,
    pub tools: Tools,
    /// Where the optimised programs are built.
    pub programs: PathBuf,
}

impl Workspace {
    pub(crate) fn set_up(source: Option<Source>) -> anyhow::Result<Self> {
        let manifest = env::var_os("CARGO_MANIFEST_DIR").context("run this as `cargo xtask`")?;
        let shell = Shell::new()?;
        let root = Path::new(&manifest).parent();
        shell.change_dir(root.context("xtask is not in a workspace")?);
        let tools = setup::ensure(&shell, source)?;

        // This program is TARGET/debug/xtask, wherever the user keeps TARGET.
        let own_path = env::current_exe()?;
        let target = own_path.ancestors().nth(2).context("no target folder")?;
        let programs = target.join("release");
        Ok(Self {
            shell,
            tools,
            programs,
        })
    }

    pub(crate) fn cargo(&self, args: &str) -> Cmd<'_> {
        let cargo = env::var_os("CARGO").unwrap_or_else(|| "cargo".into());
        // `cargo run` describes xtask in these. Build scripts that watch them would run again each
        // time that the user goes from `cargo xtask` to plain `cargo`.
        let own = env::vars_os().map(|(name, _)| name).filter(|name| {
            name.to_str().is_some_and(|name| {
                name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
            })
        });
        own.fold(self.shell.cmd(cargo).args(args.split(' ')), Cmd::env_remove)
    }

    /// Builds the three programs, optimised.
    pub(crate) fn build(self) -> anyhow::Result<Self> {
        self.cargo("build --release --bins").quiet().run()?;
        Ok(self)
    }

    /// `lowerdeck`, with `testsuite/` as its suite and every tool that the tests use on PATH.
    pub(crate) fn lowerdeck(&self) -> anyhow::Result<Cmd<'_>> {
        let mut folders = vec![self.programs.clone()];
        folders.extend(self.tools.folders());
        let suite = self.shell.current_dir().join("testsuite");
        let command = self.shell.cmd(self.programs.join("lowerdeck"));
        Ok(command
            .env("PATH", path_with(folders)?)
            .env("LOWERDECK_COMMAND", "cargo xtask")
            .env("LOWERDECK_SUITE", suite))
    }

    /// Replaces this process, so that signals and the exit status are `lowerdeck`'s own.
    pub(crate) fn exec_lowerdeck(&self, args: &[OsString]) -> anyhow::Result<()> {
        let mut command = Command::from(self.lowerdeck()?.args(args));
        Err(command.current_dir(env::current_dir()?).exec()).context("cannot start lowerdeck")
    }
}

/// The user's PATH, behind `folders`.
pub(crate) fn path_with(folders: impl IntoIterator<Item = PathBuf>) -> anyhow::Result<OsString> {
    let inherited = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths(
        folders.into_iter().chain(env::split_paths(&inherited)),
    )?)
}
