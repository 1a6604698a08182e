//! RUN lines that name FileCheck, but do not run it or ignore its verdict.

use std::path::Path;

use crate::shell::{command_words, is_filecheck};
use crate::syntax::{Command, List, Pipeline, RedirectKind, When};

/// Commands for which `FileCheck` is an ordinary argument, as in `grep FileCheck %s`.
const FILE_TOOLS: [&str; 8] = ["cmp", "cp", "diff", "grep", "install", "ln", "ls", "mv"];

/// The mistakes in a line. In an external shell, `;` may belong to `if` or `for`.
pub(super) fn faults(list: &List, is_external: bool) -> impl Iterator<Item = &'static str> {
    let is_unconditional = |pipeline: &Pipeline| pipeline.when == When::Always;
    let last_unconditional = list.pipelines.iter().rposition(is_unconditional);
    let overruled = last_unconditional.filter(|_| !is_external).unwrap_or(0);
    let pipelines = list.pipelines.iter().enumerate();
    pipelines.filter_map(move |(index, pipeline)| fault(pipeline, index < overruled))
}

fn fault(pipeline: &Pipeline, is_overruled: bool) -> Option<&'static str> {
    let commands = &pipeline.commands;
    let starts_without_input = !names_input(&commands[0]);
    let has_no_input = starts_without_input && commands.len() == 1;
    if commands.iter().any(|it| lacks_pipe(it, has_no_input)) {
        Some("FileCheck is an argument here, and does not run; put `|` before it")
    } else if pipeline.when == When::AfterFailure && starts_without_input && is_check(&commands[0])
    {
        Some("FileCheck after `||` reads nothing, and runs only after a failure; did you mean `|`?")
    } else if is_overruled && commands.iter().any(is_check) {
        Some("the `;` after FileCheck discards its verdict; use `&&`, or another RUN line")
    } else {
        None
    }
}

fn is_check(command: &Command) -> bool {
    let words = command_words(command);
    words.first().is_some_and(|name| is_filecheck(name))
}

fn names_input(command: &Command) -> bool {
    let (mut redirects, mut words) = (command.redirects.iter(), command.words.iter());
    redirects.any(|redirect| redirect.kind == RedirectKind::Read)
        || words.any(|word| word.text.contains("-input-file"))
}

/// Whether FileCheck is an argument by mistake, as in `tool 2>&1 FileCheck %s`. It is no mistake in
/// `tool | timeout 5 FileCheck %s`, where the command has an input and no `2>&1` comes first.
fn lacks_pipe(command: &Command, has_no_input: bool) -> bool {
    let words = command_words(command);
    let has_check_call = words.windows(2).skip(1).any(|pair| {
        is_filecheck(pair[0])
            && !Path::new(pair[0]).is_dir()
            && (pair[1].contains('/') || pair[1].contains("-check-prefix"))
    });
    let merges_first = || {
        let (_, rest) = command.text.split_once("2>&1").unwrap_or_default();
        rest.split_whitespace().next().is_some_and(is_filecheck)
    };
    has_check_call && (has_no_input && !FILE_TOOLS.contains(&words[0]) || merges_first())
}
