//! The program `shader-opt`, as a function of the passes that it offers.

mod batch;
mod flags;
mod job;
mod output;
mod trace;
mod worker;

use std::io::{self, IsTerminal};
use std::process::{self, ExitCode};

use anyhow::{Context, bail};
use itertools::Itertools;

use crate::{Format, Pipeline, Registry, on_fatal_error};
use flags::Flags;
use job::{Failure, Job, is_standard_stream};

/// Runs `shader-opt` on this process's command line. For `--out-dir` it starts the running program
/// again, so call it from `main`.
pub fn main(registry: &Registry) -> ExitCode {
    run(&Flags::from_command_line(registry), registry).unwrap_or_else(|error| {
        output::to_stderr(&format!("shader-opt: error: {error:#}\n"));
        ExitCode::FAILURE
    })
}

fn run(flags: &Flags, registry: &Registry) -> anyhow::Result<ExitCode> {
    if flags.print_passes {
        output::to_stdout(&|out| write!(out, "{}", pass_list(registry)))?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut pipeline = Pipeline::parse_with(registry, &flags.passes.join(","))?;
    if let Some(last) = &flags.stop_after {
        pipeline.stop_after(last).context("-stop-after")?;
    }
    if flags.disable_verify {
        pipeline.disable_verify();
    }
    trace::check_names(&flags.trace, &pipeline)?;
    if flags.print_pipeline_passes {
        pipeline.check_llvm_names()?;
        output::to_stdout(&|out| writeln!(out, "{}", pipeline.names().join(",")))?;
        return Ok(ExitCode::SUCCESS);
    }
    match (&flags.out_dir, flags.inputs.as_slice()) {
        (Some(folder), _) if flags.worker => {
            Ok(worker::serve(flags, &pipeline, folder).map(|()| ExitCode::SUCCESS)?)
        }
        (Some(folder), _) => batch::run(flags, folder).map(|()| ExitCode::SUCCESS),
        (None, [input]) => run_one(&Job {
            flags,
            pipeline: &pipeline,
            input,
            output: &flags.output,
        }),
        (None, _) => bail!("several input files need --out-dir"),
    }
}

fn run_one(job: &Job<'_>) -> anyhow::Result<ExitCode> {
    if job.flags.format().is_some_and(|it| it != Format::Text)
        && !job.flags.force
        && is_standard_stream(job.output)
        && io::stdout().is_terminal()
    {
        bail!("a binary file would garble the terminal; add -S for text, -o FILE, or -f to insist");
    }
    on_fatal_error(|reason| {
        output::to_stderr(&format!("LLVM ERROR: {reason}\n"));
        process::exit(1)
    });
    Ok(match job.run(&mut output::to_stderr) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure(message)) => {
            output::to_stderr(&message);
            ExitCode::FAILURE
        }
    })
}

fn pass_list(registry: &Registry) -> String {
    let passes = registry.passes();
    let width = passes.iter().map(|pass| pass.name.len()).max().unwrap_or(0);
    let rows: String = passes
        .iter()
        .map(|pass| format!("  {:width$}  {}\n", pass.name, pass.summary))
        .collect();
    format!(
        "Shader passes:\n{rows}\nEvery other name goes to LLVM, whose passes `opt --print-passes` lists.\n"
    )
}
