//! Choosing and ordering tests.

use std::io::{BufRead, BufReader};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::Suite;

fn mixed() -> Suite {
    Suite::new(&[
        ("a.test", "RUN: true"),
        ("b.test", "RUN: true"),
        ("d/fails.test", "RUN: false"),
        ("d/slow.test", "RUN: sleep 0.5"),
    ])
}

#[test]
fn filters_pick_by_name() {
    let suite = mixed();
    suite
        .run("test . --filter D/ --filter-out slow")
        .ends(0, 1, 0);
    assert_eq!(
        suite.run("test . --filter 'suite/[ab]' --show-tests").text,
        "-- Available Tests --\n  suite :: a.test\n  suite :: b.test\n"
    );
    suite
        .run_command(
            suite
                .command("test . --filter d/")
                .env("LIT_OPTS", "--filter ':: a' -s"),
        )
        .ends(1, 0, 0)
        .lacks("PASS");
}

#[test]
fn with_a_default_suite_arguments_may_be_filters() {
    let suite = mixed();
    suite.run("test --suite . fails 'a\\.'").ends(1, 1, 0);
    suite.run("test --suite . a.test").ends(1, 0, 0);
    suite
        .run("test --suite . fails typo")
        .exits(2)
        .has("`typo` is no file or folder, and matches no test's name");
}

#[test]
fn failed_and_slow_tests_start_first() {
    let suite = mixed();
    suite
        .run("test . --time-tests")
        .has("s  suite :: d/slow.test");
    assert_eq!(
        suite.run("test . -j1").order()[..2],
        ["d/fails.test", "d/slow.test"]
    );
    suite.write("d/fails.test", "RUN: true");
    assert_eq!(
        suite.run("test . --filter-failed").order(),
        ["d/fails.test"]
    );
    suite
        .run("test . --filter-failed")
        .exits(2)
        .has("none of these tests failed");
}

#[test]
fn shards_are_disjoint_and_complete() {
    let suite = mixed();
    let shard = |n| suite.run(&format!("test . --shuffle --num-shards 3 --run-shard {n}"));
    let runs = [1, 2, 3].map(shard);
    let mut names: Vec<_> = runs.iter().flat_map(|run| run.order()).collect();
    names.sort_unstable();
    assert_eq!(names, ["a.test", "b.test", "d/fails.test", "d/slow.test"]);
    shard(4).exits(2).has("between 1 and");
}

#[test]
fn enough_failures_stop_the_run() {
    let suite = Suite::new(&[
        ("a.test", "RUN: false"),
        ("b.test", "RUN: sleep 100"),
        ("c.test", "RUN: sleep 100"),
    ]);
    suite
        .run("test . -j2 --max-failures 1")
        .ends(0, 1, 2)
        .has("2 skipped: the run was stopped");
}

#[test]
fn watching_reruns_what_a_change_touches() {
    let suite = Suite::new(&[
        ("bin/tool", "#!/bin/sh\n"),
        ("data", ""),
        ("plain.test", "RUN: true"),
        ("reads.test", "RUN: cat %S/data"),
        ("runs.test", "RUN: tool"),
    ]);
    let mut child = suite
        .command("test . --watch --path bin -j1")
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let mut round = || {
        Vec::from_iter(
            lines
                .by_ref()
                .take_while(|line| !line.starts_with("Watching"))
                .filter(|line| line.starts_with("PASS")),
        )
    };
    assert_eq!(round().len(), 3);
    for (file, text, test) in [
        ("plain.test", "RUN: :", "plain"),
        ("data", "new", "reads"),
        ("bin/tool", "#!/bin/sh\n:", "runs"),
        ("new.test", "RUN: :", "new"),
    ] {
        suite.write(file, text);
        assert_eq!(round(), [format!("PASS: suite :: {test}.test (1 of 1)")]);
    }
    suite.write("lowerdeck.toml", "timeout = 30");
    assert_eq!(round().len(), 4);
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    suite.finish(child).exits(0);
}

#[test]
fn the_program_explains_itself() {
    let suite = Suite::new(&[]);
    suite
        .run("--version")
        .exits(0)
        .has(env!("CARGO_PKG_VERSION"));
    for command in ["--help", "test --help", "lint --help"] {
        suite.run(command).exits(0).has("Examples:");
    }
    suite
        .run("completions bash")
        .exits(0)
        .has("--filter-failed");
}

#[test]
fn watching_keeps_failures_in_view_and_takes_keys() {
    use std::io::Write;

    let reads = "; RUN: cat %S/data | FileCheck %s\n";
    let suite = Suite::new(&[
        ("data", "old\n"),
        ("reads.test", reads),
        ("fails.test", "RUN: false"),
        ("passes.test", "RUN: true"),
    ]);
    suite.run("update reads.test").exits(0);
    let (mut keyboard, terminal) = crate::support::terminal();
    let modes = || rustix::termios::tcgetattr(&terminal).unwrap().local_modes;
    let modes_before = modes();
    let mut command = suite.command("test . --watch");
    let mut child = command
        .stdin(terminal.try_clone().unwrap())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let mut round_has = |part: &str| {
        let round = lines
            .by_ref()
            .take_while(|line| !line.contains("u to update"));
        let text = Vec::from_iter(round).join("\n");
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    };
    round_has("2 passed, 1 failed");
    suite.write("data", "new\n");
    round_has("0 passed, 1 failed, 0 skipped\n1 still failing from before:\n  suite :: fails.test");
    for (key, part) in [
        ("f", "0 passed, 2 failed"),
        ("u", "updated: reads.test"),
        ("a", "2 passed, 1 failed"),
    ] {
        keyboard.write_all(key.as_bytes()).unwrap();
        round_has(part);
    }
    suite.write("lowerdeck.toml", "half written");
    let stderr = BufReader::new(child.stderr.take().unwrap());
    assert!(stderr.lines().any(|line| line.unwrap().contains("error")));
    std::fs::remove_file(suite.path("lowerdeck.toml")).unwrap();
    round_has("2 passed, 1 failed");
    keyboard.write_all(b"q").unwrap();
    suite.finish(child).exits(1);
    assert_eq!(modes(), modes_before);
}
