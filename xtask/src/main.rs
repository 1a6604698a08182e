//! Sets up LLVM, then builds, tests and measures the workspace.
//!
//! This crate links neither LLVM nor the rest of the workspace, so it runs on a bare machine.

mod bench;
mod ci;
mod setup;
mod workspace;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::bail;

use setup::Source;
use workspace::Workspace;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

Every command first finds LLVM 22 and spirv-val, or installs them.

  test [FILTER|PATH]... [FLAGS]    Build the programs and run testsuite/
  update [FILTER|PATH]... [FLAGS]  Regenerate CHECK lines
  lint [FILTER|PATH]...            Report checks that would check nothing
  reduce PATH                      Shrink a test in which a tool crashes
  ci                               Check formatting, lints and docs, and run all tests
  bench [FILTER] [--scale N]       Time everything beside LLVM's tools
  setup [apt|brew|conda]           Only find or install the tools, from that source
  path                             Print the folders of those tools, for PATH

`cargo xtask test --help` and `cargo xtask update --help` list the flags.
";

fn main() -> ExitCode {
    let args: Vec<OsString> = std::env::args_os().skip(1).collect();
    if let Err(error) = run(&args) {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run(args: &[OsString]) -> anyhow::Result<()> {
    let words: Vec<_> = args.iter().map(|arg| arg.to_string_lossy()).collect();
    let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
    match words[..] {
        ["test" | "update" | "lint" | "reduce", ..] => {
            Workspace::set_up(None)?.build()?.exec_lowerdeck(args)
        }
        ["ci"] => ci::run(Workspace::set_up(None)?),
        ["bench", ..] => bench::run(&words[1..]),
        [bench::PEAK_MEMORY_COMMAND, ..] => bench::print_peak_memory(&args[1..]),
        ["setup"] => Workspace::set_up(None).map(|workspace| workspace.tools.describe()),
        ["setup", source] => Workspace::set_up(Some(Source::named(source)?))
            .map(|workspace| workspace.tools.describe()),
        ["path"] => {
            let folders = std::env::join_paths(Workspace::set_up(None)?.tools.folders())?;
            Ok(writeln!(io::stdout(), "{}", folders.display())?)
        }
        [] | ["help" | "-h" | "--help"] => Ok(io::stdout().write_all(USAGE.as_bytes())?),
        _ => bail!("there is no command `{}`\n\n{USAGE}", words.join(" ")),
    }
}
