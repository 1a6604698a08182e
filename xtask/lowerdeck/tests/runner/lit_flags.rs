//! The flags and variables that CI scripts pass to lit.

use serde_json::Value;

use crate::support::{LIT_CONFIG, Suite, lit};

const FILES: [(&str, &str); 6] = [
    ("fails.test", "RUN: false"),
    (
        "flaky.test",
        "RUN: echo >> %t\nRUN: test -s %t.last || not cp %t %t.last\nRUN: rm %t.last",
    ),
    ("passes.test", "RUN: true"),
    ("sub/marked.test", "XFAIL: *\nRUN: false"),
    ("sub/mended.test", "XFAIL: *\nRUN: true"),
    ("unsupported.test", "REQUIRES: system-aix\nRUN: true"),
];

fn report(suite: &Suite, name: &str) -> Value {
    serde_json::from_str(&suite.read(name)).unwrap()
}

/// Our own shell runs the first suite, and lit's Python the second.
#[test]
fn verdicts_and_exit_status_are_lits() {
    let patched = "import lit.TestRunner as runner\nplain = runner.executeShTest\nrunner.executeShTest = lambda *args: plain(*args)";
    for more in ["", patched] {
        for flags in [
            "--xfail 'fails.test;suite :: passes.test;sub/mended.test' --xfail-not sub/mended.test",
            "--exclude-xfail --xfail-not sub/marked.test --ignore-fail",
            "--max-retries-per-test=2 --filter flaky --skip-test-time-recording",
            "--no-execute --filter-out sub/",
            "--order lexical --max-tests 3 --report-failures-only",
        ] {
            let suite = Suite::new(&FILES);
            suite.write("lit.cfg", format!("{LIT_CONFIG}{more}"));
            let ours =
                suite.run_command(&mut suite.lit_command(&format!("test . -o ours.json {flags}")));
            _ = std::fs::remove_dir_all(suite.path("Output"));
            let mut command = suite.program(lit());
            command.args(shlex::split(&format!(". -o lit.json {flags}")).unwrap());
            let theirs = suite.run_command(command.arg("--path").arg(crate::support::llvm_tools()));
            assert_eq!(
                suite.verdicts("ours.json"),
                suite.verdicts("lit.json"),
                "{flags}"
            );
            assert_eq!(ours.code, theirs.code, "{flags}");
        }
    }
}

#[test]
fn every_flag_of_lit_is_known() {
    let suite = Suite::new(&[]);
    let help = suite.run_command(suite.program(lit()).arg("--help")).text;
    let usage = help.split("\n\n").next().unwrap();
    let flags = Vec::from_iter(
        usage
            .split(['[', ']', ' ', '|', '\n'])
            .filter(|word| word.starts_with('-')),
    );
    assert!(flags.len() > 50, "{usage}");
    for flag in flags {
        suite
            .run(&format!("test {flag}"))
            .lacks("unexpected argument");
    }
}

#[test]
fn variables_and_files_hold_flags() {
    let suite = Suite::new(&FILES);
    suite.write("flags", "\u{feff}--filter\r\nfails|mended\r\n");
    let mut command = suite.command("test . @flags");
    command
        .env("LIT_XFAIL", "fails.test")
        .env("LIT_XFAIL_NOT", "sub/mended.test");
    suite.run_command(&mut command).ends(2, 0, 0);
    suite
        .run("test . --filter absent --allow-empty")
        .ends(0, 0, 0);
}

#[test]
fn the_console_shows_what_is_asked_for() {
    let suite = Suite::new(&FILES);
    suite
        .run("test . -q --show-unsupported --show-xfail -r")
        .has("XFAIL tests:\n  XFAIL      sub/marked.test\nUNSUPPORTED tests:\n  UNSUPPORTED unsupported.test\n");
    let run = suite.run("test . --print-result-after=off --terse-summary");
    assert_eq!(run.text, "2 passed, 3 failed, 1 skipped\n");
    suite
        .run("test . -s --test-output=off")
        .has("FAIL: suite :: fails.test")
        .lacks("rerun:");
    assert_eq!(
        suite.run("test . --show-used-features").text,
        "system-aix\n"
    );
    suite.write(
        "lowerdeck.toml",
        "features.gpu = true\nsubstitutions.opt = 'my-opt'",
    );
    suite
        .run("test . --show-suites")
        .has("suite - 6 tests")
        .has("Features: gpu")
        .has("opt => my-opt");
}

#[test]
fn the_whole_run_has_a_time_limit() {
    let suite = Suite::new(&[("a.test", "RUN: sleep 100"), ("b.test", "RUN: true")]);
    suite
        .run("test . -j1 --max-time 0.2 --show-skipped")
        .ends(0, 0, 2)
        .has("SKIPPED    suite :: b.test");
    suite
        .run("test . --max-time 0")
        .exits(2)
        .has("no test would run");
}

#[test]
fn more_reports_are_written() {
    let suite = Suite::new(&[("a.test", "RUN: false"), ("b.test", "RUN: sleep 0.05")]);
    suite
        .run("test . --resultdb-output db.json --time-trace-output trace.json")
        .ends(1, 1, 0);
    let first = &report(&suite, "db.json")["tests"][0];
    assert_eq!(
        (first["status"].as_str(), first["expected"].as_bool()),
        (Some("FAIL"), Some(false))
    );
    // "a.test", in base 64.
    assert!(
        first["artifacts"].to_string().contains("\"YS50ZXN0"),
        "{first}"
    );
    let trace = report(&suite, "trace.json");
    let mut events = trace["traceEvents"].as_array().unwrap().iter();
    let slow = events
        .find(|event| event["name"] == "suite :: b.test")
        .unwrap();
    assert!(slow["dur"].as_u64().unwrap() >= 50_000);

    for _ in 0..2 {
        suite.run("test . -o out/report.json --use-unique-output-file-name");
    }
    assert_eq!(suite.path("out").read_dir().unwrap().count(), 2);
}

#[test]
fn lits_own_settings_reach_it() {
    let suite = Suite::new(&[
        ("my.cfg", LIT_CONFIG),
        ("d/my.local.cfg", "config.environment['A'] = '1'"),
        ("d/a.test", "RUN: printenv A LLVM_PROFILE_FILE"),
        ("b.test", "RUN: sh -c 'test -z \"$TMP\"'"),
    ]);
    let mut command = suite.lit_command("test . --config-prefix my --per-test-coverage");
    suite.run_command(&mut command).ends(1, 1, 0);
    suite
        .run_command(command.env("LIT_PRESERVES_TMP", "1"))
        .ends(2, 0, 0);
    suite
        .run("test . --vg")
        .exits(2)
        .has("need a suite that is configured for lit");
}
