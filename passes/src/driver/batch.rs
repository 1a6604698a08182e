//! `--out-dir`: many files on all cores.
//!
//! LLVM cannot return from a fatal error, and bad bitcode can crash it. So the files are compiled by
//! worker processes. A worker that dies takes one file with it, and is replaced.

use std::collections::HashMap;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, io, iter, thread};

use anyhow::{Context, bail};
use indicatif::{ProgressBar, ProgressStyle};

use super::flags::Flags;
use super::job::is_standard_stream;
use super::output;
use super::worker::Worker;
use crate::Format;

pub(super) fn run(flags: &Flags, folder: &Path) -> anyhow::Result<()> {
    check_outputs(flags, folder)?;
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;

    let count = flags.inputs.len();
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len}")?;
    let progress = ProgressBar::new(count as u64).with_style(style);
    let (next, failures) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let supervise = || -> io::Result<()> {
        let mut worker = Worker::default();
        let unclaimed = iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let mut unclaimed = unclaimed.take_while(|&index| index < count);
        while let Some(reply) = worker.next_reply(&flags.inputs, &mut unclaimed)? {
            failures.fetch_add((!reply.succeeded).into(), Ordering::Relaxed);
            if !reply.messages.is_empty() {
                progress.suspend(|| output::to_stderr(&reply.messages));
            }
            progress.inc(1);
        }
        Ok(())
    };
    // The spare one keeps the cores busy while another waits for the disk.
    let workers = thread::available_parallelism().map_or(1, NonZero::get) + 1;
    let supervised = thread::scope(|scope| {
        let threads: Vec<_> = (0..workers.min(count))
            .map(|_| scope.spawn(supervise))
            .collect();
        threads
            .into_iter()
            .try_for_each(|it| it.join().expect("supervising does not panic"))
    });
    progress.finish_and_clear();
    supervised.context("cannot start a worker process")?;
    match failures.into_inner() {
        0 => Ok(()),
        failures => bail!("{failures} of {count} files failed"),
    }
}

/// Where the result for `input` goes.
pub(super) fn output_of(input: &Path, flags: &Flags, folder: &Path) -> PathBuf {
    let output = folder.join(input.file_name().unwrap_or_default());
    output.with_extension(flags.format().map_or("", Format::extension))
}

/// No result may replace another, or an input.
fn check_outputs(flags: &Flags, folder: &Path) -> anyhow::Result<()> {
    let mut taken: HashMap<PathBuf, &Path> = HashMap::new();
    for input in &flags.inputs {
        if input.file_name().is_none() || is_standard_stream(input) {
            bail!(
                "--out-dir needs the names of files, and '{}' is none",
                input.display()
            );
        }
        if flags.format().is_none() {
            continue;
        }
        let output = output_of(input, flags, folder);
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
    }
    Ok(())
}
