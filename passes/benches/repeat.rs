//! For `cargo xtask bench`: calls one of the libraries over and over, and prints the nanoseconds
//! that a call takes.

use std::io::{self, Write};
use std::time::{Duration, Instant};
use std::{env, fs, hint};

use anyhow::{Result, bail, ensure};
use lowerdeck_passes::inkwell::context::Context;
use lowerdeck_passes::{Pipeline, read_module};

const LONG_ENOUGH: Duration = Duration::from_millis(50);

fn main() -> Result<()> {
    let args: Vec<String> = env::args().skip(1).collect();
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["check", checks, input] => {
            let (checks, input) = (fs::read_to_string(checks)?, fs::read_to_string(input)?);
            repeat(|| Ok(lowerdeck_filecheck::check(&checks, &input)?))
        }
        ["test", suite] => repeat(|| {
            for test in lowerdeck::discover(&[suite], &lowerdeck::Options::default())?.tests {
                ensure!(!test.run().verdict.is_failure());
            }
            Ok(())
        }),
        [passes, file] => {
            let (pipeline, text) = (Pipeline::parse(passes)?, fs::read(file)?);
            repeat(|| {
                let context = Context::create();
                let module = read_module(&context, &text, file, None)?;
                pipeline.run(&module)?;
                hint::black_box(module.print_to_string());
                Ok(())
            })
        }
        _ => bail!("usage: repeat check CHECKS INPUT | test SUITE | PASSES FILE"),
    }
}

fn repeat(call: impl Fn() -> Result<()>) -> Result<()> {
    let (started, mut calls) = (Instant::now(), 0);
    while started.elapsed() < LONG_ENOUGH {
        call()?;
        calls += 1;
    }
    Ok(writeln!(
        io::stdout(),
        "{}",
        (started.elapsed() / calls).as_nanos()
    )?)
}
