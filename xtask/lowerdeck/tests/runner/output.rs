//! What the user and CI get to see.

use std::io::Read;

use expect_test::expect;

use crate::support::{Run, Suite, llvm_programs, llvm_tools, terminal};

const MISMATCH: &str = r"; RUN: printf 'add i32\nret i32 0\n' | FileCheck %s
; CHECK: add i32
; CHECK-NEXT: ret i32 1";

#[test]
fn a_failure_says_where_what_and_how_to_go_on() {
    let suite = Suite::new(&[
        ("lowerdeck.toml", "features.gpu = false"),
        ("a b.test", MISMATCH),
        (
            "crash.test",
            "RUN: true\nRUN: sh -c 'echo oh no >&2; kill -SEGV $$' 2>&1 | FileCheck %s\nCHECK: a",
        ),
        ("expected.test", "XFAIL: *\nRUN: false"),
        ("gpu.test", "REQUIRES: gpu\nRUN: false"),
    ]);
    let run = suite.run_command(
        suite
            .command("test -j1 .")
            .env("LOWERDECK_COMMAND", "cargo xtask"),
    );
    expect![[r#"
        FAIL: suite :: a b.test (1 of 4)
          a b.test:1: RUN: printf 'add i32\nret i32 0\n' | FileCheck a\ b.test
          FileCheck: exit status 1
          a b.test:3: error: CHECK-NEXT: expected string not found in input
          --- expected: a b.test
          +++ actual:   <stdin>
          @@
            2 CHECK      1 | add i32
          - 3 CHECK-NEXT   | ret i32 1
                           |         ^
          +              2 | ret i32 0
                           |         ^
          rerun:  cargo xtask test 'a b.test'

        FAIL: suite :: crash.test (2 of 4)
          crash.test:2: RUN: sh -c 'echo oh no >&2; kill -SEGV $$' 2>&1 | FileCheck crash.test
          sh: killed by signal 11 (SIGSEGV)
          stderr | oh no
          rerun:  cargo xtask test crash.test

        XFAIL: suite :: expected.test (3 of 4)
        UNSUPPORTED: suite :: gpu.test (4 of 4)
        1 failed as expected
        1 skipped: requires gpu
        Failed tests:
          FAIL       suite :: a b.test
          FAIL       suite :: crash.test
        1 passed, 2 failed, 1 skipped
    "#]]
    .assert_eq(&run.exits(1).text);
}

#[test]
fn flags_choose_how_much_is_said() {
    let suite = Suite::new(&[("a.test", "RUN: echo hello")]);
    suite
        .run("test .")
        .has("PASS: suite :: a.test (1 of 1)")
        .lacks("hello");
    suite
        .run("test . -a")
        .has("RUN: echo hello\n  echo: exit status 0\n  stdout | hello");
    for flags in ["-s", "-q", "-svv"] {
        assert_eq!(
            suite.run(&format!("test . {flags}")).text,
            "1 passed, 0 failed, 0 skipped\n"
        );
    }
}

#[test]
fn colour_follows_the_environment_and_never_a_tool() {
    let suite = Suite::new(&[("a.test", r"RUN: sh -c 'printf \\033[2J; false'")]);
    let run = |variables: &[&str]| {
        suite.run_command(
            suite
                .command("test .")
                .envs(variables.iter().map(|name| (name, "1"))),
        )
    };
    run(&[]).lacks("\x1b");
    run(&["CLICOLOR_FORCE"]).has("\x1b[31m").lacks("\x1b[2J");
    run(&["CLICOLOR_FORCE", "NO_COLOR"]).lacks("\x1b");
}

#[test]
fn a_failed_tests_files_are_kept() {
    let suite = Suite::new(&[("a.test", "RUN: sh -c 'echo why >&2; false' 2> %t")]);
    let run = suite.run("test .");
    let folder = run
        .has("stderr | why")
        .text
        .split_once("files:  ~/")
        .unwrap()
        .1
        .lines()
        .next()
        .unwrap();
    assert!(suite.home.join(folder).join("Output/a.test.tmp").is_file());
}

#[test]
fn reports_keep_text_as_text() {
    let suite = Suite::new(&[
        (
            "d.1/<a>&.test",
            r"RUN: sh -c 'printf \]\]\>\\001\\357\\277\\277; false'",
        ),
        ("b.test", "UNSUPPORTED: true\nRUN: true"),
        ("c.test", "RUN: true"),
        (
            "e\u{ffff}.test",
            "RUN: echo \u{ffff} | FileCheck %s\nCHECK: a",
        ),
    ]);
    suite
        .run("test . -o out/report.json --xunit-xml-output out/report.xml")
        .ends(1, 2, 1);
    assert_eq!(
        Vec::from_iter(suite.verdicts("out/report.json").into_values()),
        ["UNSUPPORTED", "PASS", "FAIL", "FAIL"]
    );
    let xml = suite.read("out/report.xml");
    for part in [
        r#"name="&lt;a&gt;&amp;.test" classname="suite.d_1""#,
        "]]&gt;",
        r#"failures="2""#,
        "<skipped ",
        r#"skipped="1""#,
    ] {
        assert!(xml.contains(part), "no {part} in {xml}");
    }
    assert!(!xml.contains(['\u{1}', '\u{1b}', '\u{ffff}']));
}

#[test]
fn github_is_pointed_at_the_check_line() {
    let suite = Suite::new(&[("a,b.test", MISMATCH)]);
    let run = suite.run_command(
        suite
            .command("test .")
            .env("GITHUB_ACTIONS", "true")
            .env("GITHUB_WORKSPACE", &suite.home),
    );
    run.has("\n::stop-commands::").has("\n::error file=suite/a%2Cb.test,line=3,title=suite %3A%3A a%2Cb.test::CHECK-NEXT: expected string");
}

#[test]
fn a_terminal_gets_a_progress_bar_in_place_of_passes() {
    let (mut screen, terminal) = terminal();
    let suite = Suite::new(&[("a.test", "RUN: false"), ("b.test", "RUN: sleep 0.5")]);
    let child = suite
        .command("test -j1 .")
        .env("TERM", "xterm")
        .stdout(terminal)
        .spawn()
        .unwrap();
    let mut shown = Vec::new();
    // Linux reports the terminal's closing as an error.
    _ = screen.read_to_end(&mut shown);
    let run = Run {
        text: String::from_utf8(shown).unwrap(),
        ..suite.finish(child)
    };
    run.exits(1).has("] 1/2 ").has("\x1b[31mFAIL").lacks("PASS");
}

#[test]
fn a_tool_that_succeeds_is_heard_when_its_check_fails() {
    let text = "RUN: not sh -c 'echo forgot to merge >&2; false' | FileCheck %s\nCHECK: merge";
    Suite::new(&[("a.test", text)])
        .run("test .")
        .has("stderr | forgot to merge")
        .has("is empty");
}

#[test]
fn an_external_filecheck_gets_a_diff_from_any_input() {
    for (run, checks) in [
        ("seq 3 | FileCheck %s", "CHECK: 4"),
        ("seq 3 > %t && FileCheck %s < %t", "CHECK: 4"),
        ("seq 3 > in && FileCheck %s --input-file in", "CHECK: 4"),
        (
            "seq 3 | env FILECHECK_OPTS=--color FileCheck %s",
            "CHECK: 4",
        ),
        ("seq 3 | FileCheck %s --implicit-check-not=3", "CHECK: 1"),
    ] {
        let suite = Suite::new(&[("a.test", &format!("RUN: {run}\n{checks}"))]);
        suite
            .run_command(
                suite
                    .command("test . --external FileCheck --path")
                    .arg(llvm_tools()),
            )
            .ends(0, 1, 0)
            .has("--- expected: a.test")
            .has("3 | 3");
    }
}

#[test]
fn an_external_filecheck_keeps_its_verdict_and_its_own_words() {
    let suite = Suite::new(&[
        ("lax/FileCheck", "#!/bin/sh"),
        (
            "odd/FileCheck",
            "#!/bin/sh\necho \"$1:9:1: error: elsewhere\" >&2; false",
        ),
        ("a.test", "RUN: seq 3 | %S/lax/FileCheck %s\nCHECK: 4"),
        ("b.test", "RUN: seq 3 | %S/odd/FileCheck %s\nCHECK: 4"),
    ]);
    suite
        .run("test .")
        .ends(1, 1, 0)
        .has("error: elsewhere")
        .lacks("--- expected");
}

#[test]
fn a_report_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;

    let suite = Suite::new(&[("a.test", "RUN: true"), ("report.json", "old")]);
    let report = suite.path("report.json");
    std::fs::set_permissions(&report, PermissionsExt::from_mode(0o640)).unwrap();
    suite.run("test . -o report.json").ends(1, 0, 0);
    assert_eq!(suite.verdicts("report.json").len(), 1);
    let mode = report.metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o640);
}

