//! What only Unix knows about files: owners and modes, and so how to replace one atomically.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

pub(crate) use std::os::unix::fs::symlink;

/// New contents for a file, which wait beside it until [`commit`](Self::commit).
#[derive(Debug)]
pub(crate) struct Replacement {
    draft: NamedTempFile,
    target: PathBuf,
}

impl Replacement {
    /// An existing file keeps its owner and mode. A symbolic link stays a link, even a dangling one.
    pub(crate) fn prepare(path: &Path, contents: &[u8]) -> io::Result<Self> {
        let target = match path.canonicalize() {
            Err(error) if error.kind() == ErrorKind::NotFound => match fs::read_link(path) {
                Ok(link) => return Self::prepare(&path.with_file_name(link), contents),
                Err(_) => std::path::absolute(path)?,
            },
            found => found?,
        };
        let old = fs::metadata(&target).ok();
        if let Some(old) = &old {
            // Renaming would get around the file's own permissions.
            if old.permissions().readonly() {
                let cause = "it is read-only";
                return Err(io::Error::new(ErrorKind::PermissionDenied, cause));
            }
            rustix::fs::access(&target, rustix::fs::Access::WRITE_OK)?;
        }
        // Hidden, so that one left by a killed run is not taken for a test.
        let mut draft = tempfile::Builder::new()
            .prefix(".lowerdeck-")
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(target.parent().unwrap_or(&target))?;
        if let Some(old) = old {
            // Only some users may give a file away; the others own it from now on.
            _ = fchown(draft.as_file(), Some(old.uid()), Some(old.gid()));
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.as_file_mut().write_all(contents)?;
        Ok(Self { draft, target })
    }

    /// Waits until the contents are on the disk, for a file that must survive a power cut.
    pub(crate) fn sync(&self) -> io::Result<()> {
        self.draft.as_file().sync_data()
    }

    pub(crate) fn commit(self) -> io::Result<()> {
        Ok(self.draft.persist(self.target).map(drop)?)
    }
}

/// Creates or replaces the file at `path` all at once, or not at all. It keeps its mode.
///
/// # Errors
///
/// The file is read-only, or the new one cannot be written.
pub fn replace_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    // Such as /dev/stdout, which can only be written to.
    if path.metadata().is_ok_and(|file| !file.is_file())
        || path.starts_with("/dev/fd")
        || path == "/dev/stdout"
    {
        return File::options().append(true).open(path)?.write_all(contents);
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    Replacement::prepare(path, contents)?.commit()
}

/// The start of a file that is no pipe. Its position stays where it is.
pub(crate) fn first_bytes<const N: usize>(file: &File) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact_at(&mut bytes, 0).ok().map(|()| bytes)
}

/// This process's stdin, stdout and stderr.
pub(crate) fn standard_streams() -> io::Result<[File; 3]> {
    let file = |stream: BorrowedFd<'_>| stream.try_clone_to_owned().map(File::from);
    Ok([
        file(io::stdin().as_fd())?,
        file(io::stdout().as_fd())?,
        file(io::stderr().as_fd())?,
    ])
}
