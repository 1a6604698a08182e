//! `--watch`: reruns tests as files change, or as the user asks with a key.

mod files;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use lowerdeck::{Keyboard, Test, is_interrupted};

use self::files::{Changes, Watch};
use crate::history::History;
use crate::test::Args;

const KEYS: &str = "Press a to run all, f to run the failed, u to update them, q to quit.";

enum Request {
    Changed(Changes),
    All,
    Failed,
    Update,
}

/// Runs until the user quits, and fails if some test is still failing then.
pub(crate) fn run(args: &Args, mut tests: Vec<Test>, history: &mut History) -> Result<ExitCode> {
    let mut watch = Watch::new(&args.suite.paths_and_filters().0)?;
    let keyboard = Keyboard::new();
    let paths =
        |tests: &[Test]| BTreeSet::from_iter(tests.iter().map(|test| test.path().to_owned()));
    let mut failing = BTreeSet::new();
    let mut request = Request::Changed(Changes::default());
    loop {
        let failed = tests.iter().filter(|test| failing.contains(test.path()));
        let failed = Vec::from_iter(failed.cloned());
        let chosen = match &request {
            Request::Changed(changes) => watch.touched(&tests, changes)?,
            Request::All => tests.clone(),
            Request::Failed | Request::Update => failed.clone(),
        };
        if let Request::Update = request {
            crate::update::refresh(&failed, args.suite.scheduler())?;
            watch.ignore_changes_to(&failed);
        }
        // A test counts as failing until it is run again, or is gone.
        let still_failing = &paths(&failed) - &paths(&chosen);
        if !chosen.is_empty() || still_failing != failing || !matches!(request, Request::Changed(_))
        {
            failing = &still_failing | &paths(&args.run_tests(chosen, history)?);
            if is_interrupted() {
                return Ok(ExitCode::FAILURE);
            }
            summarize(&tests, &still_failing, keyboard.is_some())?;
        }
        let mut was_broken = false;
        loop {
            let Some(next) = wait(&mut watch, keyboard.as_ref())? else {
                return Ok(u8::from(!failing.is_empty()).into());
            };
            // A configuration that is half edited is no reason to quit.
            match args.select(history) {
                Ok(selected) if was_broken => break (request, tests) = (Request::All, selected),
                Ok(selected) => break (request, tests) = (next, selected),
                Err(error) => crate::report::print_error(&error),
            }
            was_broken = true;
        }
    }
}

/// `still_failing` are the failures of earlier rounds that this one has not run.
fn summarize(tests: &[Test], still_failing: &BTreeSet<PathBuf>, has_keys: bool) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    if !still_failing.is_empty() {
        writeln!(stdout, "{} still failing from before:", still_failing.len())?;
    }
    for test in tests
        .iter()
        .filter(|test| still_failing.contains(test.path()))
    {
        writeln!(stdout, "  {test}")?;
    }
    let keys = if has_keys { KEYS } else { "Ctrl-C quits." };
    writeln!(stdout, "Watching for changes. {keys}\n")
}

/// `None` means that the user quits.
fn wait(watch: &mut Watch, keyboard: Option<&Keyboard>) -> io::Result<Option<Request>> {
    while !is_interrupted() {
        if let Some(changes) = watch.poll() {
            return Ok(Some(Request::Changed(changes)));
        }
        match keyboard.map_or(Ok(None), |keyboard| keyboard.key(Duration::ZERO))? {
            Some('a') => return Ok(Some(Request::All)),
            Some('f') => return Ok(Some(Request::Failed)),
            Some('u') => return Ok(Some(Request::Update)),
            Some('q') => break,
            _ => {}
        }
    }
    Ok(None)
}
