//! How the RUN lines of a lit suite run, in the internal shell and in bash.

use crate::lit_config::run;
use crate::support::{LIT_CONFIG, Suite, llvm_tools};

#[test]
fn an_external_shell_has_the_built_in_tools() {
    let files = [
        (
            "it's $a.test",
            "RUN: x=$(echo hi)\nRUN: (echo $x) | FileCheck %s\nRUN: not false\nRUN: seq 2 | not count 1\nCHECK: hi",
        ),
        ("b.test", "RUN: true\nRUN: false | true\nRUN: true"),
    ];
    run(
        "config.test_format = lit.formats.ShTest(True)",
        &files,
        "test .",
    )
    .ends(1, 1, 0)
    .has("b.test:2: RUN: false | true");
}

#[test]
fn a_parallelism_group_is_kept_apart() {
    let config = "lit_config.parallelism_groups['one'] = 1\nconfig.parallelism_group = 'one'";
    let text = "RUN: ln -s x %S/busy && sleep 0.1 && rm %S/busy";
    run(config, &[("a.test", text), ("b.test", text)], "test -j2 .").ends(2, 0, 0);
}

#[test]
fn two_runs_of_a_test_take_turns() {
    let suite = Suite::new(&[
        ("lit.cfg", LIT_CONFIG),
        ("a.test", "RUN: ln -s x %t && sleep 0.3 && rm %t"),
    ]);
    let children = [(); 2].map(|()| suite.lit_command("test .").spawn().unwrap());
    for child in children {
        suite.finish(child).ends(1, 0, 0);
    }
}

#[test]
fn an_external_shell_still_gets_the_diff_and_the_annotation() {
    let config = format!("{LIT_CONFIG}config.test_format = lit.formats.ShTest(True)");
    let suite = Suite::new(&[
        ("lit.cfg", &config),
        ("a.test", "RUN: echo ret 0 | FileCheck %s\nCHECK: ret 1"),
    ]);
    let run = suite.run_command(suite.lit_command("test .").env("GITHUB_ACTIONS", "true"));
    run.has("--- expected").has("::error file=a.test,line=2,");
}

#[test]
fn an_external_shell_stops_on_set_e() {
    let files = [("a.test", "RUN: set -e\nRUN: false; true")];
    run(
        "config.test_format = lit.formats.ShTest(True)",
        &files,
        "test .",
    )
    .ends(0, 1, 0);
}

#[test]
fn wrong_arguments_satisfy_not_as_in_lit() {
    run("", &[("a.test", "RUN: not diff -q %s %s")], "test .").ends(1, 0, 0);
}

#[test]
fn an_xfail_test_has_to_start() {
    let files = [
        ("a.test", "XFAIL: *\nRUN: false > %t"),
        ("Output", "a file"),
    ];
    run("", &files, "test .").ends(0, 1, 0).has("cannot create");
}

#[test]
fn a_command_substitution_cannot_satisfy_not() {
    let files = [
        ("a.test", "RUN: not grep \"$(echo a)\" %s"),
        ("b.test", "RUN: echo \"$(CC)\" `a`"),
    ];
    run("", &files, "test .")
        .ends(1, 1, 0)
        .has("FAIL: suite :: a.test")
        .has("no command substitution");
}

#[test]
fn a_filecheck_in_the_background_is_waited_for() {
    let config = format!(
        "config.substitutions.append(('%check', '{}/FileCheck'))",
        llvm_tools().display()
    );
    let files = [(
        "a.test",
        "RUN: sh -c 'sleep 2.2; echo b' | %check %s &\nRUN: true\nCHECK: a",
    )];
    run(&config, &files, "test .")
        .ends(0, 1, 0)
        .has("a.test:1: RUN")
        .has("failed in the background");
}

#[test]
fn filecheck_gets_the_diff_in_bash_however_it_is_spelled() {
    let real = llvm_tools().join("FileCheck").display().to_string();
    let config = format!("{LIT_CONFIG}config.test_format = lit.formats.ShTest(True)");
    let lower_case = "#!/bin/sh\necho \"$1:3: error: no match\" >&2; exit 1";
    let suite = Suite::new(&[("lit.cfg", &config), ("bin/filecheck", lower_case)]);
    let run = |commands: &str| {
        suite.write(
            "a.test",
            format!("RUN: true\nRUN: {commands}\nCHECK: ret 1"),
        );
        suite.run_command(&mut suite.lit_command("test . --path bin"))
    };
    for command in [
        format!("(echo note >&2; echo ret 0) | {real} %s"),
        format!("echo note >&2; echo ret 0 > %t; {real} %s --input-file %t"),
        format!("(echo note >&2; echo ret 0) | \"{real}\" %s"),
        "(echo note >&2; echo ret 0) | filecheck %s".into(),
    ] {
        let run = run(&command);
        run.ends(0, 1, 0)
            .has("- 3 CHECK   | ret 1")
            .has("stderr | note")
            .lacks("stderr | a.test");
    }
    run(&format!(
        "echo ret 1 | {real} %s && ! echo ret 0 | {real} %s"
    ))
    .ends(1, 0, 0);
    run(&format!("echo ret 0 | {real} %s || ls absent"))
        .ends(0, 1, 0)
        .lacks("+++ actual");
}
