//! `cargo xtask bench`: every feature through every interface, beside LLVM's tools.

mod checks;
mod fixture;
mod formats;
mod modules;
mod side;
mod table;

use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Context, bail};

use crate::workspace::Workspace;
use fixture::Fixture;
use side::Side;
pub(crate) use side::{PEAK_MEMORY_COMMAND, print_peak_memory};
use table::BENCHMARKS;

/// How long the two sides take turns, once each has had [`MIN_TURNS`].
const TIME_PER_ROW: Duration = Duration::from_secs(1);
const MIN_TURNS: usize = 3;

struct Options<'a> {
    filter: &'a str,
    /// Multiplies the size of the large inputs.
    scale: usize,
    seed: u64,
}

pub(crate) fn run(args: &[&str]) -> anyhow::Result<()> {
    let options = Options::parse(args)?;
    let benchmarks: Vec<_> = BENCHMARKS
        .iter()
        .filter(|benchmark| benchmark.name.contains(options.filter))
        .collect();
    if benchmarks.is_empty() {
        bail!("no benchmark's name contains `{}`", options.filter);
    }
    let workspace = Workspace::set_up(None)?;
    workspace
        .cargo("build --release --example repeat")
        .quiet()
        .run()?;
    let workspace = workspace.build()?;

    let mut out = io::stdout();
    writeln!(
        out,
        "| {:44} | {:20} | Ours, ms | Peer, ms |   Ratio | Ours, MB | Peer, MB |",
        "Work", "Peer"
    )?;
    writeln!(
        out,
        "| {:-<44} | {:-<20} | -------: | -------: | ------: | -------: | -------: |",
        "", ""
    )?;
    for benchmark in benchmarks {
        let fixture = Fixture::new(&workspace, options.scale, options.seed)?;
        let figures = (benchmark.prepare)(&fixture).and_then(|(ours, peer)| compare(&ours, &peer));
        // Set-up installs neither Clang nor MLIR.
        let figures = figures.or_else(|error| {
            error
                .downcast::<which::Error>()
                .map(|_| "not installed".to_owned())
        });
        writeln!(
            out,
            "| {:44} | {:20} | {} |",
            benchmark.name,
            benchmark.peer,
            figures.context(benchmark.name)?
        )?;
    }
    Ok(())
}

/// The cells of one row: median times, their ratio, and peak memory.
fn compare(ours: &Side, peer: &Side) -> anyhow::Result<String> {
    let started = std::time::Instant::now();
    let (mut our_times, mut peer_times) = (Vec::new(), Vec::new());
    while our_times.len() < MIN_TURNS || started.elapsed() < TIME_PER_ROW {
        peer_times.push(peer.time()?);
        our_times.push(ours.time()?);
    }
    let [our_ms, peer_ms] = [our_times, peer_times].map(|mut times| {
        times.sort();
        times[times.len() / 2].as_secs_f64() * 1e3
    });
    let (our_mb, peer_mb) = (ours.peak_memory()? >> 20, peer.peak_memory()? >> 20);
    Ok(format!(
        "{our_ms:8.2} | {peer_ms:8.2} | {:6.1}x | {our_mb:8} | {peer_mb:8}",
        peer_ms / our_ms
    ))
}

impl<'a> Options<'a> {
    fn parse(mut args: &[&'a str]) -> anyhow::Result<Self> {
        let mut options = Self {
            filter: "",
            scale: 1,
            seed: 1,
        };
        loop {
            args = match args {
                [] => return Ok(options),
                ["--scale", number, rest @ ..] => {
                    options.scale = number
                        .parse::<std::num::NonZero<usize>>()
                        .context("--scale")?
                        .get();
                    rest
                }
                ["--seed", number, rest @ ..] => {
                    options.seed = number.parse().context("--seed")?;
                    rest
                }
                [filter, rest @ ..] if !filter.starts_with('-') => {
                    options.filter = filter;
                    rest
                }
                _ => bail!("usage: cargo xtask bench [FILTER] [--scale N] [--seed N]"),
            };
        }
    }
}
