//! `not`, `!` and `env` before a command.

use crate::syntax::{Command, Word};
use crate::unix::child::Status;

/// `not`, `not --crash` or `!`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Negation {
    Not,
    NotCrash,
    Bang,
}

/// A word before a command that changes how it runs, or what its status means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Prefix<'a> {
    Negate(Negation),
    Env,
    Clear,
    Unset(&'a str),
    Set(&'a str, &'a str),
}

/// Splits `words` into prefixes and the command proper. An `env` with no command is the command.
pub(crate) fn unwrap_command<'a>(
    mut words: &'a [Word],
    external: &[String],
) -> (Vec<Prefix<'a>>, &'a [Word]) {
    let mut prefixes = Vec::new();
    let mut last_env = None;
    while let [word, rest @ ..] = words {
        let next = rest.first().map(|word| word.text.as_str());
        let (prefix, length) = match (word.text.as_str(), next) {
            (name, _) if external.iter().any(|external| external == name) => break,
            ("not", Some("--crash")) => (Prefix::Negate(Negation::NotCrash), 2),
            ("not", _) => (Prefix::Negate(Negation::Not), 1),
            ("!", _) => (Prefix::Negate(Negation::Bang), 1),
            ("env", _) => (Prefix::Env, 1),
            _ if last_env.is_none() => break,
            ("-i", _) => (Prefix::Clear, 1),
            ("-u", Some(name)) => (Prefix::Unset(name), 2),
            (text, _) => match text.split_once('=') {
                Some((name, value)) => (Prefix::Set(name, value), 1),
                None => break,
            },
        };
        match prefix {
            Prefix::Env => last_env = Some(&words[..1]),
            Prefix::Negate(_) => last_env = None,
            _ => {}
        }
        prefixes.push(prefix);
        words = &words[length..];
    }
    let bare_env = last_env.filter(|_| words.is_empty());
    (prefixes, bare_env.unwrap_or(words))
}

/// The words of `command` after any `not` and `env`.
pub(crate) fn command_words(command: &Command) -> Vec<&str> {
    let (_, words) = unwrap_command(&command.words, &[]);
    words.iter().map(|word| word.text.as_str()).collect()
}

/// Whether a command that ended with `status` succeeds under `negations`, the outermost first.
pub(super) fn succeeds(status: Status, negations: &[Negation]) -> bool {
    let mut crashed = matches!(status, Status::Signal(_));
    let mut success = status == Status::Exit(0);
    // As in lit, a crash counts as an ordinary failure for `!`, and for `not` repeated.
    let crash_is_special = negations == [Negation::Not] || negations.contains(&Negation::NotCrash);
    for negation in negations.iter().rev() {
        success = match negation {
            Negation::NotCrash => crashed,
            _ => !(success || crashed && crash_is_special),
        };
        crashed = false;
    }
    success
}
