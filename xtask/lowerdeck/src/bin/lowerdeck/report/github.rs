//! Annotations for GitHub Actions, which shows them beside the line in a pull request.

use std::env;
use std::path::{Path, PathBuf};

use lowerdeck::Annotation;

pub(crate) fn is_active() -> bool {
    env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// `details`, fenced so that a tool's output in it is not taken for commands, then the annotations.
pub(super) fn annotate(details: &str, annotations: &[Annotation], title: &str) -> String {
    let token = format!("{:016x}", fastrand::u64(..));
    let commands: String = annotations
        .iter()
        .map(|annotation| command(annotation, title) + "\n")
        .collect();
    format!("::stop-commands::{token}\n{details}::{token}::\n{commands}")
}

/// The workflow command that makes `annotation` appear.
pub(crate) fn command(annotation: &Annotation, title: &str) -> String {
    let file = in_repository(&annotation.path);
    let level = if annotation.is_error {
        "error"
    } else {
        "warning"
    };
    let line = annotation
        .line
        .map(|line| format!(",line={line}"))
        .unwrap_or_default();
    format!(
        "::{level} file={}{line},title={}::{}",
        property(&file.to_string_lossy()),
        property(title),
        data(&annotation.message)
    )
}

/// `path` from the top of its repository, which may be checked out below the workspace.
fn in_repository(path: &Path) -> PathBuf {
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let workspace =
        env::var_os("GITHUB_WORKSPACE").and_then(|folder| Path::new(&folder).canonicalize().ok());
    let mut checkouts = real
        .ancestors()
        .filter(|folder| folder.join(".git").exists());
    let top = match workspace
        .as_deref()
        .filter(|folder| real.starts_with(folder))
    {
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
