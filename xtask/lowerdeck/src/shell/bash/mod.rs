//! Runs a whole script in `bash`, for lit's `execute_external`.

mod capture;

use std::path::Path;
use std::{fs, io};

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
    let started = progress
        .ok()
        .and_then(|count| count.trim().parse().ok())
        .unwrap_or(1);
    let mut lines: Vec<_> = lines.iter().take(started).map(LineRecord::from).collect();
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
    lines: &[RunLine],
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
        .filter(|(_, line)| !line.text.is_empty())
        .map(|(count, line)| {
            format!(
                "echo {count} >| {progress} && {}",
                with_files_read(&line.text)
            )
        })
        .collect();
    let file = folder.join(".lowerdeck-script");
    fs::write(
        &file,
        [
            options,
            &capture::functions(lines, folder),
            &commands.join(" &&\n"),
            "\n",
        ]
        .concat(),
    )
    .map_err(Halt::cannot("write", file.display()))?;

    offer_tools(shell, folder).map_err(Halt::cannot("link", "the built-in tools"))?;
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
        // It has only passed the status on, and is shown if other programs have written to stderr.
        records[0].succeeded = true;
        records.push(check);
    }
    Err(Halt::Failed)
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