#[test]
fn annotations_start_at_the_repository() {
    let suite = Suite::new(&[
        ("repo/.git/HEAD", ""),
        ("repo/sub/.git", ""),
        ("repo/sub/a.test", MISMATCH),
        ("repo/d/b.test", MISMATCH),
    ]);
    std::os::unix::fs::symlink(suite.path(""), suite.home.join("link")).unwrap();
    let command = |folder: &str| {
        let mut command = suite.command("test .");
        command
            .env("GITHUB_ACTIONS", "true")
            .current_dir(suite.path(folder));
        command
    };
    suite
        .run_command(&mut command("repo/d"))
        .has("::error file=d/b.test,");
    suite
        .run_command(command("repo/sub").env("GITHUB_WORKSPACE", suite.home.join("link")))
        .has("::error file=sub/a.test,");
}

#[test]
fn an_update_is_suggested_only_for_generated_checks_that_fail() {
    let note = |script: &str| format!("; NOTE: Assertions have been autogenerated by {script}\n");
    let ours = note("utils/update_test_checks.py");
    for (text, is_suggested) in [
        (ours.clone() + MISMATCH, true),
        (MISMATCH.into(), false),
        (note("other.py") + MISMATCH, false),
        (ours.clone() + &MISMATCH.replace("printf", "false"), false),
        (
            ours.clone() + "; RUN: echo a | FileCheck %S/other.txt",
            false,
        ),
    ] {
        let suite = Suite::new(&[("a.test", &text), ("other.txt", "CHECK: b")]);
        let run = suite.run("test .");
        let hint = "update: lowerdeck update a.test";
        assert_eq!(
            run.ends(0, 1, 0).text.contains(hint),
            is_suggested,
            "{text}"
        );
    }
}

