//! New text for a test, which can be shown or written.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;

use super::diff;
use crate::run::annotation::Annotation;
use crate::run::paths::short_path;
use crate::unix::files::Replacement;

/// New text for a test. FileCheck has passed it, and another update would not change it.
#[derive(Debug)]
pub struct Change {
    pub(crate) path: PathBuf,
    pub(crate) old: String,
    pub(crate) new: String,
    pub(crate) warnings: Vec<Annotation>,
    pub(crate) losses: Vec<Annotation>,
}

/// `text` without a byte-order mark, and with LF if its lines end in CR alone.
pub(crate) fn cleaned(text: &str) -> Cow<'_, str> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    if text.contains('\n') {
        text.into()
    } else {
        text.replace('\r', "\n").into()
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.lines().map(str::trim_end).collect()
}

impl Change {
    /// The new text.
    pub fn text(&self) -> &str {
        &self.new
    }

    /// What the user should know about it, such as functions that it leaves unchecked.
    pub fn warnings(&self) -> &[Annotation] {
        &self.warnings
    }

    /// The hand-written checks that it removes, and the functions that it ceases to check. Under
    /// [`Reach::All`](super::Reach::All) these are only warnings.
    pub fn losses(&self) -> &[Annotation] {
        &self.losses
    }

    /// Lets [`write`](Self::write) go ahead despite the [losses](Self::losses).
    pub fn accept_losses(&mut self) {
        self.losses.clear();
    }

    /// Whether it changes no more than the ends of lines and a byte-order mark, as a checkout on
    /// another system may.
    pub fn is_cosmetic(&self) -> bool {
        lines(&cleaned(&self.old)) == lines(&self.new)
    }

    /// A unified diff that leaves out cosmetic changes, with ANSI colours.
    pub fn diff(&self) -> String {
        let name = short_path(&self.path).to_string_lossy();
        diff::unified(&name, &lines(&cleaned(&self.old)), &lines(&self.new))
    }

    /// Replaces the file in one step. Its permissions stay, and so does a symbolic link to it.
    ///
    /// # Errors
    ///
    /// There are losses, the file is read-only, it has been edited since it was read, or the new one
    /// cannot be written. It is then as it was.
    pub fn write(&self) -> io::Result<()> {
        if !self.losses.is_empty() {
            return Err(io::Error::other("it would check less than before"));
        }
        let path = self.path.canonicalize()?;
        let folder = path.parent().unwrap_or(&path);
        let replacement = Replacement::prepare(&path, self.new.as_bytes())?;
        replacement.sync()?;

        // Keeps two updates from both finding the old text. Not every file system has locks.
        let _lock = File::open(folder).inspect(|folder| _ = folder.lock());
        match fs::read(&path)? {
            now if now == self.old.as_bytes() => replacement.commit(),
            now if now == self.new.as_bytes() => Ok(()),
            _ => Err(io::Error::other(
                "it was edited during the update; run that again",
            )),
        }
    }
}
