//! Turns a command's words into what to run: `env` and `not` are peeled off, globs expanded, and
//! the program found.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::builtins::filecheck::is_filecheck;
use super::builtins::{self, Builtin};
use super::glob;
use super::halt::Halt;
use super::record::StageRecord;
use super::redirect::Streams;
use super::state::{Environment, ShellSettings, State, find_program};
use crate::script::substitution::split_readfile;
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
    (
        prefixes,
        last_env.filter(|_| words.is_empty()).unwrap_or(words),
    )
}

#[derive(Debug)]
pub(super) enum Action {
    Program(PathBuf),
    Builtin(Builtin),
}

/// A command that is ready to run.
#[derive(Debug)]
pub(super) struct Stage<'a> {
    pub(super) text: &'a str,
    /// The command's name comes first.
    pub(super) args: Vec<String>,
    pub(super) environment: Environment,
    pub(super) action: Action,
    pub(super) streams: Streams,
    /// Outermost first.
    pub(super) negations: Vec<Negation>,
}

impl<'a> Stage<'a> {
    pub(super) fn prepare(
        command: &'a Command,
        is_alone: bool,
        state: &State,
        settings: &ShellSettings,
    ) -> Result<Self, Halt> {
        let words = command
            .words
            .iter()
            .map(|word| read_files(word, &state.folder));
        let words: Vec<_> = words.collect::<Result<_, _>>()?;
        let (prefixes, words) = unwrap_command(&words, &settings.external);
        let args: Vec<_> = words
            .iter()
            .flat_map(|word| glob::expand(word, &state.folder))
            .collect();
        let no_command = || Halt::Misuse(command.text.clone(), "needs a command".into());
        let name = args.first().ok_or_else(no_command)?;

        let environment = with_prefixes(state.environment.clone(), &prefixes);
        let negations: Vec<_> = prefixes
            .iter()
            .filter_map(|prefix| match prefix {
                Prefix::Negate(negation) => Some(*negation),
                _ => None,
            })
            .collect();

        if let Some(substitution) = command.substitution
            && !(settings.follows_lit
                && negations.is_empty()
                && (substitution.is_quoted || name == "echo"))
        {
            return Err(Halt::CommandSubstitution(substitution.spelling));
        }

        let action = match builtins::named(name).filter(|_| !settings.external.contains(name)) {
            Some(builtin) => {
                if builtins::is_part_of_shell(name, is_alone) {
                    check_shell_builtin(name, is_alone, &prefixes)?;
                }
                Action::Builtin(builtin)
            }
            None => {
                let searched = if environment.contains_key(OsStr::new("PATH")) {
                    &environment
                } else {
                    &state.environment
                };
                Action::Program(
                    find_program(name, searched, &state.folder)
                        .ok_or_else(|| Halt::NotFound(name.clone()))?,
                )
            }
        };
        let streams = Streams::open(&command.redirects, &state.folder)?;
        Ok(Self {
            text: &command.text,
            args,
            environment,
            action,
            streams,
            negations,
        })
    }

    pub(super) fn is_program(&self) -> bool {
        matches!(self.action, Action::Program(_))
    }

    pub(super) fn is_check(&self) -> bool {
        is_filecheck(&self.args[0])
    }

    /// Whether it is a FileCheck program that is meant to pass.
    pub(super) fn is_external_check(&self) -> bool {
        self.is_program() && self.is_check() && !self.is_negated()
    }

    pub(super) fn is_negated(&self) -> bool {
        !succeeds(Status::Exit(0), &self.negations)
    }

    pub(super) fn record(&self, status: Status, stderr: String) -> StageRecord {
        let succeeded = status != Status::Unfinished && succeeds(status, &self.negations);
        let stderr = if succeeded {
            stderr
        } else {
            self.streams.redirected_errors().unwrap_or(stderr)
        };
        StageRecord {
            command: self.text.to_owned(),
            name: self.args[0]
                .rsplit('/')
                .next()
                .unwrap_or_default()
                .to_owned(),
            status,
            succeeded,
            stdout: String::new(),
            stderr,
            piped_nothing: false,
            is_check: self.is_check(),
            mismatch: None,
        }
    }
}

fn with_prefixes(mut environment: Environment, prefixes: &[Prefix<'_>]) -> Environment {
    for prefix in prefixes {
        match *prefix {
            // The crash is expected, so spare LLVM the work of explaining it.
            Prefix::Negate(Negation::NotCrash) => {
                _ = environment.insert("LLVM_DISABLE_SYMBOLIZATION".into(), "1".into())
            }
            Prefix::Negate(_) | Prefix::Env => {}
            Prefix::Clear => environment.clear(),
            Prefix::Unset(name) => _ = environment.remove(OsStr::new(name)),
            Prefix::Set(name, value) => _ = environment.insert(name.into(), value.into()),
        }
    }
    environment
}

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

fn check_shell_builtin(name: &str, is_alone: bool, prefixes: &[Prefix<'_>]) -> Result<(), Halt> {
    let misuse = if prefixes.contains(&Prefix::Env) {
        "cannot be called by 'env'"
    } else if prefixes.contains(&Prefix::Negate(Negation::NotCrash)) {
        "cannot be called by 'not --crash'"
    } else if !is_alone {
        "cannot be part of a pipeline"
    } else {
        return Ok(());
    };
    Err(Halt::Misuse(name.to_owned(), misuse.into()))
}

/// Replaces each `%{readfile:PATH}` by the file's contents, which an earlier command may have written.
fn read_files(word: &Word, folder: &Path) -> Result<Word, Halt> {
    let (mut text, mut rest) = (String::new(), word.text.as_str());
    while let Some((before, path, after)) = split_readfile(rest) {
        let contents = std::fs::read_to_string(folder.join(path));
        text.extend([before, &contents.map_err(Halt::cannot("read", path))?]);
        rest = after;
    }
    let glob = word.glob.clone().filter(|_| rest == word.text);
    text += rest;
    Ok(Word { text, glob })
}