#[test]
fn messages_that_miss_filecheck_get_a_hint() {
    let run = |tool: &str| {
        Suite::new(&[(
            "a.test",
            &format!("RUN: sh -c '{tool}' | FileCheck %s\nCHECK: a"),
        )])
        .run("test .")
    };
    run("echo a >&2").ends(0, 1, 0).has("`2>&1` before the `|`");
    run("echo b; echo c >&2").ends(0, 1, 0).lacks("2>&1");
}

#[test]
fn a_program_that_runs_twice_is_numbered() {
    Suite::new(&[("a.test", "RUN: test a && test -z a")])
        .run("test .")
        .has("test #2: exit status 1");
}

#[test]
fn several_passes_come_with_the_command_that_shows_their_changes() {
    let module = "; CHECK: absent\ndefine i32 @f(i32 %x) {\n  %a = add i32 %x, 0\n  ret i32 %a\n}";
    let run = |command: &str| {
        let suite = Suite::new(&[("a b.ll", &format!("; RUN: {command}\n{module}"))]);
        let run = suite.run_command(suite.command("test . --path").arg(llvm_programs()));
        let shown = run
            .text
            .lines()
            .find_map(|line| line.strip_prefix("  passes: "))?;
        Some(suite.run_command(suite.program("sh").args(["-c", shown])))
    };
    let own_driver = format!(
        "ln -s {}/opt %t.halve\n; RUN: %t.halve -S -passes=verify,instcombine %s | FileCheck %s",
        llvm_programs().display()
    );
    for command in [
        "opt -S -passes=verify,instcombine %s | FileCheck %s",
        "opt < %s -O1 -S -o %t\n; RUN: FileCheck %s < %t",
        "cat %s | opt -S -passes 'default<O1>' | FileCheck %s",
        &own_driver,
    ] {
        run(command).unwrap().exits(0).has("-  %a = add i32 %x, 0");
    }
    assert!(run("opt -S -passes=instcombine %s | FileCheck %s").is_none());
}

#[test]
fn a_report_is_written_through_a_link_to_a_file_that_is_yet_to_be() {
    let suite = Suite::new(&[("a.test", "RUN: true")]);
    std::os::unix::fs::symlink("latest.json", suite.path("link.json")).unwrap();
    suite.run("test . -o link.json").exits(0);
    assert!(suite.path("link.json").is_symlink());
    assert!(suite.read("latest.json").contains("PASS"));
}
