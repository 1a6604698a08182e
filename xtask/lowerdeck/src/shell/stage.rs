//! Prepares a command to run: applies `env` and `not`, expands globs, and finds the program.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::builtins::filecheck::is_filecheck;
use super::builtins::{self, Builtin};
use super::glob;
use super::halt::Halt;
use super::prefix::{Negation, Prefix, succeeds, unwrap_command};
use super::record::StageRecord;
use super::redirect::Streams;
use super::state::{Environment, ShellSettings, State, find_program};
use crate::script::substitution::split_readfile;
use crate::syntax::{Command, Word};
use crate::text::program_name;
use crate::unix::child::Status;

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
        let folder = &state.folder;
        let words = command.words.iter().map(|word| read_files(word, folder));
        let words: Vec<_> = words.collect::<Result<_, _>>()?;
        let (prefixes, words) = unwrap_command(&words, &settings.external);
        let args = Vec::from_iter(words.iter().flat_map(|word| glob::expand(word, folder)));
        let no_command = || Halt::Misuse(command.text.clone(), "needs a command".into());
        let name = args.first().ok_or_else(no_command)?;

        let (mut environment, mut negations) = (state.environment.clone(), Vec::new());
        for prefix in &prefixes {
            match *prefix {
                Prefix::Env => {}
                Prefix::Clear => environment.clear(),
                Prefix::Unset(name) => _ = environment.remove(OsStr::new(name)),
                Prefix::Set(name, value) => _ = environment.insert(name.into(), value.into()),
                Prefix::Negate(negation) => negations.push(negation),
            }
            // The crash is expected, so LLVM need not spend time on a stack trace.
            if *prefix == Prefix::Negate(Negation::NotCrash) {
                environment.insert("LLVM_DISABLE_SYMBOLIZATION".into(), "1".into());
            }
        }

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
                let program = find_program(name, searched, folder);
                Action::Program(program.ok_or_else(|| Halt::NotFound(name.clone()))?)
            }
        };
        let streams = Streams::open(&command.redirects, folder)?;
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
            name: program_name(&self.args[0]).to_owned(),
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
