//! `cargo xtask bench`: every feature through every interface, beside LLVM's tools.

mod checks;
mod fixture;
mod formats;
mod modules;
mod side;
mod table;
mod workloads;

use std::io::{self, Write};
use std::num::NonZero;
use std::time::Duration;

use anyhow::{Context, bail};

use crate::workspace::Workspace;
use fixture::Fixture;
use side::Side;
pub(crate) use side::{PEAK_MEMORY_COMMAND, print_peak_memory};
use table::BENCHMARKS;

/// The two sides run alternately for this long, and at least [`MIN_RUNS`] times each.
const TIME_PER_ROW: Duration = Duration::from_secs(1);
const MIN_RUNS: usize = 3;

struct Options<'a> {
    filter: &'a str,
    /// Multiplies the size of the large inputs.
    scale: usize,
    seed: u64,
}

pub(crate) fn run(args: &[&str]) -> anyhow::Result<()> {
    let options = Options::parse(args)?;
    let mut benchmarks = BENCHMARKS.to_vec();
    benchmarks.retain(|(name, ..)| name.contains(options.filter));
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
    let mut row = |work: &str, peer: &str, figures: &str| {
        writeln!(out, "| {work:44} | {peer:20} | {figures} |")
    };
    let headings = "Ours, ms | Peer, ms |   Ratio | Ours, MB | Peer, MB";
    let rules = "-------: | -------: | ------: | -------: | -------:";
    row("Work", "Peer", headings)?;
    row(&"-".repeat(44), &"-".repeat(20), rules)?;
    for (work, peer, prepare) in benchmarks {
        let fixture = Fixture::new(&workspace, options.scale, options.seed)?;
        match prepare(&fixture).and_then(|(ours, peer)| compare(&ours, &peer)) {
            // Set-up installs neither Clang nor MLIR.
            Err(error) if error.is::<which::Error>() => row(work, peer, "not installed")?,
            figures => row(work, peer, &figures.context(work)?)?,
        }
    }
    Ok(())
}

/// The cells of one row: median times, their ratio, and peak memory.
fn compare(ours: &Side, peer: &Side) -> anyhow::Result<String> {
    let started = std::time::Instant::now();
    let (mut our_times, mut peer_times) = (Vec::new(), Vec::new());
    while our_times.len() < MIN_RUNS || started.elapsed() < TIME_PER_ROW {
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
    fn parse(args: &[&'a str]) -> anyhow::Result<Self> {
        const USAGE: &str = "usage: cargo xtask bench [FILTER] [--scale N] [--seed N]";
        let (mut filter, mut scale, mut seed) = ("", NonZero::<usize>::MIN, 1);
        let mut args = args.iter();
        while let Some(&arg) = args.next() {
            let mut value = || args.next().context(USAGE);
            match arg {
                "--scale" => scale = value()?.parse().context("--scale")?,
                "--seed" => seed = value()?.parse().context("--seed")?,
                _ if !arg.starts_with('-') => filter = arg,
                _ => bail!(USAGE),
            }
        }
        Ok(Self {
            filter,
            scale: scale.get(),
            seed,
        })
    }
}
