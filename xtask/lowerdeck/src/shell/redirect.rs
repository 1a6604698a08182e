//! Works out where a command's three streams go.

use std::fs::{File, OpenOptions};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::glob;
use super::halt::Halt;
use super::streams::Excerpt;
use crate::syntax::{Redirect, RedirectKind, Word};

/// Where an output stream goes.
#[derive(Debug, Clone)]
pub(super) enum Target {
    /// The next stage, or the report after the last one.
    Stdout,
    /// The report.
    Stderr,
    File(Rc<File>, PathBuf),
}

#[derive(Debug)]
pub(super) struct Streams {
    /// `None` reads from the previous stage.
    pub(super) stdin: Option<File>,
    pub(super) stdout: Target,
    pub(super) stderr: Target,
}

impl Streams {
    /// Opens the files that `redirects` name, from left to right.
    pub(super) fn open(redirects: &[Redirect], folder: &Path) -> Result<Self, Halt> {
        use RedirectKind::{Append, Duplicate, Read, Write, WriteBoth};
        let mut streams = Self {
            stdin: None,
            stdout: Target::Stdout,
            stderr: Target::Stderr,
        };
        for redirect in redirects {
            let (kind, target) = (redirect.kind, &redirect.target);
            match (redirect.descriptor, kind, target.text.as_str()) {
                (None | Some(0), Read, "/dev/stdin") => {}
                (None | Some(0), Read, _) => {
                    streams.stdin = Some(open(target, folder, OpenOptions::new().read(true))?.0)
                }
                (None | Some(1), Write | Append, _) | (None | Some(1), Duplicate, "1" | "2") => {
                    streams.stdout = streams.target(kind, target, folder)?;
                }
                (Some(2), Write | Append, _) | (Some(2), Duplicate, "1" | "2") => {
                    streams.stderr = streams.target(kind, target, folder)?;
                }
                (None, Duplicate | WriteBoth, _) => {
                    streams.stdout = streams.target(Write, target, folder)?;
                    streams.stderr = streams.stdout.clone();
                }
                _ => return Err(Halt::UnsupportedRedirect),
            }
        }
        Ok(streams)
    }

    fn target(&self, kind: RedirectKind, name: &Word, folder: &Path) -> Result<Target, Halt> {
        let append = kind == RedirectKind::Append;
        match (kind, name.text.as_str()) {
            (RedirectKind::Duplicate, "1") | (_, "/dev/stdout" | "/dev/fd/1") => {
                Ok(self.stdout.clone())
            }
            (RedirectKind::Duplicate, _) | (_, "/dev/stderr" | "/dev/fd/2") => {
                Ok(self.stderr.clone())
            }
            (_, "FileCheck" | "filecheck") => Err(Halt::RedirectToFileCheck),
            _ => {
                let mut options = OpenOptions::new();
                options.create(true).write(true).append(append);
                let (file, path) = open(name, folder, options.truncate(!append))?;
                Ok(Target::File(Rc::new(file), path))
            }
        }
    }

    /// The start of what was written to the file that stderr goes to, if it goes to one.
    pub(super) fn redirected_errors(&self) -> Option<String> {
        let Target::File(_, path) = &self.stderr else {
            return None;
        };
        let mut bytes = Vec::new();
        let file = path.is_file().then(|| File::open(path))?.ok()?;
        file.take(1 << 20).read_to_end(&mut bytes).ok()?;
        Some(Excerpt::of(&bytes))
    }
}

fn open(name: &Word, folder: &Path, options: &OpenOptions) -> Result<(File, PathBuf), Halt> {
    let [path] = &glob::expand(name, folder)[..] else {
        return Err(Halt::AmbiguousRedirect(name.text.clone()));
    };
    let path = folder.join(path);
    let file = options
        .open(&path)
        .map_err(Halt::cannot("open", path.display()))?;
    Ok((file, path))
}
