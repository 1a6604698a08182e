//! Writing a result, whole or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Writes the contents of a result.
pub(super) type Contents<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

/// Writes to standard output. A reader that has left is no error.
pub(super) fn to_stdout(contents: Contents<'_>) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match contents(&mut stdout).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Writes to standard error, where a failure could not be reported.
pub(super) fn to_stderr(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Replaces the file at `path` atomically, keeping its permissions and any link to it.
pub(super) fn to_file(path: &Path, contents: Contents<'_>) -> io::Result<()> {
    let (target, permissions) = match fs::metadata(path) {
        // A device or a pipe, such as /dev/null, must not be replaced.
        Ok(found) if !found.is_file() => return contents(&mut File::create(path)?),
        Ok(found) if found.permissions().readonly() => {
            return Err(io::Error::new(
                io::ErrorKind::PermissionDenied,
                "the file is read-only",
            ));
        }
        Ok(found) => (fs::canonicalize(path)?, Some(found.permissions())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => match fs::read_link(path) {
            Ok(link) => return to_file(&path.with_file_name(link), contents),
            Err(_) => (std::path::absolute(path)?, None),
        },
        Err(error) => return Err(error),
    };
    let folder = target.parent().unwrap_or(&target);
    let mut file = tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    contents(file.as_file_mut())?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.persist(&target)?;
    Ok(())
}
