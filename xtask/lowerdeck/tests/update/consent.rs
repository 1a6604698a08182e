//! A test checks less than before only if the user names it, or says yes in `--review`.

use std::io::Write;

use lowerdeck::update::{Flags, Plan, Reach};

use crate::support::{Run, Suite, terminal};
use crate::tools::{ADD, NOTE, RUN, suite, update, update_well};

/// A suite whose generated `a.ll`, with the functions `f` and `g`, has been through `edit`.
fn edited(flags: &str, edit: impl Fn(String) -> String) -> Suite {
    let suite = suite(&[("a.ll", &format!("{RUN}{ADD}{}", ADD.replace("@f", "@g")))]);
    update_well(&suite, flags);
    suite.write("a.ll", edit(suite.read("a.ll")));
    suite
}

fn guarded(test: String) -> String {
    test.replacen("  %y = add", "; CHECK-NOT: udiv\n  %y = udiv", 1)
}

/// Neither a folder's update nor `test --update` touches the test, and naming it does.
#[track_caller]
pub(crate) fn needs_consent(suite: &Suite, name: &str, reason: &str) {
    let before = suite.read(name);
    for command in ["update .", &format!("test --update {name}")] {
        let run = suite.run(&format!("{command} --path ../bin"));
        run.exits(1).has(reason).has("would check less than before");
        assert_eq!(suite.read(name), before);
    }
    update(suite, name).exits(0).has("1 updated");
}

fn review(suite: &Suite, answers: &str) -> Run {
    let (mut keyboard, terminal) = terminal();
    keyboard.write_all(answers.as_bytes()).unwrap();
    suite.run_command(
        suite
            .command("update --path ../bin . --review")
            .stdin(terminal),
    )
}

#[test]
fn a_check_that_a_person_added_stays() {
    needs_consent(&edited("", guarded), "a.ll", "goes: ; CHECK-NOT: udiv");
    for check in ["CHECK: mul", "CHECK-DAG: mul", "CHECK-NOT: ret"] {
        let ret = "; CHECK-NEXT:    ret";
        let among = |test: String| {
            let test = test.replacen(ret, &format!("; {check}\n{ret}"), 1);
            test.replace("%y = add", "%y = sub")
        };
        needs_consent(&edited("", among), "a.ll", check);
    }
}

#[test]
fn a_new_function_with_hand_written_checks_is_not_converted() {
    let third = ADD.replace(
        "@f(i32 %x) {",
        "@h(i32 %x) {\n; CHECK-LABEL: @h(\n; CHECK: shl",
    );
    needs_consent(&edited("", |test| test + &third), "a.ll", "; CHECK: shl");
}

#[test]
fn a_function_that_vanishes_keeps_its_checks() {
    for flags in ["", "--include-generated-funcs"] {
        let dropping = |test: String| test.replace("opt %s", "opt %s -e '/@g/,$d'");
        let reason = "a.ll:2: warning: @g is not in the output";
        needs_consent(&edited(flags, dropping), "a.ll", reason);
    }
}

#[test]
fn a_function_may_not_vanish_from_one_run_line_either() {
    let runs = "; RUN: opt %s | FileCheck %s --check-prefixes=CHECK,A
; RUN: opt %s -e '' | FileCheck %s --check-prefixes=CHECK,B\n";
    let suite = suite(&[("a.ll", &format!("{runs}{ADD}{}", ADD.replace("@f", "@g")))]);
    update_well(&suite, "");
    suite.write("a.ll", suite.read("a.ll").replace("''", "'/@g/,$d'"));
    needs_consent(&suite, "a.ll", "a.ll:3: warning: @g is not in the output");
}

#[test]
fn renaming_a_function_loses_nothing() {
    let suite = edited("", |test| {
        test.replace("\ndefine i32 @g", "\ndefine i32 @h")
    });
    update(&suite, ".").exits(0).lacks("warning");
    assert!(suite.read("a.ll").contains("LABEL: define i32 @h("));
}

#[test]
fn a_reviewer_decides_on_each_loss_even_after_all() {
    let suite = edited("", |test| test.replace("%y = add", "%y = sub"));
    let lossy = edited("", guarded).read("a.ll");
    suite.write("b.ll", suite.read("a.ll"));
    suite.write("c.ll", &lossy);
    review(&suite, "an")
        .exits(0)
        .has("(1 of 3)")
        .has("(3 of 3)")
        .has("2 updated, 1 left alone");
    review(&suite, "x?q")
        .exits(0)
        .has("(1 of 1)")
        .has("still stale: c.ll\n0 updated");
    assert_eq!(suite.read("c.ll"), lossy);
    review(&suite, "y\n").has("CHECK-NOT").has("updated: c.ll");
}

#[test]
fn an_arrow_or_a_function_key_is_no_answer() {
    let suite = edited("", |test| test.replace("%y = add", "%y = sub"));
    // Up in both of its spellings, Ctrl-Up, F1 on Linux's console, and Alt-Y.
    review(&suite, "\x1b[A\x1bOA\x1b[1;5A\x1b[[A\x1byn").has("0 updated, 1 left alone");
}

#[test]
fn the_end_of_the_reviewers_input_is_no_yes() {
    let suite = edited("", guarded);
    review(&suite, "\u{4}").exits(0).has("0 updated");
}

#[test]
fn an_expected_failure_is_overwritten_only_on_request() {
    let wishful = |test: String| test.replace("]] = add", "]] = shl") + "; XFAIL: *\n";
    let suite = edited("", wishful);
    let before = suite.read("a.ll");
    update(&suite, ".").has("left alone: a.ll: it is expected to fail");
    suite.run("test --path ../bin --update a.ll").exits(0);
    review(&suite, "n\n").has("is expected to fail, but passes");
    assert_eq!(suite.read("a.ll"), before);
    review(&suite, "y\n").has("1 updated");

    suite.write("a.ll", before);
    update(&suite, "a.ll")
        .has("1 updated")
        .has("is expected to fail, but passes");
}

#[test]
fn a_program_must_accept_losses_before_it_writes() {
    let suite = edited("", guarded);
    let options = lowerdeck::Options {
        path: vec![suite.path("../bin")],
        ..Default::default()
    };
    let test = &lowerdeck::discover(&[suite.path("")], &options)
        .unwrap()
        .tests[0];
    let Ok(Plan::Change(mut change)) = test.plan_update(&Flags::default(), Reach::New) else {
        panic!("the test is stale");
    };
    assert_eq!(change.losses().len(), 1);
    assert!(change.write().is_err() && suite.read("a.ll").contains("CHECK-NOT"));
    change.accept_losses();
    change.write().unwrap();
    assert_eq!(suite.read("a.ll"), change.text());
}

#[test]
fn the_closing_line_counts_generated_tests_that_were_not_checked() {
    let suite = edited("", |test| test);
    let generated = suite.read("a.ll");
    suite.write(
        "other.ll",
        generated.replace(NOTE, &NOTE.replace("_test_", "_mca_test_")),
    );
    suite.write("rare.ll", generated + "; REQUIRES: rare\n");
    suite.write("plain.ll", "; RUN: true\n");
    assert_eq!(
        update(&suite, ". --check").exits(0).text,
        "0 stale, 1 up to date, 1 not generated, 2 generated but could not be checked\n"
    );
}
