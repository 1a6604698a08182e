//! Why a script did not reach its end.

use std::fmt::Display;
use std::io;
use std::sync::Arc;

use crate::run::control::Stop;
use crate::unix::child::Status;

/// Why the last line that was started has ended the script. Only `Failed` comes from an exit
/// status; `not` and `||` have no effect on the others.
#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum Halt {
    #[error("a command failed")]
    Failed,
    #[error("the test was stopped")]
    Stopped(Stop),
    #[error("'{0}': command not found{hint}", hint = hint_for_missing(.0))]
    NotFound(String),
    /// A built-in command, and what is wrong with its use.
    #[error("'{0}': {1}")]
    Misuse(String, String),
    #[error("'{0}': {1}; `not` does not excuse that")]
    NegatedMisuse(String, String),
    #[error("'{0}' cannot run in the background; did you mean `&&`?")]
    BuiltinInBackground(String),
    #[error("`{0}` failed in the background with {1}; did you mean `&&`?")]
    FailedInBackground(String, Status),
    #[error(
        "RUN lines have no command substitution, so {0} would stay text; use `%{{readfile:PATH}}` or `sh -c '...'`, or single quotes if text is meant"
    )]
    CommandSubstitution(&'static str),
    #[error(
        "FileCheck is given bitcode; pass the tool `-S` for text, or `-disable-output` to check only its messages"
    )]
    Bitcode,
    #[error("unsupported redirection: only stdin, stdout and stderr can be redirected")]
    UnsupportedRedirect,
    #[error("cannot redirect to `{0}`: it matches several files")]
    AmbiguousRedirect(String),
    #[error("`> FileCheck` writes a file and checks nothing; use `| FileCheck`")]
    RedirectToFileCheck,
    #[error("only the suite's external shell understands this line")]
    NeedsBash,
    #[error("cannot {0}: {1}")]
    Io(String, Arc<io::Error>),
}

impl Halt {
    /// For `map_err`: the system has refused to do `action`, such as "open", to `object`.
    pub(crate) fn cannot(action: &str, object: impl Display) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io(format!("{action} {object}"), cause.into())
    }

    /// Whether lit takes it for a failure like any other, which `XFAIL` expects.
    pub(crate) fn is_failure_in_lit(&self) -> bool {
        matches!(self, Self::NotFound(_) | Self::Misuse(..))
    }
}

impl From<io::Error> for Halt {
    fn from(cause: io::Error) -> Self {
        Self::cannot("run", "the pipeline")(cause)
    }
}

fn hint_for_missing(name: &str) -> &'static str {
    match name.split_once('=') {
        _ if name.starts_with('%') => "; no substitution has this name",
        _ if name.starts_with(['(', '{', '$']) => "; RUN lines have no subshells or variables",
        Some((variable, _)) if !variable.contains('/') => {
            "; to set a variable, put `env` before it"
        }
        _ => "",
    }
}
