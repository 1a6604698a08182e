//! Tests that check less than they seem to.

use crate::support::{LIT_CONFIG, Suite};

fn suite(text: &str) -> Suite {
    let files = [
        ("lowerdeck.toml", "features.spirv-tools = false"),
        ("shared.txt", "CHECK: a\nCHECK-NXET: b\nOTHER-NEXT: c"),
    ];
    let suite = Suite::new(&files);
    suite.write(
        "a.test",
        text.replace(" // ", "\n; ")
            .replace("CHECKED", "RUN: echo a | FileCheck %s"),
    );
    suite
}

#[test]
fn each_mistake_is_reported_and_fails_the_test() {
    for (text, message) in [
        (
            "CHECKED // CHECK: a // CHECK-NXET: b",
            "3: error: `CHECK-NXET:` has an unknown suffix",
        ),
        (
            "CHECKED // CHECK: a // AVX: vaddps",
            "3: error: no RUN line enables the prefix `AVX`",
        ),
        (
            "CHECKED\nCHECK: a\nAVX: vaddps",
            "3: error: no RUN line enables the prefix `AVX`",
        ),
        (
            "RUN: true // CHECK: a // CHECK: b",
            "2: error: no FileCheck reads this file, so the prefix `CHECK` is idle and its 2 lines",
        ),
        (
            "RUN: echo a | FileCheck %S/shared.txt",
            "1: error: ~/suite/shared.txt:2: `CHECK-NXET:`",
        ),
        (
            "RUN: true // RUN : false",
            "2: error: `RUN :` is not a directive",
        ),
        (
            "RUN: not ls absent 2>&1 FileCheck %s // CHECK: a",
            "1: error: FileCheck is an argument here",
        ),
        (
            "RUN: not ls < %s absent 2>&1 FileCheck %s // CHECK: a",
            "1: error: FileCheck is an argument here",
        ),
        (
            "RUN: echo a FileCheck --check-prefix=A %s // A: a",
            "1: error: FileCheck is an argument here",
        ),
        (
            "RUN: echo a || FileCheck %s // CHECK: b",
            "1: error: FileCheck after `||` reads nothing",
        ),
        (
            "CHECKED ; true // CHECK: b",
            "1: error: the `;` after FileCheck discards its verdict",
        ),
        ("RUN: true // RUN cat %s", "did you mean `RUN:`?"),
        ("RUN: true // run: cat %s", "did you mean `RUN:`?"),
        ("RUN: true // RNU: cat %s", "did you mean `RUN:`?"),
        (
            "RUN: true // REQUIRE: spirv-tools",
            "did you mean `REQUIRES:`?",
        ),
        (
            "RUN: true // Requires: spirv-tools",
            "did you mean `REQUIRES:`?",
        ),
        ("RUN: true // XFAIL *", "did you mean `XFAIL:`?"),
        (
            "RUN: true // ALLOW-RETRIES: 2",
            "did you mean `ALLOW_RETRIES:`?",
        ),
        (
            "REQUIRES: spirv-tool // RUN: true",
            "1: error: nothing declares the feature `spirv-tool`; did you mean `spirv-tools`?",
        ),
        (
            "RUN: %if gpu %{ false %}",
            "nothing declares the feature `gpu`",
        ),
        (
            "RUN: true // This is THE END. // RUN: false",
            "2: error: lit takes this `END.` for the end",
        ),
        (
            "RUN: true // Tests the BACKEND. // RUN: true",
            "2: error: lit takes this `END.` for the end",
        ),
        (
            "RUN: true // Tests the BACKEND. // RUN : false",
            "2: error: lit takes this `END.` for the end",
        ),
    ] {
        let suite = suite(text);
        suite
            .run("lint a.test")
            .exits(1)
            .has(message)
            .has("1 checked, 1 to fix");
        suite.run("test a.test").ends(0, 1, 0).has(message);
    }
}

