//! The command that prints what each pass of a failed test has changed.

use std::path::Path;

use super::paths::shorten;
use crate::script::quoting::quote;
use crate::shell::record::Transcript;
use crate::shell::{command_words, find_program};
use crate::suite::Test;
use crate::syntax::{self, Command, RedirectKind};
use crate::text::program_name;

/// For the last `opt`, or program like it, that was started, if it runs several passes.
pub(super) fn command(test: &Test, transcript: &Transcript) -> Option<String> {
    let mut lines = transcript.lines.iter().rev();
    let commands = lines.find_map(|line| {
        let mut pipelines = syntax::parse(&line.text).ok()?.pipelines.into_iter().rev();
        pipelines.find_map(|mut pipeline| {
            let last = pipeline.commands.iter().rposition(is_opt)?;
            pipeline.commands.truncate(last + 1);
            Some(pipeline.commands)
        })
    })?;
    let (opt, before) = commands.split_last()?;
    let words = command_words(opt);
    if !has_several_passes(&words) {
        return None;
    }
    // The user's PATH may not be the test's.
    let program = find_program(words[0], &test.config.shell.environment, Path::new("/"))?;
    let mut parts = Vec::from_iter(before.iter().map(|command| shorten(&command.text) + " |"));
    let program = shorten(&program.to_string_lossy());
    parts.push(quote(&if program.contains('/') {
        program
    } else {
        format!("./{program}")
    }));
    let is_output = |&[previous, word]: &[&str; 2]| {
        previous == "-o"
            || word.starts_with("-o=")
            || ["-o", "-S", "-disable-output"].contains(&word)
    };
    let args = words.array_windows().filter(|pair| !is_output(pair));
    parts.extend(args.map(|[_, word]| quote(&shorten(word))));
    parts.push("-print-changed=diff -disable-output".into());
    let inputs = opt
        .redirects
        .iter()
        .filter(|it| it.kind == RedirectKind::Read);
    parts.extend(inputs.map(|input| format!("< {}", quote(&shorten(&input.target.text)))));
    Some(parts.join(" "))
}

/// Also under a name such as `/usr/bin/opt-22`. A user's own driver is known by its `-passes=`.
fn is_opt(command: &Command) -> bool {
    let words = command_words(command);
    let name = words.first().map_or("", |it| program_name(it));
    match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-') {
        "opt" | "shader-opt" => true,
        "llc" => false,
        _ => words
            .iter()
            .any(|it| it.starts_with("-passes=") || it.starts_with("--passes=")),
    }
}

fn has_several_passes(words: &[&str]) -> bool {
    words.array_windows().any(|[previous, word]| {
        let flag = word.trim_start_matches('-');
        let passes = match flag.split_once('=') {
            Some(("passes" | "p", passes)) => passes,
            _ if matches!(previous.trim_start_matches('-'), "passes" | "p") => word,
            _ => {
                return word.starts_with('-')
                    && matches!(flag, "O1" | "O2" | "O3" | "Os" | "Oz" | "dxil" | "spirv");
            }
        };
        passes.contains(',') || passes.contains("<O") || matches!(passes, "dxil" | "spirv")
    })
}
