//! What a tool may print about where the test lies, which differs from one checkout to the next.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::path::Path;

use crate::script::Script;
use crate::update::text::escape;

pub(crate) struct LocalPaths {
    /// Escaped, and longest first so that a folder is found before its parent.
    folders: Vec<String>,
    /// The ways in which a message names the test before a line number.
    names: [String; 2],
}

impl LocalPaths {
    /// The tools read `copy` in place of the test, if there is one.
    pub(super) fn new(script: &Script<'_>, copy: Option<&Path>) -> Self {
        let test = script.test.path();
        let parents = std::iter::chain([test], copy).filter_map(Path::parent);
        let temporary = [script.output_folder(), script.folder()];
        let mut folders: Vec<String> = parents
            .chain(temporary.iter().map(AsRef::as_ref))
            .filter(|folder| folder.parent().is_some())
            .map(|folder| escape(format!("{}/", folder.display()).into()).into())
            .collect();
        folders.sort_by_key(|folder| Reverse(folder.len()));
        let name = test.file_name().unwrap_or_default().to_string_lossy();
        let names = [name, "<stdin>".into()].map(|name| format!("{}:", escape(name)));
        Self { folders, names }
    }

    /// Makes an escaped line match wherever the test lies and however many checks it holds.
    pub(crate) fn hide<'a>(&self, mut line: Cow<'a, str>) -> Cow<'a, str> {
        for folder in &self.folders {
            if line.contains(folder) {
                line = line.replace(folder, "{{.*}}").into();
            }
        }
        for name in &self.names {
            if line.contains(name)
                && let Some((before, after)) = line.split_once(name)
            {
                let rest = after.trim_start_matches(|c: char| c.is_ascii_digit());
                if rest.len() < after.len() {
                    line = [before, name, "{{[0-9]+}}", rest].concat().into();
                }
            }
        }
        line
    }
}
