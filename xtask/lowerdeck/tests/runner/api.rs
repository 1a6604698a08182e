//! The library, as a test harness and the updater use it.

use lowerdeck::{Options, Verdict, discover};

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
            .ends_with("a.test:4: RUN: false\n$ false\nexit status 1")
    );
}
