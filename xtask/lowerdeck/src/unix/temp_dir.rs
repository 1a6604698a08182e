//! A test's own temporary folder.

use std::cell::Cell;
use std::fs::{self, DirBuilder, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::shell::Halt;

const PRIVATE: u32 = 0o700;

/// Named at once, so that substitutions can spell it, but made only when something needs it.
#[derive(Debug)]
pub(crate) struct TempDir {
    path: PathBuf,
    exists: Cell<bool>,
}

impl TempDir {
    pub(crate) fn new() -> Self {
        let name = format!("lowerdeck-{}-{:08x}", std::process::id(), fastrand::u32(..));
        let path = std::env::temp_dir().join(name);
        Self {
            path: std::path::absolute(&path).unwrap_or(path),
            exists: Cell::new(false),
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn create(&self) -> Result<&Path, Halt> {
        if !self.exists.get() {
            let made = DirBuilder::new().mode(PRIVATE).create(&self.path);
            made.map_err(Halt::cannot("create", self.path.display()))?;
            self.exists.set(true);
        }
        Ok(&self.path)
    }

    /// Leaves the folder behind if it holds any file.
    pub(crate) fn keep(&self) -> Option<&Path> {
        let mut entries = WalkDir::new(&self.path).into_iter().flatten();
        entries.find(|entry| !entry.file_type().is_dir())?;
        self.exists.replace(false).then_some(&self.path)
    }
}

impl Drop for TempDir {
    fn drop(&mut self) {
        if self.exists.get() && fs::remove_dir(&self.path).is_err() {
            _ = remove_tree(&self.path);
        }
    }
}

/// Removes a folder and its contents, even those that a test has made read-only.
pub(crate) fn remove_tree(folder: &Path) -> io::Result<()> {
    fs::remove_dir_all(folder).or_else(|_| {
        fs::set_permissions(folder, Permissions::from_mode(PRIVATE))?;
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                remove_tree(&entry.path())?;
            }
        }
        fs::remove_dir_all(folder)
    })
}
