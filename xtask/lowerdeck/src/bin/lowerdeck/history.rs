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

/// Times are kept in steps of this much, since starting a quicker test early gains nothing.
const SLOW_MILLISECONDS: u128 = 100;

/// Greater ones start first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) failed: bool,
    /// In units of [`SLOW_MILLISECONDS`].
    slowness: u128,
}

/// By the test's file name.
type Entries = BTreeMap<String, Entry>;

/// Each table is by folder.
#[derive(Default)]
pub(crate) struct History {
    loaded: HashMap<PathBuf, Entries>,
    changes: HashMap<PathBuf, Entries>,
}

fn place(test: &Test) -> (PathBuf, String) {
    let folder = test.path().parent().unwrap_or(test.path());
    let name = test.path().file_name().unwrap_or_default();
    (folder.to_owned(), name.display().to_string())
}

fn file_for(folder: &Path) -> Option<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .filter(|cache| cache.is_absolute());
    let cache = chosen.or_else(|| Some(env::home_dir()?.join(".cache")))?;
    let hash = rustc_hash::FxBuildHasher.hash_one(folder);
    Some(cache.join(format!("lowerdeck/{hash:016x}.json")))
}

fn load(folder: &Path) -> Entries {
    let read = || serde_json::from_slice(&fs::read(file_for(folder)?).ok()?).ok();
    read().unwrap_or_default()
}

impl History {
    pub(crate) fn get(&mut self, test: &Test) -> Entry {
        let (folder, name) = place(test);
        let entries = self.loaded.entry(folder).or_insert_with_key(|it| load(it));
        entries.get(&name).copied().unwrap_or_default()
    }

    pub(crate) fn record(&mut self, test: &Test, outcome: &Outcome) {
        let entry = Entry {
            failed: outcome.verdict.is_failure(),
            slowness: outcome.elapsed.as_millis() / SLOW_MILLISECONDS,
        };
        if outcome.verdict != Verdict::Skipped && entry != self.get(test) {
            let (folder, name) = place(test);
            self.changes.entry(folder).or_default().insert(name, entry);
        }
    }

    /// Reads each file afresh, to keep what another run has written meanwhile.
    pub(crate) fn save(&mut self) {
        self.loaded.clear();
        for (path, changes) in self.changes.drain() {
            let Some(file) = file_for(&path) else { return };
            let mut entries = load(&path);
            entries.extend(changes);
            entries.retain(|_, entry| *entry != Entry::default());
            if entries.is_empty() {
                _ = fs::remove_file(file);
            } else if let Ok(text) = serde_json::to_vec(&entries) {
                _ = lowerdeck::replace_file(&file, &text);
            }
        }
    }
}