#[test]
fn sound_tests_are_left_alone() {
    for text in [
        "CHECKED // CHECK: a // NOTE: x // HLSL: this is what the shader does // Run: the pass twice // Requires: a GPU to be there",
        "CHECKED // CHECK: a // xCHECK: b // TODO-CHECK: c // RUNx: cat %s",
        "RUN: %if spirv-tools %{ echo a | FileCheck %s --check-prefix=VAL %} // VAL: a",
        "CHECKED // CHECK: a // PR1234: sext i1 // SEE: @f // CVE-2020-1: %x // xCHECK: load [[#ID:]] // XUN: cat %s",
        r#"CHECKED // CHECK: a // TL;DR: a = b // @s = c"; ERR: %d""#,
        "RUN: echo %%sum b | FileCheck %s --check-prefixes=FUN,REQUIRED // FUN: %sum // REQUIRED: b",
        "RUN: true; echo a | FileCheck %s && true // RUN: echo a > %t; false || FileCheck %s < %t // CHECK: a",
        "RUN: true || echo a | timeout 5 FileCheck %s // RUN: not grep FileCheck /dev/null // CHECK: a",
        "REQUIRES: spirv-tools // CHECKED // CHECK: a",
        "UNSUPPORTED: system-windows, target={{.*}} // RUN: true // END. // RUN: false",
        "DEFINE: %{check} = FileCheck %s -check-prefixes ONE,TWO // RUN: seq 2 | env A=1 %{check} // ONE: 1 // TWO: 2",
        "RUN: cp %s %t // RUN: echo a | FileCheck %t // CHECK: a",
        "RUN: true || sh -c 'echo a | FileCheck %s --check-prefix=SH' // SH: a",
    ] {
        let suite = suite(text);
        suite.run("lint a.test").exits(0);
        suite.run("test a.test").exits(0);
    }
}

#[test]
fn a_folder_can_settle_for_warnings() {
    let suite = Suite::new(&[
        ("lowerdeck.toml", "lint = 'warn'"),
        ("a.test", "RUN: true\n; CHECK: a"),
    ]);
    suite.run("test .").ends(1, 0, 0).has("a.test:2: warning:");
}

#[test]
fn line_endings_hide_no_mistake() {
    for ending in ["\r\n", "\r"] {
        let text = ["RUN: echo a | FileCheck %s", "CHECK: a", "CHECK-NXET: b"].join(ending);
        Suite::new(&[("a.test", &text)])
            .run("test .")
            .has("a.test:3: error: `CHECK-NXET:`");
    }
}

#[test]
fn wrong_arguments_do_not_satisfy_not() {
    for (text, message) in [
        ("RUN: not diff -q %s %s", "'diff': unsupported option -q"),
        (
            "RUN: not count one < %s",
            "'count': takes the expected number",
        ),
        (
            "RUN: not FileCheck %s --chek-prefix=A < %s",
            "--chek-prefix",
        ),
    ] {
        let run = suite(text).run("test .");
        run.ends(0, 1, 0)
            .has(message)
            .has("`not` does not excuse that");
    }
    suite("RUN: not diff -q %s %s 2>&1 | grep unsupported")
        .run("test .")
        .ends(1, 0, 0);
}

#[test]
fn filecheck_may_be_spelled_in_lower_case() {
    suite("RUN: echo a | filecheck %s // CHECK: a // CHECK-NEXT b // ARM: c")
        .run("lint a.test")
        .has("3: error: `CHECK-NEXT` has no colon")
        .has("4: error: no RUN line enables the prefix `ARM`");
}

