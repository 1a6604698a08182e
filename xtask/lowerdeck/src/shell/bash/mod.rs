//! Runs a whole script in `bash`, for lit's `execute_external`.

mod capture;

use std::path::Path;
use std::{fs, io};

use itertools::Itertools;

use super::builtins::TOOLS;
use super::halt::Halt;
use super::pipeline::Shell;
use super::record::{LineRecord, StageRecord, Transcript};
use super::stage::Stage;
use super::state::{find_program, prepend_to_path};
use crate::script::RunLine;
use crate::script::quoting::quote;
use crate::script::substitution::split_readfile;
use crate::syntax::Command;
use crate::unix::files::symlink;

/// Runs `lines` until one fails.
pub(crate) fn run(shell: &mut Shell<'_>, lines: &[RunLine]) -> Transcript {
    let mut stages = Vec::new();
    let halt = run_script(shell, lines, &mut stages).err();
    let progress = fs::read_to_string(shell.temp_dir.path().join(PROGRESS_FILE));
    let started = progress.unwrap_or_default().trim().parse().unwrap_or(1);
    let mut lines: Vec<_> = lines.iter().take(started).map(LineRecord::from).collect();
    if let Some(last) = lines.last_mut() {
        for stage in &mut stages {
            stage.command.clone_from(&last.text);
        }
        last.pipelines.push(stages);
    }
    Transcript { lines, halt }
}

/// Holds how many lines have been started.
const PROGRESS_FILE: &str = ".lowerdeck-progress";

fn run_script(
    shell: &mut Shell<'_>,
    lines: &[RunLine],
    records: &mut Vec<StageRecord>,
) -> Result<(), Halt> {
    let folder = shell.temp_dir.create()?;
    let progress = quote(&folder.join(PROGRESS_FILE).to_string_lossy());
    let pipefail = shell.settings.pipefail.then_some("set -o pipefail\n");
    let functions = capture::functions(lines, folder);
    let command = |(count, line): (usize, &RunLine)| {
        let group = with_files_read(&line.text);
        format!("echo {count} >| {progress} && {group}")
    };
    let numbered = (1..).zip(lines).filter(|(_, line)| !line.text.is_empty());
    // Nothing may follow the last line: `set -e` applies only to the end of an `&&` list.
    let commands = numbered.map(command).join(" &&\n");
    let script = [pipefail.unwrap_or(""), &functions, &commands, "\n"].concat();
    let file = folder.join(".lowerdeck-script");
    fs::write(&file, script).map_err(Halt::cannot("write", file.display()))?;

    link_tools(shell, folder).map_err(Halt::cannot("link", "the built-in tools"))?;
    let state = &shell.state;
    let bash = find_program("bash", &state.environment, &state.folder)
        .unwrap_or_else(|| "/bin/bash".into());
    let command = Command::of([bash, file].map(|path| path.display().to_string()));
    let stage = Stage::prepare(&command, true, state, shell.settings)?;
    shell.run_stages(&mut [stage], records, None)?;
    if records[0].succeeded {
        return Ok(());
    }
    if let Some(check) = capture::failed_check(&mut records[0], folder, &shell.state.environment) {
        // Blame FileCheck, not bash. bash's record is still shown if others have written to stderr.
        records[0].succeeded = true;
        records.push(check);
    }
    Err(Halt::Failed)
}

/// Puts links to the built-in tools first on `PATH`.
fn link_tools(shell: &mut Shell<'_>, temp_dir: &Path) -> io::Result<()> {
    let Some(program) = &shell.settings.tool_program else {
        return Ok(());
    };
    let folder = temp_dir.join(".lowerdeck-tools");
    if !folder.exists() {
        fs::create_dir(&folder)?;
        let is_built_in = |tool: &&str| !shell.settings.external.iter().any(|name| name == tool);
        for tool in TOOLS.into_iter().filter(is_built_in) {
            symlink(program, folder.join(tool))?;
        }
    }
    prepend_to_path(&mut shell.state.environment, [folder].into_iter());
    Ok(())
}

/// `line` as a group, with bash's spelling of `%{readfile:PATH}`. A missing file fails it.
fn with_files_read(mut line: &str) -> String {
    let (mut command, mut checks) = (String::new(), String::new());
    while let Some((before, path, after)) = split_readfile(line) {
        command.extend([before, "$(cat ", path, ")"]);
        checks.extend([" && test -e ", path]);
        line = after;
    }
    format!("{{ {command}{line}{checks}; }}")
}
