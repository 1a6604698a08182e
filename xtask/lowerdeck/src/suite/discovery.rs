//! From paths to tests: finds each path's suite, and walks its folders.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use crate::suite::Test;
use crate::suite::config::{Config, Error, Options, check_external, lit, native};

/// Without a list of suffixes, these files are tests.
const TEST_SUFFIXES: [&str; 4] = [".ll", ".mir", ".mlir", ".test"];
/// Without a list of suffixes, these files are tests if they have a RUN line.
const SOURCE_SUFFIXES: [&str; 20] = [
    ".c", ".cc", ".cpp", ".cl", ".cu", ".hip", ".m", ".f90", ".hlsl", ".glsl", ".wgsl", ".spvasm",
    ".s", ".S", ".td", ".txt", ".yaml", ".rs", ".py", ".sh",
];

/// What [`discover`] found.
#[derive(Debug, Default)]
pub struct Discovered {
    /// Each test once, sorted by suite and path.
    pub tests: Vec<Test>,
    /// The given paths that hold no test.
    pub empty_paths: Vec<PathBuf>,
}

/// Lists the tests at and below `paths`.
///
/// # Errors
///
/// A path cannot be read, or a configuration is wrong.
pub fn discover(paths: &[impl AsRef<Path>], options: &Options) -> Result<Discovered, Error> {
    check_external(&options.external)?;
    let mut walker = Walker {
        options,
        lit_files: options.lit.suite_files(),
        lit: lit::Loader::default(),
        suites: HashMap::new(),
        folders: HashMap::new(),
        tests: Vec::new(),
    };
    let mut empty_paths = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        let before = walker.tests.len();
        walker.add_path(path)?;
        if walker.tests.len() == before {
            empty_paths.push(path.to_owned());
        }
    }
    let mut tests = walker.tests;
    tests.sort_by(|a, b| identity(a).cmp(&identity(b)));
    tests.dedup_by(|a, b| identity(a) == identity(b));
    tests.sort_by(|a, b| a.suite_name().cmp(b.suite_name()));
    Ok(Discovered { tests, empty_paths })
}

/// One file may be a test in several build folders.
fn identity(test: &Test) -> (Option<&OsStr>, &OsStr) {
    let built = test.config.lit.as_ref().map(|it| it.exec_root.as_os_str());
    (built, test.path.as_os_str())
}

struct Walker<'a> {
    options: &'a Options,
    /// The names of the files that start a lit suite.
    lit_files: Vec<String>,
    lit: lit::Loader,
    /// By the folder that holds the suite's configuration.
    suites: HashMap<PathBuf, Arc<Config>>,
    /// By the configuration files that apply.
    folders: HashMap<Vec<PathBuf>, Arc<Config>>,
    tests: Vec<Test>,
}

fn first_file(folder: &Path, names: &[String]) -> Option<PathBuf> {
    let mut files = names.iter().map(|name| folder.join(name));
    files.find(|file| file.exists())
}

fn has_toml(folder: &Path) -> bool {
    folder.join(native::FILE_NAME).exists()
}

/// The folder whose configuration starts the suite that `folder` is in.
fn suite_root<'a>(folder: &'a Path, lit_files: &[String]) -> Result<Option<&'a Path>, Error> {
    let mut root = None;
    for ancestor in folder.ancestors() {
        if has_toml(ancestor) {
            root = Some(ancestor);
            if native::File::read(ancestor)?.root {
                break;
            }
        } else if first_file(ancestor, lit_files).is_some() {
            return Ok(root.or(Some(ancestor)));
        }
    }
    Ok(root)
}

/// Makes `path` absolute and free of `..`, but keeps its symbolic links: a linked test belongs to
/// the suite that holds the link.
fn normalize(path: &Path) -> std::io::Result<PathBuf> {
    let mut normal = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        match component {
            std::path::Component::ParentDir => _ = normal.pop(),
            component => normal.push(component),
        }
    }
    Ok(normal)
}

