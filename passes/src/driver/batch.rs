//! `--out-dir`: many files in one process, on all cores.

use std::collections::HashMap;
use std::fs;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::flags::Flags;
use super::job::{Failure, Job, is_standard_stream};
use super::output;
use crate::{Format, Pipeline};

/// As much as a main thread has, so that a file fares the same alone and in a batch.
const STACK_BYTES: usize = 8 << 20;

pub(super) fn run(flags: &Flags, pipeline: &Pipeline, folder: &Path) -> anyhow::Result<()> {
    let outputs = outputs(flags, folder)?;
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    rayon::ThreadPoolBuilder::new()
        .stack_size(STACK_BYTES)
        .build_global()?;

    let style = ProgressStyle::with_template("{bar:40} {pos}/{len}")?;
    let progress = ProgressBar::new(outputs.len() as u64).with_style(style);
    let jobs = flags.inputs.par_iter().zip(&outputs).with_max_len(1);
    let failures = jobs.filter(|&(input, output)| {
        let (succeeded, messages) = run_alone(&Job {
            flags,
            pipeline,
            input,
            output,
        });
        if !messages.is_empty() {
            progress.suspend(|| output::to_stderr(&messages));
        }
        progress.inc(1);
        !succeeded
    });
    let failures = failures.count();
    progress.finish_and_clear();
    if failures > 0 {
        bail!("{failures} of {} files failed", outputs.len());
    }
    Ok(())
}

/// Whether the job succeeded, and all its messages, so that two jobs' never interleave.
fn run_alone(job: &Job<'_>) -> (bool, String) {
    let mut messages = String::new();
    let result = panic::catch_unwind(AssertUnwindSafe(|| {
        job.run(&mut |text| messages.push_str(text))
    }));
    match result.unwrap_or_else(|_| Err(job.failure(&"internal error: a pass panicked"))) {
        Ok(()) => (true, messages),
        Err(Failure(message)) => (false, messages + &message),
    }
}

/// Where each input's result goes. No result may replace another, or an input.
fn outputs(flags: &Flags, folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let mut taken: HashMap<PathBuf, &Path> = HashMap::new();
    let mut outputs = Vec::new();
    for input in &flags.inputs {
        let Some(name) = input.file_name().filter(|_| !is_standard_stream(input)) else {
            bail!(
                "--out-dir needs the names of files, and '{}' is none",
                input.display()
            );
        };
        let output = folder
            .join(name)
            .with_extension(flags.format().map_or("", Format::extension));
        if let Some(other) = taken.insert(output.clone(), input) {
            bail!(
                "{} and {} would both be written to {}",
                other.display(),
                input.display(),
                output.display()
            );
        }
        if same_file::is_same_file(input, &output).unwrap_or(false) {
            bail!(
                "{} would be replaced by its own result; choose another --out-dir",
                input.display()
            );
        }
        outputs.push(output);
    }
    Ok(outputs)
}
