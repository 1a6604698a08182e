//! Tests that hang, crash, leave processes behind or print for ever, and a hostile machine.

use std::fs;

use rustix::process::{Pid, Signal, kill_process, test_kill_process};

use crate::support::{Suite, wait_until};

/// Starts a process that would run for long, and notes its id.
const LINGERER: (&str, &str) = (
    "linger",
    "#!/bin/sh\necho $$ > \"$1.new\"; mv \"$1.new\" \"$1\"; exec sleep 100",
);

fn is_alive(suite: &Suite, pid_file: &str) -> bool {
    test_kill_process(Pid::from_raw(suite.read(pid_file).trim().parse().unwrap()).unwrap()).is_ok()
}

fn in_background(launcher: &str, pid_file: &str) -> String {
    format!(
        "RUN: sh -c '{launcher} %S/linger %S/{pid_file} & until test -e %S/{pid_file}; do sleep 0.01; done'\n"
    )
}

#[test]
#[cfg(target_os = "linux")]
fn no_process_outlives_its_test() {
    let first = [
        ("", "plain"),
        ("setsid", "session"),
        ("timeout 100", "group"),
    ]
    .map(|(launcher, file)| in_background(launcher, file));
    let suite = Suite::new(&[
        LINGERER,
        (
            "a.test",
            &(first.concat() + &in_background("env -i setsid", "bare")),
        ),
        (
            "b.test",
            "RUN: sh -c 'for f in plain session group; do while kill -0 $(cat %S/$f); do sleep 0.01; done; done'",
        ),
    ]);
    suite.run("test . -j1 --timeout 20").ends(2, 0, 0);
    assert!(!is_alive(&suite, "bare"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_daemon_lives_as_long_as_its_test() {
    let text =
        in_background("setsid", "pid") + "RUN: sleep 0.5\nRUN: sh -c 'kill -0 $(cat %S/pid)'";
    Suite::new(&[LINGERER, ("a.test", &text), ("b.test", "RUN: sleep 0.2")])
        .run("test . -j2")
        .ends(2, 0, 0);
}

#[test]
fn a_time_out_is_a_failure_that_ends_the_processes() {
    let suite = Suite::new(&[
        LINGERER,
        ("lowerdeck.toml", "timeout = 1"),
        (
            "a.test",
            "XFAIL: *\nRUN: sh -c '%S/linger %S/pid; :' | count 0",
        ),
    ]);
    suite
        .run("test .")
        .ends(0, 1, 0)
        .has("TIMEOUT: ")
        .has("still running")
        .has("timed out after 1 s");
    wait_until("the process is gone", || !is_alive(&suite, "pid"));
}

#[test]
fn a_built_in_command_cannot_hang_the_run() {
    let suite = Suite::new(&[
        ("a.test", "RUN: mkfifo %t\nRUN: cat %t"),
        ("b.test", "RUN: cat /dev/zero"),
        ("c.test", "RUN: :"),
    ]);
    suite
        .run("test . -j1 --timeout 0.5")
        .ends(1, 2, 0)
        .has("TIMEOUT: suite :: a.test")
        .has("TIMEOUT: suite :: b.test");
}

#[test]
fn a_signal_ends_the_processes_and_still_reports() {
    for signal in [Signal::INT, Signal::TERM] {
        let suite = Suite::new(&[
            LINGERER,
            ("a.test", "RUN: true"),
            ("b.test", "RUN: %S/linger %S/pid"),
            ("c.test", "RUN: true"),
        ]);
        let child = suite
            .command("test . -j1 -o report.json --xunit-xml-output report.xml")
            .spawn()
            .unwrap();
        wait_until("the test runs", || suite.path("pid").exists());
        kill_process(Pid::from_child(&child), signal).unwrap();
        suite
            .finish(child)
            .exits(1)
            .has("SKIPPED: suite :: b.test")
            .has("1 passed, 0 failed, 2 skipped");
        assert!(!is_alive(&suite, "pid"));
        assert_eq!(suite.verdicts("report.json").len(), 1);
        assert!(suite.read("report.xml").contains("<skipped"));
        assert_eq!(suite.home.join("tmp").read_dir().unwrap().count(), 0);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn endless_output_leaves_memory_flat() {
    let suite = Suite::new(&[
        ("a.test", "RUN: yes"),
        ("b.test", "RUN: yes >&2"),
        ("c.test", "RUN: yes | FileCheck %s\nCHECK: n"),
        (
            "d.test",
            "RUN: sh -c 'grep VmHWM /proc/$PPID/status' > %S/peak",
        ),
    ]);
    let run = suite.run("test . -j1 --timeout 0.7");
    assert!(run.ends(1, 3, 0).text.len() < 10_000);
    let kilobytes: usize = suite
        .read("peak")
        .split_whitespace()
        .nth(1)
        .unwrap()
        .parse()
        .unwrap();
    assert!(kilobytes < 80_000, "{kilobytes} kB");
}

#[test]
fn a_crash_fails_one_test() {
    let suite = Suite::new(&[
        ("a.test", "RUN: sh -c 'kill -ABRT 0'"),
        ("b.test", "RUN: true"),
    ]);
    suite
        .run("test .")
        .ends(1, 1, 0)
        .has("killed by signal 6 (SIGABRT)");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let suite = Suite::new(&[("a.test", "RUN: true"), ("b.test", "RUN: sleep 100")]);
    for args in [
        "test . -o report.json",
        "test . --show-tests",
        "lint .",
        "completions zsh",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            suite
                .run_command(suite.command(args).stdout(writer))
                .exits(141)
                .text,
            ""
        );
    }
    assert!(suite.path("report.json").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error_and_damages_nothing() {
    let suite = Suite::new(&[
        ("a.test", "RUN: echo a > /dev/full"),
        ("report.json", "old"),
    ]);
    suite
        .run("test . -o /dev/full")
        .exits(2)
        .has("echo: /dev/full: No space left")
        .has("0 passed, 1 failed")
        .has("cannot write /dev/full");

    let mut limited = suite.program("sh");
    limited.args([
        "-c",
        "trap '' XFSZ; ulimit -f 0; exec \"$0\" test . -o report.json",
        env!("CARGO_BIN_EXE_lowerdeck"),
    ]);
    suite
        .run_command(&mut limited)
        .exits(2)
        .has("cannot write report.json");
    assert_eq!(suite.read("report.json"), "old");
    assert_eq!(suite.path("").read_dir().unwrap().count(), 2);

    fs::remove_dir(suite.home.join("tmp")).unwrap();
    suite
        .run("test .")
        .ends(0, 1, 0)
        .has("cannot create ~/tmp/lowerdeck-");
}

#[test]
fn two_runs_at_once_share_no_files() {
    let suite = Suite::new(&[("a.test", "RUN: ln -s x %t && sleep 0.2")]);
    for child in [(); 2].map(|()| suite.command("test . -o report.json").spawn().unwrap()) {
        suite.finish(child).ends(1, 0, 0);
    }
    assert_eq!(suite.verdicts("report.json").len(), 1);
}

#[test]
fn there_is_a_time_limit_by_default() {
    let suite = Suite::new(&[("a.test", "RUN: true")]);
    suite.run("test -a .").has("time limit: 60 s");
    suite.write("lowerdeck.toml", "");
    suite.run("test -a .").has("time limit: 60 s");
}

#[test]
#[cfg(target_os = "linux")]
fn a_hang_up_stops_the_run_unless_it_is_under_nohup() {
    let suite = Suite::new(&[("a.test", "RUN: sh -c 'kill -HUP $PPID'\nRUN: sleep 0.3")]);
    let run = |wrapper: &[&str]| {
        let mut command = suite.program("env");
        command
            .args(wrapper)
            .args([env!("CARGO_BIN_EXE_lowerdeck"), "test", "."]);
        suite.run_command(&mut command)
    };
    run(&["--default-signal=HUP"])
        .exits(1)
        .has("0 passed, 0 failed, 1 skipped");
    run(&["nohup"]).ends(1, 0, 0);
}

#[test]
fn an_update_that_blocks_times_out_and_heeds_a_signal() {
    let text = "; RUN: mkfifo %t && touch %S/started\n; RUN: cat %t | FileCheck %s";
    let suite = Suite::new(&[("a.test", text)]);
    let child = suite.command("update a.test --timeout 0").spawn().unwrap();
    wait_until("the test runs", || suite.path("started").exists());
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    suite.finish(child).exits(1).has("interrupted");

    suite
        .run("update a.test --timeout 0.3")
        .exits(1)
        .has("timed out after 0.3 s");
    assert_eq!(suite.read("a.test"), text);
}

#[test]
fn many_workers_make_do_with_few_files() {
    let suite = Suite::new(&[]);
    for index in 0..24 {
        suite.write(
            &format!("{index}.test"),
            "RUN: sleep 0.1 | sort | sort | count 0",
        );
    }
    for limit in ["-Sn", "-n"] {
        let script = format!("ulimit {limit} 128; exec \"$0\" test . -j24");
        let mut limited = suite.program("sh");
        limited.args(["-c", &script, env!("CARGO_BIN_EXE_lowerdeck")]);
        suite.run_command(&mut limited).ends(24, 0, 0);
    }
}
