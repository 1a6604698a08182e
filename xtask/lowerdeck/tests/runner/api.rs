//! The library, as a test harness and the updater use it.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use lowerdeck::{Abort, Control, Options, Scheduler, Test, Verdict, discover};

use crate::support::Suite;

#[test]
fn a_test_runs_with_extra_folders_on_its_path() {
    let suite = Suite::new(&[
        ("bin/tool", "#!/bin/sh\necho hi"),
        ("d/a.test", "RUN: tool | count 1"),
    ]);
    let run = |options| {
        discover(&[suite.path("")], &options).unwrap().tests[0]
            .run()
            .verdict
    };
    assert_eq!(run(Options::default()), Verdict::Fail);
    assert_eq!(
        run(Options {
            path: vec![suite.path("bin")],
            ..Options::default()
        }),
        Verdict::Pass
    );
}

#[test]
fn a_handler_takes_filechecks_place() {
    let suite = Suite::new(&[("a.test", "")]);
    let test = discover(&[suite.path("a.test")], &Options::default())
        .unwrap()
        .tests
        .remove(0);
    let text = "RUN: seq 3000000 | FileCheck one\n\nRUN: seq 2 > %t && not FileCheck two --input-file %t\nRUN: false";
    let mut calls = Vec::new();
    let script = test.script(text.as_bytes()).unwrap();
    let result = script.run_intercepting(|line, call| {
        calls.push((line, call.args[0].clone(), call.input.len(), call.negated))
    });
    assert_eq!(
        calls,
        [
            (1, "one".into(), 22_888_896, false),
            (3, "two".into(), 4, true)
        ]
    );
    assert!(
        result
            .unwrap_err()
            .to_string()
            .ends_with("a.test:4: RUN: false\nfalse: exit status 1")
    );
}

#[test]
fn a_blocked_test_times_out_in_the_library_too() {
    let suite = Suite::new(&[("a.test", "RUN: mkfifo %S/pipe\nRUN: cat %S/pipe")]);
    let options = Options {
        timeout: Some(Duration::from_millis(500)),
        ..Options::default()
    };
    let tests = discover(&[suite.path("a.test")], &options).unwrap().tests;
    assert_eq!(tests[0].run().verdict, Verdict::Timeout);
    // Lets the abandoned thread end, and remove its temporary folder.
    std::fs::write(suite.path("pipe"), "").unwrap();
}

#[test]
fn the_scheduler_keeps_the_order_and_survives_a_panic() {
    let suite = Suite::new(&[("a.test", ""), ("b.test", ""), ("c.test", "")]);
    let tests = discover(&[suite.path("")], &Options::default())
        .unwrap()
        .tests;
    let (sender, receiver) = mpsc::channel();
    let receiver = Mutex::new(receiver);
    // The first job can end only after the second has.
    let job = move |test: &Test, _: &Control| match test.relative_path().to_str() {
        Some("a.test") => receiver.lock().unwrap().recv().unwrap(),
        Some("b.test") => panic!("oops"),
        _ => sender.send(()).unwrap(),
    };
    let scheduler = Scheduler {
        jobs: NonZeroUsize::new(2),
        in_order: true,
        ..Scheduler::default()
    };
    let mut results = Vec::new();
    let finished = |index, result| {
        results.push((index, result));
        ControlFlow::Continue(())
    };
    scheduler.run(&tests, job, finished).unwrap();
    let panicked = Err(Abort::Panicked("oops".into()));
    assert_eq!(results, [(0, Ok(())), (1, panicked), (2, Ok(()))]);
}
