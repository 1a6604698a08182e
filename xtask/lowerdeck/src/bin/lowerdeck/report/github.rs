//! Annotations for GitHub Actions, which shows them beside the line in a pull request.

use std::path::{Path, PathBuf};
use std::{env, fs};

use lowerdeck::Annotation;

pub(crate) fn is_active() -> bool {
    env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// `details`, fenced so that a tool's output in it is not taken for commands, then the annotations.
pub(super) fn annotate(details: &str, annotations: &[Annotation], title: &str) -> String {
    let token = format!("{:016x}", fastrand::u64(..));
    let commands = String::from_iter(annotations.iter().map(|it| command(it, title) + "\n"));
    format!("::stop-commands::{token}\n{details}::{token}::\n{commands}")
}

/// The workflow command that makes `annotation` appear.
pub(crate) fn command(annotation: &Annotation, title: &str) -> String {
    let file = property(&in_repository(&annotation.path).to_string_lossy());
    let level = if annotation.is_error {
        "error"
    } else {
        "warning"
    };
    let line = annotation.line.map(|line| format!(",line={line}"));
    let (line, title) = (line.unwrap_or_default(), property(title));
    let message = data(&annotation.message);
    format!("::{level} file={file}{line},title={title}::{message}")
}

/// `path` from the top of its repository, which may be checked out below the workspace.
fn in_repository(path: &Path) -> PathBuf {
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let workspace = env::var_os("GITHUB_WORKSPACE").and_then(|it| fs::canonicalize(it).ok());
    let mut checkouts = real.ancestors().filter(|it| it.join(".git").exists());
    let top = match workspace.as_deref().filter(|it| real.starts_with(it)) {
        // The inner ones are submodules.
        Some(workspace) => checkouts
            .take_while(|folder| folder.starts_with(workspace))
            .last()
            .or(Some(workspace)),
        None => checkouts.next(),
    };
    let top = top.map(Path::to_owned).or_else(|| env::current_dir().ok());
    let within = top.and_then(|top| real.strip_prefix(top).ok());
    within.unwrap_or(path).to_owned()
}

fn data(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
