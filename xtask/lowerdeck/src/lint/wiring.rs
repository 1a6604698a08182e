//! RUN lines that name FileCheck, but do not run it or ignore its verdict.

use crate::shell::{is_filecheck, unwrap_command};
use crate::syntax::{Command, List, Pipeline, RedirectKind, When};

/// The words of `command` after any `not` and `env`.
pub(super) fn words(command: &Command) -> Vec<&str> {
    let (_, words) = unwrap_command(&command.words, &[]);
    words.iter().map(|word| word.text.as_str()).collect()
}

/// In an external shell, `;` is also the punctuation of `if` and `for`.
pub(super) fn faults(list: &List, is_external: bool) -> impl Iterator<Item = &'static str> {
    list.pipelines.iter().enumerate().filter_map(move |(index, pipeline)| {
        let later = &list.pipelines[index + 1..];
        let is_overruled = !is_external && later.iter().any(|later| later.when == When::Always);
        let first = &pipeline.commands[0];
        if lacks_pipe(pipeline) {
            Some("FileCheck is an argument here, and does not run; put `|` before it")
        } else if pipeline.when == When::AfterFailure && is_check(first) && !names_input(first) {
            Some("FileCheck after `||` reads nothing, and runs only after a failure; did you mean `|`?")
        } else if is_overruled && pipeline.commands.iter().any(is_check) {
            Some("the `;` after FileCheck discards its verdict; use `&&`, or another RUN line")
        } else {
            None
        }
    })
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
fn lacks_pipe(pipeline: &Pipeline) -> bool {
    pipeline
        .commands
        .iter()
        .enumerate()
        .any(|(index, command)| {
            let has_check_call = words(command).windows(2).skip(1).any(|pair| {
                is_filecheck(pair[0])
                    && (pair[1].contains('/') || pair[1].contains("-check-prefix"))
            });
            let merges_first = command
                .text
                .split_once("2>&1")
                .and_then(|(_, rest)| rest.split_whitespace().next())
                .is_some_and(is_filecheck);
            let is_last = index + 1 == pipeline.commands.len();
            let is_unfed = index == 0 && !names_input(command);
            // `cp FileCheck %t` has the same form.
            let is_about_the_file = ["cp", "ln", "mv", "cmp", "diff", "install", "grep"]
                .iter()
                .any(|name| words(command).first() == Some(name));
            has_check_call && (merges_first || is_last && is_unfed && !is_about_the_file)
        })
}
