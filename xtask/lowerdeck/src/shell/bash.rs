//! Runs a whole script in `bash`, for lit's `execute_external`.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::{fs, io};

use super::names::TOOLS;
use super::pipeline::Shell;
use super::record::{Halt, LineRecord, StageRecord, Transcript};
use super::stage::Stage;
use super::state::{find_program, prepend_to_path};
use crate::script::quoting::quote;
use crate::script::substitution::split_readfile;

/// Runs `lines`, each with its number, until one fails.
pub(crate) fn run(shell: &mut Shell<'_>, lines: &[(usize, &str)]) -> Transcript {
    let mut stages = Vec::new();
    let halt = run_script(shell, lines, &mut stages).err();
    let progress = fs::read_to_string(shell.temp_dir.path().join(PROGRESS_FILE));
    let started = progress
        .ok()
        .and_then(|count| count.trim().parse().ok())
        .unwrap_or(1);
    let record = |&(line, text): &(usize, &str)| LineRecord {
        line,
        text: text.to_owned(),
        pipelines: Vec::new(),
    };
    let mut lines: Vec<_> = lines.iter().take(started).map(record).collect();
    if let Some(last) = lines.last_mut() {
        stages
            .iter_mut()
            .for_each(|stage| stage.command.clone_from(&last.text));
        last.pipelines.push(stages);
    }
    Transcript { lines, halt }
}

/// Holds how many lines have been started.
const PROGRESS_FILE: &str = ".lowerdeck-progress";

fn run_script(
    shell: &mut Shell<'_>,
    lines: &[(usize, &str)],
    records: &mut Vec<StageRecord>,
) -> Result<(), Halt> {
    let folder = shell.temp_dir.create()?;
    let progress = quote(&folder.join(PROGRESS_FILE).to_string_lossy());
    let options = if shell.settings.pipefail {
        "set -o pipefail\n"
    } else {
        ""
    };
    // Nothing may follow the last line: `set -e` applies only to the end of an `&&` list.
    let commands: Vec<_> = (1..)
        .zip(lines)
        .filter(|(_, (_, text))| !text.is_empty())
        .map(|(count, (_, text))| {
            format!("echo {count} >| {progress} && {}", with_files_read(text))
        })
        .collect();
    let file = folder.join(".lowerdeck-script");
    fs::write(&file, [options, &commands.join(" &&\n"), "\n"].concat())
        .map_err(|cause| format!("cannot write {}: {cause}", file.display()))?;

    offer_tools(shell, folder)
        .map_err(|cause| format!("cannot link the built-in tools: {cause}"))?;
    let state = &shell.state;
    let bash = find_program("bash", &state.environment, &state.folder)
        .unwrap_or_else(|| "/bin/bash".into());
    let stage = Stage::program(
        bash,
        vec!["bash".into(), file.to_string_lossy().into_owned()],
        state,
    )?;
    shell.run_stages(&mut [stage], records, None)?;
    if records.iter().all(|record| record.succeeded) {
        Ok(())
    } else {
        Err(Halt::Failed)
    }
}

/// Puts links to the built-in tools first on `PATH`.
fn offer_tools(shell: &mut Shell<'_>, temp_dir: &Path) -> io::Result<()> {
    let Some(program) = &shell.settings.tool_program else {
        return Ok(());
    };
    let folder = temp_dir.join(".lowerdeck-tools");
    if !folder.exists() {
        fs::create_dir(&folder)?;
        for tool in TOOLS
            .into_iter()
            .filter(|tool| !shell.settings.external.iter().any(|name| name == tool))
        {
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
