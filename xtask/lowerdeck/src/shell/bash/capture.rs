//! Learns what a FileCheck in a bash script has failed on, so that it gets a diff.
//!
//! Each spelling of FileCheck becomes a shell function, which bash allows even for a name with
//! slashes. The function saves the input, runs the real program, and on a failure saves the call.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;

use crate::script::RunLine;
use crate::script::quoting::quote;
use crate::shell::record::StageRecord;
use crate::shell::stage::Stage;
use crate::shell::state::{Environment, ShellSettings, State};
use crate::shell::streams::{Excerpt, Input};
use crate::shell::{is_filecheck, replay};
use crate::syntax::Command;
use crate::unix::child::Status;

/// Holds the last failed call: the start of its files' names, its folder, and its words.
const FAILED_CALL: &str = ".lowerdeck-failed";

/// Bash text that defines the functions, which keep their files in `folder`.
pub(super) fn functions(lines: &[RunLine], folder: &Path) -> String {
    let words = lines
        .iter()
        .flat_map(|line| line.text.split([' ', '\t', '|', '(', ';', '"', '\'']));
    let is_plain =
        |word: &&str| quote(word) == *word && !word.contains('=') && !word.starts_with('-');
    let names = BTreeSet::from_iter(words.filter(|word| is_filecheck(word)).filter(is_plain));
    let (files, call) = (folder.join(".lowerdeck-check"), folder.join(FAILED_CALL));
    let [files, call] = [files, call].map(|path| quote(&path.to_string_lossy()));
    let define = |name| {
        format!(
            r#"function {name} {{
  local files={files}${{BASHPID:-$RANDOM}} status=0
  case " $* " in *-input-file*) command {name} "$@" 2>| "$files.err" || status=$? ;;
  *) /bin/cat >| "$files.in"; command {name} "$@" < "$files.in" 2>| "$files.err" || status=$? ;; esac
  if [ -s "$files.err" ]; then /bin/cat "$files.err" >&2; fi
  if [ $status != 0 ]; then printf '%s\0' "$files" "$PWD" {name} "$@" >| {call}; fi
  return $status
}}
"#
        )
    };
    names.into_iter().map(define).collect()
}

/// If a FileCheck has failed the script, returns its record, and removes its messages from `bash`'s.
pub(super) fn failed_check(
    bash: &mut StageRecord,
    folder: &Path,
    environment: &Environment,
) -> Option<StageRecord> {
    let call = fs::read_to_string(folder.join(FAILED_CALL)).ok()?;
    let mut fields = call.split_terminator('\0');
    let (files, current) = (fields.next()?, Path::new(fields.next()?));
    let messages = Excerpt::of(&fs::read(format!("{files}.err")).ok()?);
    // Otherwise the script went on after this failure.
    let last_message = messages.lines().next_back().unwrap_or_default();
    if !bash.stderr.trim_end().ends_with(last_message.trim_end()) {
        return None;
    }
    let command = Command::of(fields.map(String::from));
    let state = State::new(current.to_owned(), environment.clone());
    let stage = Stage::prepare(&command, true, &state, &ShellSettings::default()).ok()?;
    let input = File::open(format!("{files}.in")).map_or_else(|_| Input::default(), Input::File);
    let mut record = stage.record(Status::Exit(1), messages);
    record.mismatch = Some(replay::explain(&stage, input, current, &record)?);
    let first_message = record.stderr.lines().next();
    let start = first_message.and_then(|first| bash.stderr.rfind(first));
    bash.stderr.truncate(start.unwrap_or(bash.stderr.len()));
    Some(record)
}
