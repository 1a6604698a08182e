//! Remembers which tests failed or were slow, in the user's cache folder.
//!
//! Each folder of tests has a file there, unless all its tests pass quickly. It is only a hint, so
//! failing to read or write it is no error.

use std::collections::{BTreeMap, HashMap};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::{env, fs};

use lowerdeck::{Outcome, Test, Verdict};
use serde::{Deserialize, Serialize};

/// Starting a test that takes less than this any earlier would gain nothing.
const SLOW_MILLISECONDS: u128 = 100;

/// Greater ones start first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) failed: bool,
    /// In units of [`SLOW_MILLISECONDS`].
    slowness: u128,
}

type Entries = BTreeMap<String, Entry>;

#[derive(Default)]
struct Folder {
    loaded: Entries,
    changes: Entries,
}

#[derive(Default)]
pub(crate) struct History {
    folders: HashMap<PathBuf, Folder>,
}

fn file_for(folder: &Path) -> Option<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .filter(|cache| cache.is_absolute());
    let cache = chosen.or_else(|| Some(env::home_dir()?.join(".cache")))?;
    Some(cache.join(format!(
        "lowerdeck/{:016x}.json",
        rustc_hash::FxBuildHasher.hash_one(folder)
    )))
}

fn load(folder: &Path) -> Entries {
    let read = || serde_json::from_slice(&fs::read(file_for(folder)?).ok()?).ok();
    read().unwrap_or_default()
}

impl History {
    fn locate(&mut self, test: &Test) -> (&mut Folder, String) {
        let path = test.path().parent().unwrap_or(test.path());
        let folder = self
            .folders
            .entry(path.to_owned())
            .or_insert_with(|| Folder {
                loaded: load(path),
                changes: Entries::new(),
            });
        (
            folder,
            test.path()
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
        )
    }

    pub(crate) fn get(&mut self, test: &Test) -> Entry {
        let (folder, name) = self.locate(test);
        folder.loaded.get(&name).copied().unwrap_or_default()
    }

    pub(crate) fn record(&mut self, test: &Test, outcome: &Outcome) {
        let entry = Entry {
            failed: outcome.verdict.is_failure(),
            slowness: outcome.elapsed.as_millis() / SLOW_MILLISECONDS,
        };
        if outcome.verdict != Verdict::Skipped && entry != self.get(test) {
            let (folder, name) = self.locate(test);
            folder.changes.insert(name, entry);
        }
    }

    /// Reads each file afresh, to keep what another run has written meanwhile.
    pub(crate) fn save(&mut self) {
        for (path, folder) in self
            .folders
            .drain()
            .filter(|(_, folder)| !folder.changes.is_empty())
        {
            let Some(file) = file_for(&path) else { return };
            let mut entries = load(&path);
            entries.extend(folder.changes);
            entries.retain(|_, entry| *entry != Entry::default());
            if entries.is_empty() {
                _ = fs::remove_file(file);
            } else if let Ok(text) = serde_json::to_vec(&entries) {
                _ = lowerdeck::replace_file(&file, &text);
            }
        }
    }
}
