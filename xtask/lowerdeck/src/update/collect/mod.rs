//! Runs a test's script with the runner, and collects what its FileCheck commands are given.

pub(crate) mod limits;
pub(crate) mod output;

use std::collections::BTreeSet;
use std::path::Path;

use lowerdeck_filecheck::{Options, command};

use self::output::Feed;
use super::error::Error;
use super::options::Flags;
use super::text::static_regex;
use crate::run::control::Control;
use crate::script::{RunLine, Script};
use crate::shell::{CheckCall, is_filecheck};
use crate::syntax::{Command, Word};

/// The options of each FileCheck command that names the test, without running anything.
pub(crate) fn readers(script: &Script<'_>) -> Vec<Options> {
    let commands = script.lines().iter().flat_map(|line| line.list.commands());
    let invocations = commands.filter_map(|command| command::parse(&check_args(command)?).ok());
    let name = script.test.path().file_name();
    let own = invocations.filter(|it| it.check_file.as_deref().and_then(Path::file_name) == name);
    own.map(|invocation| invocation.options).collect()
}

/// The prefixes that FileCheck would read if every `%if` held, and that it does not read here.
pub(crate) fn dormant_prefixes(script: &mut Script<'_>) -> Vec<String> {
    let prefixes = |script: &Script<'_>| {
        let own = |it: &Options| {
            it.effective_check_prefixes()
                .into_iter()
                .map(String::from)
                .collect::<Vec<_>>()
        };
        readers(script)
            .iter()
            .flat_map(own)
            .collect::<BTreeSet<_>>()
    };
    let Ok(forced) = script.expand(&mut |_| Ok(true)) else {
        return Vec::new();
    };
    let live = std::mem::replace(&mut script.lines, forced);
    let all = prefixes(script);
    script.lines = live;
    all.difference(&prefixes(script)).cloned().collect()
}

fn check_args(command: &Command) -> Option<Vec<&str>> {
    let mut words = command.words.iter().map(|word| word.text.as_str());
    words.any(is_filecheck).then(|| words.collect())
}

/// Whether `program` is `tool`, or a release of it such as `/usr/bin/opt-22`.
fn is_named(program: &str, tool: &str) -> bool {
    let name = program.rsplit('/').next().unwrap_or(program);
    let release = |rest: &str| {
        rest.strip_prefix('-')
            .is_some_and(|it| it.parse::<u32>().is_ok())
    };
    name.strip_prefix(tool)
        .is_some_and(|rest| rest.is_empty() || release(rest))
}

fn is_tool(program: &str, flags: &Flags) -> bool {
    is_named(program, flags.tool()) || (flags.tool() == "opt" && is_named(program, "shader-opt"))
}

fn commands<'s>(script: &'s mut Script<'_>) -> impl Iterator<Item = &'s mut Command> {
    let pipelines = script
        .lines
        .iter_mut()
        .flat_map(|line| &mut line.list.pipelines);
    pipelines.flat_map(|pipeline| &mut pipeline.commands)
}

/// Puts `--tool-binary` wherever the script runs the tool.
pub(crate) fn use_tool_binary(script: &mut Script<'_>, flags: &Flags) -> Result<(), Error> {
    let Some(binary) = &flags.tool_binary else {
        return Ok(());
    };
    // The script does not run in the current folder.
    let absolute = std::path::absolute(binary)
        .ok()
        .filter(|_| binary.components().count() > 1);
    let text = absolute
        .as_ref()
        .unwrap_or(binary)
        .to_string_lossy()
        .into_owned();
    if !is_tool(&text, flags) {
        return Err(Error::WrongBinary {
            binary: text,
            tool: flags.tool().to_owned(),
        });
    }
    for command in commands(script) {
        let program =
            command.words.len() - crate::shell::unwrap_command(&command.words, &[]).1.len();
        if let Some(word) = command
            .words
            .get_mut(program)
            .filter(|it| is_tool(&it.text, flags))
        {
            *word = Word {
                text: text.clone(),
                glob: None,
            };
        }
    }
    Ok(())
}

/// Makes every command but FileCheck read `copy` in place of the test.
pub(crate) fn use_copy(script: &mut Script<'_>, copy: &Path) {
    let test = script.test.path().to_string_lossy();
    for command in commands(script) {
        let words = if check_args(command).is_some() {
            &mut [][..]
        } else {
            &mut command.words
        };
        for word in words
            .iter_mut()
            .chain(command.redirects.iter_mut().map(|it| &mut it.target))
        {
            if let Some(flag) = word.text.strip_suffix(&*test) {
                *word = Word {
                    text: format!("{flag}{}", copy.display()),
                    glob: None,
                };
            }
        }
    }
}

/// Runs the script. FileCheck commands that are negated or read another file are left out.
pub(crate) fn feeds(
    script: &Script<'_>,
    flags: &Flags,
    control: &Control,
) -> Result<Vec<Feed>, Error> {
    let mut feeds = Vec::new();
    script
        .intercept(control, |line, call| {
            feeds.extend(feed(script, line, call, flags).transpose())
        })
        .map_err(|error| Error::Tool(error.to_string()))?;
    feeds.into_iter().collect()
}

fn feed(
    script: &Script<'_>,
    line: usize,
    call: CheckCall<'_>,
    flags: &Flags,
) -> Result<Option<Feed>, Error> {
    let unusable = |reason: String| Error::FileCheck { line, reason };
    let invocation = command::parse(call.args).map_err(|error| unusable(error.to_string()))?;
    let real = |path: &Path| call.folder.join(path).canonicalize().ok();
    if call.negated || invocation.check_file.as_deref().and_then(real) != real(script.test.path()) {
        return Ok(None);
    }

    let input = call.input;
    limits::check(&input).map_err(|excess| unusable(format!("its input {excess}")))?;
    let mut lines = script.lines().iter().filter(|run| run.line == line);
    let from_tool = lines.any(|run| tool_pipes_into(run, call.args, flags));
    let mentions =
        |words: &regex::Regex| script.lines().iter().any(|run| words.is_match(&run.text));
    Ok(Some(Feed {
        line,
        options: invocation.options,
        input,
        from_tool,
        may_be_error: mentions(static_regex!(r"2>|&>|\|\||\bnot "))
            && !mentions(static_regex!(r" (--?help\S*|-h)( |$)")),
    }))
}

fn tool_pipes_into(line: &RunLine, args: &[String], flags: &Flags) -> bool {
    let mut neighbours = line
        .list
        .pipelines
        .iter()
        .flat_map(|it| it.commands.array_windows());
    neighbours.any(|[producer, consumer]| {
        is_tool(&producer.words[0].text, flags) && check_args(consumer).is_some_and(|it| it == args)
    })
}
