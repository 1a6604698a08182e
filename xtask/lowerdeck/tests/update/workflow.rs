//! Which files an update takes on, the RUN lines that it understands, and its modes.

use expect_test::expect;
use lowerdeck::update::Reach;

use crate::replay::{IR, MLIR, Replay};
use crate::support::Suite;
use crate::tools::{ADD, NOTE, RUN, suite, update, update_well};

const HAND_WRITTEN: &str = "; RUN: echo unknown | FileCheck %s\n; CHECK: unknown\n";

/// `a.ll` and `b.ll` are generated. The first is stale and fails; the second is stale but passes.
fn stale_suite() -> Suite {
    let test = format!("{RUN}{ADD}");
    let suite = suite(&[("a.ll", &test), ("b.ll", &test), ("hand.ll", HAND_WRITTEN)]);
    update(&suite, ".").has("2 updated, 1 left alone");
    suite.write("a.ll", suite.read("a.ll").replace("%y = add", "%y = sub"));
    suite.write("b.ll", suite.read("b.ll").replace("%x", "%z"));
    suite
}

#[test]
fn a_folder_is_searched_for_generated_and_new_tests_only() {
    let test = |first: &str| format!("{first}\n{RUN}{ADD}");
    let suite = suite(&[
        ("new.ll", &test("")),
        ("hand.ll", HAND_WRITTEN),
        ("never.ll", &test("; NOTE: Do not autogenerate")),
        ("other.ll", &test(&NOTE.replace("_test_", "_mca_test_"))),
        ("plain.ll", "; RUN: true\n"),
        ("rare.ll", &test("; REQUIRES: rare")),
        ("xfail.ll", &test("; XFAIL: *")),
    ]);
    update(&suite, ". -u").has("0 updated, 7 left alone");
    expect![[r#"
        left alone: hand.ll: its checks are not generated
        left alone: never.ll: its first line says not to generate checks
        updated: new.ll
        left alone: other.ll: utils/update_mca_test_checks.py generates it; `--force-update` takes it over
        left alone: plain.ll: no RUN line has FileCheck read it
        left alone: rare.ll: requires rare
        left alone: xfail.ll: it is expected to fail
        1 updated, 6 left alone
    "#]].assert_eq(&update(&suite, ". -v").exits(0).text);
    update(&suite, "hand.ll other.ll rare.ll xfail.ll --force-update").has("4 updated");
    update(&suite, "never.ll")
        .exits(0)
        .has("left alone: never.ll");
}

#[test]
fn check_and_diff_write_nothing() {
    let suite = stale_suite();
    let before = suite.read("a.ll");
    expect![[r#"
        --- a.ll
        +++ a.ll
        @@ -3,7 +3,7 @@
         define i32 @f(i32 %x) {
         ; CHECK-LABEL: define i32 @f(
         ; CHECK-SAME: i32 [[X:%.*]]) {
        -; CHECK-NEXT:    [[Y:%.*]] = add i32 [[X]], 1
        +; CHECK-NEXT:    [[Y:%.*]] = sub i32 [[X]], 1
         ; CHECK-NEXT:    ret i32 [[Y]]
         ;
           %y = sub i32 %x, 1
        not checked: hand.ll: its checks are not generated
        Run `lowerdeck update` on the same paths to refresh the stale checks.
        1 stale, 1 not generated
    "#]]
    .assert_eq(&update(&suite, "a.ll hand.ll --check").exits(1).text);
    update(&suite, ". --diff").exits(0).has("2 to update");
    suite.run("test --path ../bin .").exits(1);
    assert_eq!(suite.read("a.ll"), before);
}

#[test]
fn test_update_refreshes_only_generated_tests_that_fail() {
    let suite = stale_suite();
    let passing = suite.read("b.ll");
    suite
        .run("test --path ../bin . --update")
        .exits(0)
        .has("updated: a.ll")
        .has("3 passed");
    assert_eq!(suite.read("b.ll"), passing);

    let broken = HAND_WRITTEN.replace(": unknown", ": other");
    suite.write("hand.ll", &broken);
    suite
        .run("test --path ../bin . --update")
        .exits(1)
        .lacks("updated:");
    assert_eq!(suite.read("hand.ll"), broken);
}

#[test]
fn one_failure_does_not_stop_the_rest() {
    let suite = suite(&[
        ("a.ll", &format!("{RUN}; RUN: false\n{ADD}")),
        ("b.ll", &format!("{RUN}{ADD}")),
    ]);
    update(&suite, ".")
        .exits(1)
        .has("updated: b.ll")
        .has("1 updated, 1 failed");
}

#[test]
fn the_runners_language_works() {
    for runs in [
        "; DEFINE: %{tool} = opt %s\n; RUN: %{tool} | \\\n; RUN:   FileCheck %s\n",
        "; RUN: %if false %{ false %} %else %{ opt %s | FileCheck %s %}\n",
        "; RUN: opt %s > %t\n; RUN: FileCheck %s < %t\n",
        "; RUN: opt %s > %t && FileCheck --input-file=%t %s\n",
        "; RUN: opt %s -e 's/a|b/c/' | cat | FileCheck %s\n; RUN: echo no | not FileCheck %s\n",
    ] {
        let suite = suite(&[("a.ll", &format!("{runs}{ADD}"))]);
        update_well(&suite, "");
        suite.write("a.ll", suite.read("a.ll").replace("%y = add", "%y = sub"));
        update_well(&suite, "");
        assert!(
            suite
                .read("a.ll")
                .contains("; CHECK-NEXT:    [[Y:%.*]] = sub i32"),
            "{runs}"
        );
    }
}

#[test]
fn tool_binary_takes_the_tools_place() {
    let suite = suite(&[
        ("a.ll", &format!("{RUN}{ADD}")),
        ("new/opt-23", "#!/bin/sh\nopt $1 -e s/add/mul/"),
    ]);
    update(&suite, "a.ll --opt-binary new/opt-23").exits(0);
    assert!(suite.read("a.ll").contains("]] = mul"));
}

#[test]
fn review_needs_a_terminal() {
    update(&stale_suite(), ". --review")
        .exits(2)
        .has("needs a terminal");
}

#[test]
fn help_has_examples() {
    suite(&[])
        .run("update --help")
        .exits(0)
        .has("Examples:")
        .has("--check-globals");
}

#[test]
fn a_test_without_check_lines_need_not_be_new() {
    let suite = suite(&[
        (
            "a.ll",
            "; RUN: echo a | FileCheck %s --implicit-check-not=b\n",
        ),
        ("b.ll", "; RUN: false | FileCheck %S/checks.txt\n"),
        ("checks.txt", ""),
    ]);
    update(&suite, ". --check").exits(0).has("2 not generated");
}

#[test]
fn a_named_test_is_updated_although_its_condition_fails() {
    let run = "; RUN: %if rare %{ opt %s | FileCheck %s %}\n";
    let suite = suite(&[("a.ll", &format!("{run}{ADD}"))]);
    update(&suite, ".").has("0 updated, 1 left alone");
    update(&suite, "a.ll").has("1 updated");
}

#[test]
fn only_a_known_generators_note_promises_a_refresh() {
    let suite = suite(&[
        ("generated.ll", &format!("\u{feff}{NOTE}\r\n{RUN}")),
        ("hand.ll", HAND_WRITTEN),
        ("late.ll", &format!("{RUN}{NOTE}\n")),
        ("other.ll", &NOTE.replace("_test_", "_mca_test_")),
    ]);
    let found = lowerdeck::discover(&[suite.path("")], &Default::default()).unwrap();
    let refreshed = found.tests.iter().map(lowerdeck::update::would_refresh);
    assert_eq!(Vec::from_iter(refreshed), [true, false, false, false]);
}

#[test]
fn a_tool_runs_again_only_if_the_new_checks_may_change_its_output() {
    let located = MLIR.replace('1', "loc(1)");
    for (tool, output, source, calls) in [
        ("opt", IR, IR, 1),
        ("tool", IR, IR, 2),
        ("my-opt", MLIR, MLIR, 1),
        ("my-opt -verify-diagnostics", MLIR, MLIR, 2),
        ("my-opt", &located, MLIR, 2),
    ] {
        assert_eq!(
            Replay::of(tool, output, source).update("").calls(),
            calls,
            "{tool}"
        );
    }
}

#[test]
fn a_broken_run_line_is_an_error_only_in_a_generated_test() {
    let test = Replay::of("opt 'open", IR, IR);
    assert!(test.report("", Reach::New).starts_with("left: no RUN line"));
    let test = test.edit("", &format!("{NOTE}\n"));
    assert!(test.report("", Reach::New).starts_with("refused: "));
}

#[test]
fn a_filecheck_that_is_negated_or_reads_another_file_gets_no_checks() {
    for command in ["not FileCheck %s", "FileCheck %S/../output0"] {
        let test = Replay::ir(IR).edit("FileCheck %s", command);
        assert!(
            test.report("", Reach::All)
                .contains("no RUN line has FileCheck read")
        );
    }
}

#[test]
fn an_unused_binary_is_refused_if_it_is_unknown_or_the_test_is_named() {
    for (binary, reach, is_refused) in [
        ("opt", Reach::All, false),
        ("llc", Reach::New, false),
        ("llc", Reach::All, true),
        ("other", Reach::New, true),
    ] {
        let report = Replay::of("tool", IR, IR).report(&format!("--tool-binary {binary}"), reach);
        assert_eq!(
            report.contains("is not named like"),
            is_refused,
            "{binary}: {report}"
        );
    }
}

#[test]
fn a_diff_leaves_out_what_lies_between_two_changes() {
    let functions = ["@f", "@g", "@h"].map(|name| ADD.replace("@f", name));
    let suite = suite(&[("a.ll", &format!("{RUN}{}", functions.concat()))]);
    update(&suite, "a.ll").exits(0);
    let stale = suite
        .read("a.ll")
        .replace("opt %s", "opt %s -e '/@[fh]/{n;s/add/sub/;}'");
    suite.write("a.ll", stale);
    update(&suite, "a.ll --diff")
        .has("@f(")
        .has("@h(")
        .lacks("@g(");
}
