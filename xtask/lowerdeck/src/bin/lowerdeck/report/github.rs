//! Annotations for GitHub Actions, which shows them beside the line in a pull request.

use std::env;
use std::path::Path;

use lowerdeck::{Annotation, short_path};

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
    let checkout = env::var_os("GITHUB_WORKSPACE");
    let in_checkout =
        checkout.and_then(|checkout| annotation.path.strip_prefix(Path::new(&checkout)).ok());
    let file = in_checkout
        .unwrap_or_else(|| short_path(&annotation.path))
        .to_string_lossy();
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
        property(&file),
        property(title),
        data(&annotation.message)
    )
}

fn data(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
