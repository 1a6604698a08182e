//! A benchmark's temporary folder, in which it writes inputs and runs commands.

use std::ffi::OsString;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use anyhow::Result;
use fastrand::Rng;
use tempfile::TempDir;

use super::side::Side;
use crate::workspace::{Workspace, path_with};

pub(super) struct Fixture<'a> {
    pub workspace: &'a Workspace,
    /// Holds `opt`, a link to `shader-opt`.
    pub folder: TempDir,
    scale: usize,
    seed: u64,
}

impl<'a> Fixture<'a> {
    pub(super) fn new(workspace: &'a Workspace, scale: usize, seed: u64) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let shader_opt = workspace.programs.join("shader-opt");
        symlink(shader_opt, folder.path().join("opt"))?;
        Ok(Self {
            workspace,
            folder,
            scale,
            seed,
        })
    }

    pub(super) fn scaled(&self, size: usize) -> usize {
        size * self.scale
    }

    pub(super) fn rng(&self) -> Rng {
        Rng::with_seed(self.seed)
    }

    pub(super) fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.folder.path().join(name);
        self.workspace.shell.write_file(&path, text)?;
        Ok(path)
    }

    /// Runs our programs, with `shader-opt` for `opt`.
    pub(super) fn ours(&self, commands: &str) -> Result<Side> {
        let folders = [self.folder.path(), &self.workspace.programs];
        self.side(commands, folders.map(PathBuf::from))
    }

    /// Runs LLVM's programs.
    pub(super) fn llvm(&self, commands: &str) -> Result<Side> {
        self.side(commands, self.workspace.tools.folders())
    }

    /// Runs our programs, but LLVM's where both have one of that name.
    pub(super) fn mixed(&self, commands: &str) -> Result<Side> {
        let llvm = self.workspace.tools.folders().into_iter();
        self.side(commands, llvm.chain([self.workspace.programs.clone()]))
    }

    /// `commands` has a line of words for each. Programs are looked for in `folders` first.
    pub(super) fn side(
        &self,
        commands: &str,
        folders: impl IntoIterator<Item = PathBuf>,
    ) -> Result<Side> {
        let (path, folder) = (path_with(folders)?, self.folder.path().to_owned());
        let split = |command: &str| -> Result<Vec<OsString>> {
            let mut words: Vec<OsString> = command.split_whitespace().map(Into::into).collect();
            words[0] = which::which_in(&words[0], Some(&path), &folder)?.into();
            Ok(words)
        };
        Ok(Side {
            commands: commands.lines().map(split).collect::<Result<_>>()?,
            folder,
            path,
            ..Side::default()
        })
    }
}