impl Walker<'_> {
    fn add_path(&mut self, given: &Path) -> Result<(), Error> {
        let path = normalize(given).map_err(Error::reading(given))?;
        let folder = path.ancestors().find(|it| it.is_dir()).unwrap_or(&path);
        let root = suite_root(folder, &self.lit_files)?.unwrap_or(folder);
        let mut config = self.suite(root)?;

        // A site configuration in a build folder stands for tests in a source folder.
        let within = path.strip_prefix(root).expect("the root is an ancestor");
        let source = config.source_root.join(within);
        let is_folder = source.is_dir();
        let mut folder = config.source_root.clone();
        for name in within.parent().filter(|_| !is_folder).unwrap_or(within) {
            folder.push(name);
            config = self.local(config, &folder)?;
        }
        if is_folder {
            return self.walk(&folder, &config);
        }
        let before = self.tests.len();
        let is_listed = self.ask_format(&source, &config)?;
        if self.tests.len() == before {
            fs::metadata(&source).map_err(Error::reading(given))?;
        }
        // A file that the user names is a test whatever its suffix, unless a configuration says.
        let takes_any = config.files.is_empty() || config.extras.standalone;
        if takes_any || !is_listed && is_test(&source, &config) {
            self.add_test(source, &config);
        }
        Ok(())
    }

    fn add_test(&mut self, path: PathBuf, config: &Arc<Config>) {
        let config = config.clone();
        self.tests.push(Test { path, config });
    }

    /// The settings at the top of the suite whose configuration, if any, is in `folder`.
    fn suite(&mut self, folder: &Path) -> Result<Arc<Config>, Error> {
        if let Some(config) = self.suites.get(folder) {
            return Ok(config.clone());
        }
        let mut config = match first_file(folder, &self.lit_files).filter(|_| !has_toml(folder)) {
            Some(file) => self.lit.load(&file, None, self.options)?,
            None if self.options.lit.need_lit() => return Err(Error::NeedsLit(folder.to_owned())),
            None => native::defaults(folder, self.options),
        };
        config.options = self.options.clone().into();
        let source_root = config.source_root.clone();
        let config = self.local(Arc::new(config), &source_root)?;
        self.suites.insert(folder.to_owned(), config.clone());
        Ok(config)
    }

    /// The settings of `folder`, given those of its parent.
    fn local(&mut self, parent: Arc<Config>, folder: &Path) -> Result<Arc<Config>, Error> {
        let names = if parent.lit.is_some() {
            self.options.lit.local_files()
        } else {
            vec![native::FILE_NAME.to_owned()]
        };
        let Some(file) = first_file(folder, &names) else {
            return Ok(parent);
        };
        let key = [&parent.files[..], std::slice::from_ref(&file)].concat();
        if let Some(config) = self.folders.get(&key) {
            return Ok(config.clone());
        }
        let config = Arc::new(if parent.lit.is_some() {
            self.lit.load(&file, Some(&parent), self.options)?
        } else {
            let mut config = Config::clone(&parent);
            native::File::read(folder)?.apply(&mut config, self.options)?;
            config
        });
        self.folders.insert(key, config.clone());
        Ok(config)
    }

    /// Adds the tests that a custom format finds for `path`, and says whether there is such a format.
    fn ask_format(&mut self, path: &Path, config: &Arc<Config>) -> Result<bool, Error> {
        let lit = config.lit.as_ref();
        let Some(lit) = lit.filter(|lit| lit.format != lit::Format::ShTest) else {
            return Ok(false);
        };
        let within = path.strip_prefix(&config.source_root).unwrap_or(path);
        for found in lit.find(within).map_err(Error::in_config(path))? {
            self.add_test(config.source_root.join(found), config);
        }
        Ok(true)
    }

    fn walk(&mut self, top: &Path, config: &Arc<Config>) -> Result<(), Error> {
        // For each folder from `top` down: its settings, and whether its format has listed it.
        let mut open: Vec<(Arc<Config>, bool)> = Vec::new();
        let mut entries = WalkDir::new(top).follow_links(true).into_iter();
        while let Some(entry) = entries.next() {
            let (depth, is_folder, path) = match entry {
                Ok(entry) => (entry.depth(), entry.file_type().is_dir(), entry.into_path()),
                Err(error) if error.loop_ancestor().is_some() => continue,
                Err(error) => match error.path().unwrap_or(top).to_owned() {
                    // A dangling link is a test that cannot be read.
                    path if path.is_symlink() && !path.is_dir() => (error.depth(), false, path),
                    path => return Err(Error::reading(path)(error.into())),
                },
            };
            open.truncate(depth);
            let inner = match open.last() {
                None => Some(config.clone()),
                Some((parent, _)) if is_folder => self.enter(&path, parent)?,
                Some((parent, is_listed)) => {
                    if !is_listed && is_test(&path, parent) {
                        self.add_test(path, parent);
                    }
                    continue;
                }
            };
            match inner.filter(|config| !config.extras.standalone) {
                Some(config) => open.push((config.clone(), self.ask_format(&path, &config)?)),
                None => entries.skip_current_dir(),
            }
        }
        Ok(())
    }

    /// The settings of a folder, unless it is left out or is a suite that gets a walk of its own.
    fn enter(&mut self, folder: &Path, parent: &Arc<Config>) -> Result<Option<Arc<Config>>, Error> {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let is_hidden = match parent.lit {
            Some(_) => name == ".git" || name == ".svn",
            None => name.starts_with('.'),
        };
        if is_hidden || name == "Output" || is_excluded(folder, parent) || links_upwards(folder) {
            return Ok(None);
        }
        let within = folder.strip_prefix(&parent.source_root).unwrap_or(folder);
        let built = parent.lit.as_ref().map(|lit| lit.exec_root.join(within));
        let is_lit_suite = |folder: &Path| first_file(folder, &self.lit_files).is_some();
        let root = match built.as_deref().filter(|built| is_lit_suite(built)) {
            Some(built) => built,
            None if (has_toml(folder) || is_lit_suite(folder))
                && suite_root(folder, &self.lit_files)? == Some(folder) =>
            {
                folder
            }
            None => return self.local(parent.clone(), folder).map(Some),
        };
        let config = self.suite(root)?;
        // The configuration of a build folder within the sources would walk them again, for ever.
        if config.source_root == folder || !folder.starts_with(&config.source_root) {
            self.walk(&config.source_root, &config)?;
        }
        Ok(None)
    }
}

/// Whether `folder` is a symbolic link to a folder that holds it.
fn links_upwards(folder: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().unwrap_or_default();
    let is_inside = |parent: &Path| real(parent).starts_with(real(folder));
    folder.is_symlink() && folder.parent().is_some_and(is_inside)
}

fn is_excluded(path: &Path, config: &Config) -> bool {
    let mut excludes = config.excludes.iter();
    excludes.any(|excluded| !excluded.is_empty() && path.ends_with(excluded))
}

fn is_test(file: &Path, config: &Config) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    if name.starts_with('.') || is_excluded(file, config) {
        return false;
    }
    let has_suffix = |suffix: &str| name.ends_with(suffix);
    match &config.suffixes {
        Some(suffixes) => suffixes.iter().any(|suffix| has_suffix(suffix)),
        None => {
            let has_run_line =
                || fs::read(file).is_ok_and(|text| memchr::memmem::find(&text, b"RUN:").is_some());
            TEST_SUFFIXES.into_iter().any(has_suffix)
                || SOURCE_SUFFIXES.into_iter().any(has_suffix) && file.is_file() && has_run_line()
        }
    }
}
