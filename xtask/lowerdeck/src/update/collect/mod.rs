//! Runs a test's RUN lines with the runner, and collects what its FileCheck commands are given.

pub(crate) mod limits;
mod output;
mod paths;

use std::path::Path;

pub(crate) use self::output::Output;
use self::paths::LocalPaths;
use super::error::{Cause, Result};
use super::options::Flags;
use crate::lint::Readers;
use crate::script::Script;
use crate::syntax::{Command, Word};
use crate::{Control, shell};

/// All that the checks of a test depend on, apart from its text and the flags.
pub(crate) struct Collected {
    pub outputs: Vec<Output>,
    /// The prefixes that an `%if` switches off here. Other machines need their checks as they are.
    pub dormant: Vec<String>,
    pub paths: LocalPaths,
    pub expects_failure: bool,
}

/// Runs `script`. Its tools read `copy` in place of the test, if there is one.
pub(crate) fn run(
    mut script: Script<'_>,
    copy: Option<&Path>,
    flags: &Flags,
    control: &Control,
) -> Result<Collected> {
    let here = Readers::here(&script).own.checks;
    let anywhere = Readers::anywhere(&script).unwrap_or_default().own.checks;
    if let Some(binary) = &flags.tool_binary {
        use_tool_binary(&mut script, binary, flags)?;
    }
    if let Some(copy) = copy {
        use_copy(&mut script, copy);
    }
    let mut outputs = Vec::new();
    script
        .intercept(control, |line, call| {
            outputs.extend(Output::of(call, line, &script).transpose())
        })
        .map_err(Cause::Tool)?;
    Ok(Collected {
        outputs: outputs.into_iter().collect::<Result<_>>()?,
        dormant: anywhere.difference(&here).cloned().collect(),
        paths: LocalPaths::new(&script, copy),
        expects_failure: script.expects_failure(),
    })
}

/// Whether `program` is `tool`, or a release of it such as `/usr/bin/opt-22`.
pub(crate) fn is_named(program: &str, tool: &str) -> bool {
    let name = program.rsplit('/').next().unwrap_or(program);
    let release = name
        .rsplit_once('-')
        .filter(|(_, it)| it.parse::<u32>().is_ok());
    let names = [name, release.map_or(name, |(name, _)| name)];
    names.contains(&tool) || (tool == "opt" && names.contains(&"shader-opt"))
}

fn commands<'s>(script: &'s mut Script<'_>) -> impl Iterator<Item = &'s mut Command> {
    let lists = script.lines.iter_mut().map(|line| &mut line.list);
    lists
        .flat_map(|list| &mut list.pipelines)
        .flat_map(|pipeline| &mut pipeline.commands)
}

fn word(text: String) -> Word {
    Word { text, glob: None }
}

/// Puts `binary` wherever the script runs the tool.
fn use_tool_binary(script: &mut Script<'_>, binary: &Path, flags: &Flags) -> Result<()> {
    // The script does not run in the current folder.
    let absolute = std::path::absolute(binary).ok();
    let absolute = absolute.filter(|_| binary.components().count() > 1);
    let binary = absolute.as_deref().unwrap_or(binary).display().to_string();
    let tool = flags.tool().to_owned();
    if !is_named(&binary, &tool) {
        return Err(Cause::WrongBinary { binary, tool }.into());
    }
    for Command { words, .. } in commands(script) {
        let program = words.len() - shell::unwrap_command(words, &[]).1.len();
        if let Some(program) = words
            .get_mut(program)
            .filter(|it| is_named(&it.text, &tool))
        {
            *program = word(binary.clone());
        }
    }
    Ok(())
}

/// Makes every command but FileCheck read `copy` in place of the test.
fn use_copy(script: &mut Script<'_>, copy: &Path) {
    let test = script.test.path().to_string_lossy();
    for command in commands(script) {
        let is_filecheck = output::check_args(command).is_some();
        let arguments = command.words.iter_mut().filter(|_| !is_filecheck);
        let files = command.redirects.iter_mut().map(|it| &mut it.target);
        for argument in arguments.chain(files) {
            if let Some(flag) = argument.text.strip_suffix(&*test) {
                *argument = word(format!("{flag}{}", copy.display()));
            }
        }
    }
}
