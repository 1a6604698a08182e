//! RUN lines that name FileCheck, but do not run it or ignore its verdict.

use std::path::Path;

use crate::shell::{is_filecheck, unwrap_command};
use crate::syntax::{Command, List, Pipeline, RedirectKind, When};

/// Commands that have a use for the word itself, as in `grep FileCheck %s`.
const FILE_TOOLS: [&str; 8] = ["cmp", "cp", "diff", "grep", "install", "ln", "ls", "mv"];

/// The words of `command` after any `not` and `env`.
pub(super) fn words(command: &Command) -> Vec<&str> {
    let (_, words) = unwrap_command(&command.words, &[]);
    words.iter().map(|word| word.text.as_str()).collect()
}

/// In an external shell, `;` is also the punctuation of `if` and `for`.
pub(super) fn faults(list: &List, is_external: bool) -> impl Iterator<Item = &'static str> {
    let last_unconditional = list
        .pipelines
        .iter()
        .rposition(|pipeline| pipeline.when == When::Always);
    let overruled = last_unconditional.filter(|_| !is_external).unwrap_or(0);
    let pipelines = list.pipelines.iter().enumerate();
    pipelines.filter_map(move |(index, pipeline)| fault(pipeline, index < overruled))
}

fn fault(pipeline: &Pipeline, is_overruled: bool) -> Option<&'static str> {
    let commands = &pipeline.commands;
    let is_unfed = !names_input(&commands[0]);
    if commands
        .iter()
        .any(|command| lacks_pipe(command, is_unfed && commands.len() == 1))
    {
        Some("FileCheck is an argument here, and does not run; put `|` before it")
    } else if pipeline.when == When::AfterFailure && is_unfed && is_check(&commands[0]) {
        Some("FileCheck after `||` reads nothing, and runs only after a failure; did you mean `|`?")
    } else if is_overruled && commands.iter().any(is_check) {
        Some("the `;` after FileCheck discards its verdict; use `&&`, or another RUN line")
    } else {
        None
    }
}

fn is_check(command: &Command) -> bool {
    words(command)
        .first()
        .is_some_and(|name| is_filecheck(name))
}

fn names_input(command: &Command) -> bool {
    command
        .redirects
        .iter()
        .any(|redirect| redirect.kind == RedirectKind::Read)
        || command
            .words
            .iter()
            .any(|word| word.text.contains("-input-file"))
}

/// A wrapper such as `timeout` takes FileCheck as an argument too, but has an input to give it, and
/// no reason to merge its streams first.
fn lacks_pipe(command: &Command, is_unfed: bool) -> bool {
    let words = words(command);
    let has_check_call = words.windows(2).skip(1).any(|pair| {
        is_filecheck(pair[0])
            && !Path::new(pair[0]).is_dir()
            && (pair[1].contains('/') || pair[1].contains("-check-prefix"))
    });
    let merges_first = || {
        let (_, rest) = command.text.split_once("2>&1").unwrap_or_default();
        rest.split_whitespace().next().is_some_and(is_filecheck)
    };
    has_check_call && (is_unfed && !FILE_TOOLS.contains(&words[0]) || merges_first())
}
