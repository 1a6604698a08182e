//! Works out where a command's three streams go.

use std::fs::{File, OpenOptions};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::glob;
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

impl Target {
    pub(super) fn discard() -> Result<Self, String> {
        let null = Word {
            text: "/dev/null".into(),
            glob: None,
        };
        open(&null, Path::new("/"), OpenOptions::new().write(true))
            .map(|(file, path)| Self::File(Rc::new(file), path))
    }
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
    pub(super) fn open(redirects: &[Redirect], folder: &Path) -> Result<Self, String> {
        use RedirectKind::{Append, Duplicate, Read, Write, WriteBoth};
        let mut streams = Self {
            stdin: None,
            stdout: Target::Stdout,
            stderr: Target::Stderr,
        };
        for Redirect {
            descriptor,
            kind,
            target,
        } in redirects
        {
            match (descriptor, kind, target.text.as_str()) {
                (None | Some(0), Read, "/dev/stdin") => {}
                (None | Some(0), Read, _) => {
                    streams.stdin = Some(open(target, folder, OpenOptions::new().read(true))?.0)
                }
                (None | Some(1), Write | Append, _) | (None | Some(1), Duplicate, "1" | "2") => {
                    streams.stdout = streams.target(*kind, target, folder)?;
                }
                (Some(2), Write | Append, _) | (Some(2), Duplicate, "1" | "2") => {
                    streams.stderr = streams.target(*kind, target, folder)?;
                }
                (None, Duplicate | WriteBoth, _) => {
                    streams.stdout = streams.target(Write, target, folder)?;
                    streams.stderr = streams.stdout.clone();
                }
                _ => {
                    return Err(
                        "unsupported redirection: only stdin, stdout and stderr can be redirected"
                            .into(),
                    );
                }
            }
        }
        Ok(streams)
    }

    fn target(&self, kind: RedirectKind, name: &Word, folder: &Path) -> Result<Target, String> {
        let append = kind == RedirectKind::Append;
        match (kind, name.text.as_str()) {
            (RedirectKind::Duplicate, "1") | (_, "/dev/stdout" | "/dev/fd/1") => {
                Ok(self.stdout.clone())
            }
            (RedirectKind::Duplicate, _) | (_, "/dev/stderr" | "/dev/fd/2") => {
                Ok(self.stderr.clone())
            }
            (_, "FileCheck" | "filecheck") => {
                Err("`> FileCheck` writes a file and checks nothing; use `| FileCheck`".into())
            }
            _ => {
                let (file, path) = open(
                    name,
                    folder,
                    OpenOptions::new()
                        .create(true)
                        .write(true)
                        .append(append)
                        .truncate(!append),
                )?;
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
        path.is_file()
            .then(|| File::open(path))?
            .ok()?
            .take(1 << 20)
            .read_to_end(&mut bytes)
            .ok()?;
        let mut excerpt = Excerpt::default();
        excerpt.push(&bytes);
        Some(excerpt.into_text())
    }
}

fn open(name: &Word, folder: &Path, options: &OpenOptions) -> Result<(File, PathBuf), String> {
    let [path] = &glob::expand(name, folder)[..] else {
        return Err(format!(
            "cannot redirect to `{}`: it matches several files",
            name.text
        ));
    };
    let path = folder.join(path);
    let file = options
        .open(&path)
        .map_err(|cause| format!("cannot open {}: {cause}", path.display()))?;
    Ok((file, path))
}
