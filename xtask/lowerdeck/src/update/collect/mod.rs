//! Runs a test's RUN lines with the runner, and collects what its FileCheck commands are given.

pub(crate) mod clang;
pub(crate) mod limits;
mod output;
mod paths;

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

pub(crate) use self::clang::Definition;
pub(crate) use self::output::Output;
use self::paths::LocalPaths;
use super::error::{Cause, Result};
use super::existing::source::Source;
use super::options::{Flags, FormatName};
use crate::lint::Readers;
use crate::script::Script;
use crate::syntax::{Command, Word};
use crate::{Control, shell};

/// All that the checks of a test depend on, apart from its text and the flags.
pub(crate) struct Collected {
    pub outputs: Vec<Output>,
    /// The prefixes that an `%if` switches off here. Other machines need their checks as they are.
    pub inactive_prefixes: Vec<String>,
    /// The functions that Clang finds in the test.
    pub definitions: Vec<Definition>,
    pub paths: LocalPaths,
    pub expects_failure: bool,
    /// The test, or its copy.
    read_from: PathBuf,
}

impl Collected {
    /// Whether the tools printed the same, apart from the path of the file that they read.
    pub(crate) fn has_outputs_of(&self, other: &Self) -> bool {
        let [from, to] = [self, other].map(|it| it.read_from.as_os_str().as_encoded_bytes());
        let renamed = self.outputs.iter().map(|it| it.bytes.replace(from, to));
        renamed.eq(other.outputs.iter().map(|it| &it.bytes[..]))
    }
}

/// What the tools are to read.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub text: &'a str,
    /// The test does not have that text, so they get a copy that does.
    pub on_copy: bool,
    /// From an earlier run, on a text with other checks.
    pub definitions: Option<&'a [Definition]>,
    /// The user has named this test, so `--tool-binary` is meant for it.
    pub is_named: bool,
}

pub(crate) fn run(
    mut script: Script<'_>,
    input: Input<'_>,
    flags: &Flags,
    control: &Control,
) -> Result<Collected> {
    let (text, definitions) = (input.text, input.definitions);
    let here = Readers::here(&script).own.checks;
    let anywhere = Readers::anywhere(&script).unwrap_or_default().own.checks;
    if let Some(binary) = &flags.tool_binary {
        use_tool_binary(&mut script, binary, flags, input.is_named)?;
    }
    let needs_definitions = definitions.is_none()
        && !flags.include_generated_funcs
        && matches!(flags.format, None | Some(FormatName::Clang))
        && pipelines(&mut script)
            .flatten()
            .any(|it| clang::emits_ir(it))
        && Source::parse(text).marker == "//";
    let folder = (input.on_copy || needs_definitions).then(tempfile::tempdir);
    let folder = folder.transpose().map_err(Cause::TemporaryFile)?;
    let folder_if = |is_needed: bool| Some(folder.as_ref().filter(|_| is_needed)?.path());
    let name = script.test.path().file_name().unwrap_or_default();
    let copy = folder_if(input.on_copy).map(|folder| folder.join(name));
    if let Some(copy) = &copy {
        std::fs::write(copy, text).map_err(Cause::TemporaryFile)?;
        use_copy(&mut script, copy);
    }
    let dumps = folder_if(needs_definitions).map(|folder| clang::add_dumps(&mut script, folder));

    let mut outputs = Vec::new();
    script
        .intercept(control, |line, call| {
            outputs.extend(Output::of(call, line, &script).transpose())
        })
        .map_err(Cause::Tool)?;
    Ok(Collected {
        outputs: outputs.into_iter().collect::<Result<_>>()?,
        inactive_prefixes: anywhere.difference(&here).cloned().collect(),
        definitions: match dumps {
            Some(dumps) => clang::definitions(&dumps, text)?,
            None => definitions.unwrap_or_default().to_vec(),
        },
        paths: LocalPaths::new(&script, copy.as_deref()),
        read_from: copy.unwrap_or_else(|| script.test.path().to_owned()),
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

fn pipelines<'s>(script: &'s mut Script<'_>) -> impl Iterator<Item = &'s mut Vec<Command>> {
    let lists = script.lines.iter_mut().map(|line| &mut line.list);
    lists.flat_map(|list| list.pipelines.iter_mut().map(|it| &mut it.commands))
}

fn word(text: String) -> Word {
    Word { text, glob: None }
}

/// Puts `binary` wherever the script runs the tool.
fn use_tool_binary(
    script: &mut Script<'_>,
    binary: &Path,
    flags: &Flags,
    must_apply: bool,
) -> Result<()> {
    // The script does not run in the current folder.
    let absolute = std::path::absolute(binary).ok();
    let absolute = absolute.filter(|_| binary.components().count() > 1);
    let binary = absolute.as_deref().unwrap_or(binary).display().to_string();
    let tools = [flags.tool(), "llc", "clang"];
    let tool = tools.into_iter().find(|tool| is_named(&binary, tool));
    let mut is_understood = tool == Some(flags.tool()) || (tool.is_some() && !must_apply);
    for Command { words, .. } in pipelines(script).flatten() {
        let start = words.len() - shell::unwrap_command(words, &[]).1.len();
        let is_tool = |program: &&mut Word| tool.is_some_and(|tool| is_named(&program.text, tool));
        if let Some(program) = words.get_mut(start).filter(is_tool) {
            *program = word(binary.clone());
            is_understood = true;
        }
    }
    let tool = flags.tool().to_owned();
    match is_understood {
        true => Ok(()),
        false => Err(Cause::WrongBinary { binary, tool }.into()),
    }
}

/// Makes every command but FileCheck read `copy` in place of the test.
fn use_copy(script: &mut Script<'_>, copy: &Path) {
    let test = script.test.path().to_string_lossy();
    let folder = script.test.path().with_file_name("").display().to_string();
    for command in pipelines(script).flatten() {
        if clang::is_clang(command) {
            // For the headers beside the test.
            command.words.push(word(format!("-iquote{folder}")));
        }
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
