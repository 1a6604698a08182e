//! Waits for files to change, and tells which tests that touches.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use lowerdeck::Test;
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

/// Editors and linkers write in several steps, so a change counts once it is this old.
const QUIET_TIME: Duration = Duration::from_millis(100);

pub(crate) struct Watch {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    /// Since the last round.
    changes: Changes,
    watched: BTreeMap<PathBuf, RecursiveMode>,
    /// The real paths that each test depended on when it was last seen.
    inputs: HashMap<PathBuf, Vec<PathBuf>>,
}

/// What has changed.
#[derive(Default)]
pub(crate) struct Changes(BTreeSet<PathBuf>);

impl Watch {
    /// Watches `paths`, where new tests may appear.
    pub(crate) fn new(paths: &[&PathBuf]) -> Result<Self> {
        let (sender, events) = mpsc::channel();
        let watcher = notify::recommended_watcher(sender).context("cannot watch files")?;
        let mut watch = Self {
            watcher,
            events,
            changes: Changes::default(),
            watched: BTreeMap::new(),
            inputs: HashMap::new(),
        };
        for path in paths.iter().flat_map(|path| path.canonicalize()) {
            watch.add(&path)?;
        }
        Ok(watch)
    }

    /// A file is watched through its folder, since saving or linking it makes a new file.
    fn add(&mut self, path: &Path) -> Result<()> {
        let (folder, mode) = match path.parent() {
            Some(parent) if !path.is_dir() => (parent, RecursiveMode::NonRecursive),
            _ => (path, RecursiveMode::Recursive),
        };
        let is_covered = folder
            .ancestors()
            .any(|outer| self.watched.get(outer) == Some(&RecursiveMode::Recursive));
        if !is_covered && self.watched.insert(folder.to_owned(), mode) != Some(mode) {
            self.watcher
                .watch(folder, mode)
                .with_context(|| format!("cannot watch {}", folder.display()))?;
        }
        Ok(())
    }

    /// Keeps the `tests` that are new or that `changes` touch, and watches what they depend on.
    pub(crate) fn touched(&mut self, tests: &[Test], changes: &Changes) -> Result<Vec<Test>> {
        let mut touched = Vec::new();
        for test in tests {
            let inputs = Vec::from_iter(test.inputs().iter().flat_map(|it| it.canonicalize()));
            inputs.iter().try_for_each(|path| self.add(path))?;
            let has_changed = inputs
                .iter()
                .any(|input| changes.0.iter().any(|changed| changed.starts_with(input)));
            if self.inputs.get(test.path()) != Some(&inputs) || has_changed {
                self.inputs.insert(test.path().to_owned(), inputs);
                touched.push(test.clone());
            }
        }
        Ok(touched)
    }

    /// Waits a moment, and returns the changes if there are any and no more have come.
    pub(crate) fn poll(&mut self) -> Option<Changes> {
        let is_quiet = !self.receive();
        (is_quiet && !self.changes.0.is_empty()).then(|| std::mem::take(&mut self.changes))
    }

    /// For tests that we have just written ourselves.
    pub(crate) fn ignore_changes_to(&mut self, tests: &[Test]) {
        while self.receive() {}
        for path in tests.iter().flat_map(|test| test.path().canonicalize()) {
            self.changes.0.remove(&path);
        }
    }

    /// Notes the next change, and says whether one came within the quiet time.
    fn receive(&mut self) -> bool {
        let deadline = Instant::now() + QUIET_TIME;
        let time_left = || deadline.duration_since(Instant::now());
        while let Ok(event) = self.events.recv_timeout(time_left()) {
            let change = event.into_iter().filter(|event| !event.kind.is_access());
            let paths = change.flat_map(|event| event.paths);
            let paths = Vec::from_iter(paths.filter(|path| !self.is_written_by_tests(path)));
            if !paths.is_empty() {
                self.changes.0.extend(paths);
                return true;
            }
        }
        false
    }

    fn is_written_by_tests(&self, path: &Path) -> bool {
        let mut below_watched = path
            .ancestors()
            .take_while(|path| !self.watched.contains_key(*path));
        below_watched.any(|path| path.ends_with("Output") || path.ends_with("__pycache__"))
    }
}