#[test]
fn a_rule_is_allowed_by_a_line_a_suite_or_a_flag() {
    let text = "CHECKED // CHECK: a // lint: allow(mistyped-check, idle-prefix) // AVX: a // SSE: b // RNU: cat %s";
    let suite = suite(text);
    suite
        .run("lint .")
        .has("2 to fix")
        .has("`SSE`, so this line checks nothing [idle-prefix]");
    suite
        .run("lint . --allow idle-prefix")
        .has("1 to fix")
        .has("[mistyped-keyword]");
    suite.write(
        "lowerdeck.toml",
        "lint-allow = ['idle-prefix', 'mistyped-keyword']",
    );
    suite.run("test .").ends(1, 0, 0);
    suite.write("lowerdeck.toml", "lint-allow = ['idle']");
    suite
        .run("lint .")
        .exits(2)
        .has("lowerdeck.toml:1:")
        .has("`idle-prefix`");

    std::fs::remove_file(suite.path("lowerdeck.toml")).unwrap();
    suite.write(
        "lit.cfg",
        format!("{LIT_CONFIG}config.lint_allow = ['mistyped-keyword']"),
    );
    suite
        .run_command(&mut suite.lit_command("lint ."))
        .has("1 to fix")
        .has("`SSE`");
    suite.write(
        "lit.cfg",
        format!("{LIT_CONFIG}config.lint_allow = ['idle']"),
    );
    suite
        .run_command(&mut suite.lit_command("lint ."))
        .has("`idle`")
        .lacks("column");
}

#[test]
fn a_baseline_fails_only_new_findings() {
    let old = "RUN: echo a | FileCheck %s\nCHECK: a\nCHECK-NXET:\tb\n";
    let suite = Suite::new(&[("d/a.test", old), ("d/b.test", old), ("ci/other", "")]);
    suite
        .run("lint d --baseline ci/lint.txt")
        .exits(2)
        .has("cannot read ci/lint.txt");
    suite
        .run("lint d --baseline ci/lint.txt --write-baseline")
        .exits(0)
        .has("2 in the baseline");
    let accepted = "../d/a.test\tmistyped-check\tCHECK-NXET: b\n";
    assert_eq!(
        suite.read("ci/lint.txt"),
        accepted.to_owned() + &accepted.replace("a.test", "b.test")
    );

    suite.write(
        "ci/lint.txt",
        suite.read("ci/lint.txt").replace('\n', "\r\n"),
    );
    suite.write("d/a.test", format!("moved down\n{old}"));
    suite.write("d/b.test", format!("{old}CHECK-NXET: b"));
    let mut elsewhere = suite.command("lint . --baseline ../ci/lint.txt");
    suite
        .run_command(elsewhere.current_dir(suite.path("d")))
        .exits(1)
        .has("b.test:4: error")
        .has("1 to fix");

    suite.write("d/b.test", "RUN: true");
    suite.run("lint d/b.test --baseline ci/lint.txt --write-baseline");
    assert_eq!(suite.read("ci/lint.txt"), accepted);
}

#[test]
fn fix_mends_what_can_mean_only_one_thing() {
    let lines = [
        ("\u{feff}; RUN : true", "\u{feff}; RUN: true"),
        ("; RUN: echo a | FileCheck %s", ""),
        ("; REQUIRE: system-linux", "; REQUIRES: system-linux"),
        ("; CHECK-NXET: é", "; CHECK-NEXT: é"),
        ("\t; CHECK_SAME: a", "\t; CHECK-SAME: a"),
        ("é ; CHECK-NOT b", "é ; CHECK-NOT: b"),
        ("; CHEKC: c", "; CHECK: c"),
        ("; CHECK-DAG-SAME: d", ""),
        ("; CHECK-COUNT: e", ""),
        ("; CHECK ret", ""),
        ("; run: cat %s", ""),
    ];
    let suite = Suite::new(&[("a.test", &lines.map(|(old, _)| old).join("\r\n"))]);
    suite
        .run("lint .")
        .has("10 to fix, 6 of which --fix can mend");
    suite.run("lint . --fix").exits(1).has("4 to fix, 6 fixed");
    let mended = lines.map(|(old, new)| if new.is_empty() { old } else { new });
    assert_eq!(suite.read("a.test"), mended.join("\r\n"));
}

#[test]
fn an_allowed_finding_does_not_hide_a_lost_verdict() {
    let run_line = "RUN: true %if gpu %{ a %} || FileCheck %s";
    let suite = suite(&format!("lint: allow(unknown-feature) // {run_line}"));
    suite.run("lint .").has("1 to fix").has("[lost-verdict]");
    suite.run("test .").ends(0, 1, 0);
}
