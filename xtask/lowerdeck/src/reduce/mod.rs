//! Shrinks the IR of a test in which a tool crashes or reports an error.
//!
//! `llvm-reduce` proposes smaller modules. Each becomes a test beside the original, with the RUN
//! line that failed, and is kept if it fails in the same way. So the candidates run under the
//! suite's configuration, and the last of them is a test that reproduces the failure as it stands.

mod failure;
mod llvm_reduce;

use std::fs;
use std::io;
use std::path::PathBuf;

use failure::Failure;

use crate::script::directives::{Directive, Keyword};
use crate::shell::is_filecheck;
use crate::{Control, Script, ScriptError, Test};

/// A smaller test.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Reduction {
    /// Its RUN lines and its IR. It has no checks yet.
    pub text: String,
    /// What both tests fail with, such as `opt: killed by signal 11 (SIGSEGV)`.
    pub failure: String,
}

/// Why a test cannot be reduced.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReduceError {
    /// The test cannot be read.
    #[error(transparent)]
    Script(#[from] ScriptError),
    /// The test passes, is skipped, or fails in another way.
    #[error(
        "no tool crashes or reports an error in this test; checks that do not match cannot be reduced"
    )]
    NoFailure,
    /// The failure needs RUN lines that a smaller test cannot keep.
    #[error(
        "the RUN line that fails does not fail in the same way without the FileCheck lines before it"
    )]
    NotReproduced,
    /// The failure does not come from the test's own text.
    #[error("the RUN line fails in the same way without any IR, so there is nothing to reduce")]
    Independent,
    /// The test's `PATH` lacks the program.
    #[error(
        "llvm-reduce was not found; put LLVM's programs on PATH, or name their folder with --path"
    )]
    NoReducer,
    /// The program failed with this message, as it does for a file that is not valid IR.
    #[error("llvm-reduce failed:\n{0}")]
    Reducer(String),
    /// A signal has arrived.
    #[error("interrupted")]
    Interrupted,
    /// A temporary file cannot be written.
    #[error("cannot write a candidate: {0}")]
    Io(#[from] io::Error),
}

/// Finds a small test that fails as `test` does. `progress` gets the line count of each smaller one.
///
/// # Errors
///
/// No tool fails in the test, its text is not LLVM IR, or `llvm-reduce` is missing.
pub fn reduce(test: &Test, mut progress: impl FnMut(usize)) -> Result<Reduction, ReduceError> {
    let original = test.read()?;
    let script = test.script(&original)?;
    let (line, failure) = first_failure(&script).ok_or(ReduceError::NoFailure)?;
    let header = header(&script, line);

    // Beside the original for the sake of `%S`, and hidden so that it is not taken for a test.
    let file = tempfile::Builder::new()
        .prefix(".lowerdeck-")
        .suffix(test.path.file_name().unwrap_or_default())
        .tempfile_in(test.path.with_file_name(""))?;
    let candidate = Test {
        path: PathBuf::from(file.path()),
        config: test.config.clone(),
    };
    let fails = |module: &str| -> Result<bool, ReduceError> {
        fs::write(&candidate.path, [&header, module].concat())?;
        // Only the header is read for directives, whatever the module's comments and strings say.
        let found = first_failure(&candidate.script(header.as_bytes())?);
        Ok(found.is_some_and(|(_, found)| found == failure))
    };

    let original = String::from_utf8_lossy(&original);
    let module = original.trim_start_matches('\u{feff}');
    if !fails(module)? {
        return Err(ReduceError::NotReproduced);
    }
    if fails("")? {
        return Err(ReduceError::Independent);
    }
    let mut smallest = without_comments(module);
    llvm_reduce::run(test, module, |module| {
        let module = without_comments(module);
        let is_kept = fails(&module)?;
        if is_kept {
            progress(module.lines().count());
            smallest = module;
        }
        Ok(is_kept)
    })?;
    Ok(Reduction {
        text: format!("{header}\n{smallest}"),
        failure: failure.to_string(),
    })
}

/// Runs the script, and returns the RUN line in which a tool failed.
fn first_failure(script: &Script<'_>) -> Option<(usize, Failure)> {
    let control = Control::default();
    control.start_clock(script.test.config.timeout);
    let transcript = script.execute(&control, None);
    let mut stages = transcript.failed_pipeline().iter();
    let stage = stages.find(|stage| !stage.succeeded)?;
    Some((transcript.lines.last()?.line, Failure::of(stage)?))
}

/// The directives that the RUN line at `failing` needs, and that line itself.
fn header(script: &Script<'_>, failing: usize) -> String {
    let is_needed = |directive: &&Directive| match directive.keyword {
        Keyword::Requires | Keyword::Unsupported => true,
        Keyword::Run if directive.line < failing => {
            let lines = script.lines().iter().filter(|it| it.line == directive.line);
            let mut words = lines.flat_map(|run| run.text.split([' ', '|']));
            !words.any(is_filecheck)
        }
        keyword => keyword != Keyword::Xfail && directive.line <= failing,
    };
    let all = std::iter::chain(&script.directives.conditions, &script.directives.steps);
    let spell = |it: &Directive| format!("; {}: {}\n", it.keyword, it.text.trim());
    all.filter(is_needed).map(spell).collect()
}

/// Also without the name of the file that `llvm-reduce` read, and with single blank lines.
fn without_comments(module: &str) -> String {
    let is_code =
        |line: &&str| !line.trim_start().starts_with(';') && !line.starts_with("source_filename");
    let mut lines = Vec::from_iter(module.lines().filter(is_code));
    lines.dedup_by(|a, b| a.is_empty() && b.is_empty());
    lines.join("\n").trim().to_owned() + "\n"
}
