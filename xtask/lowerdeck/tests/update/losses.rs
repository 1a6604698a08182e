//! What the user wrote stays, and no check goes or weakens without a word.

use crate::tools::{ADD, RUN, refused, suite, update, update_well};

#[test]
fn blanks_in_a_string_of_several_lines_stay() {
    let string = "c\"a  \n    b;\"";
    let test = format!("{RUN}@s = constant [10 x i8] {string}  \n{ADD}");
    let suite = suite(&[("a.ll", &test)]);
    update_well(&suite, "");
    assert!(suite.read("a.ll").contains(&format!("{string}\ndefine")));
}

#[test]
fn a_function_that_leaves_the_output_is_named() {
    let suite = suite(&[("a.ll", &format!("{RUN}{ADD}{}", ADD.replace("@f", "@g")))]);
    update_well(&suite, "").lacks("warning");
    let dropping = suite.read("a.ll").replace("opt %s", "opt %s -e '/@g/,$d'");
    suite.write("a.ll", dropping);
    update_well(&suite, "").has("@g is not in the output");
}

#[test]
fn a_check_beside_a_generated_block_is_named() {
    let suite = suite(&[("a.ll", &format!("{RUN}{ADD}"))]);
    update_well(&suite, "");
    suite.write(
        "a.ll",
        suite.read("a.ll").replace("%y\n}", "%y\n; CHECK: }\n}"),
    );
    update_well(&suite, "").has("this hand-written check goes: ; CHECK: }");
}

#[test]
fn a_check_that_a_filter_leaves_out_is_named() {
    let test = format!("{RUN}{}", ADD.replace("{\n", "{\n; CHECK: add\n"));
    update_well(&suite(&[("a.ll", &test)]), "--filter ret").has("goes: ; CHECK: add");
}

/// `text` with a comment above each check for a `ret`.
fn annotated(text: &str) -> String {
    let ret = "; CHECK-NEXT:    ret";
    text.replace(ret, &format!("; Why.\n; TODO: fold.\n{ret}"))
}

#[test]
fn a_comment_among_generated_checks_does_not_make_them_hand_written() {
    let run = "; RUN: opt %s > %t && FileCheck %s < %t\n";
    let suite = suite(&[("a.ll", &format!("{run}{ADD}"))]);
    update_well(&suite, "");
    suite.write(
        "a.ll",
        annotated(&suite.read("a.ll")).replace("%y = add", "%y = sub"),
    );
    update(&suite, ". --check").exits(1).has("1 stale");
}

#[test]
fn one_function_leaves_the_checks_below_a_comment_in_another() {
    let suite = suite(&[("a.ll", &format!("{RUN}{ADD}{}", ADD.replace("@f", "@g")))]);
    update_well(&suite, "--include-generated-funcs");
    suite.write("a.ll", annotated(&suite.read("a.ll")));
    update_well(&suite, "--function f");
    let text = suite.read("a.ll");
    for kept in ["; CHECK-NEXT:    ret", "; Why.\n; TODO: fold.\n"] {
        assert_eq!(text.matches(kept).count(), 2, "{text}");
    }
}

#[test]
fn an_operation_is_captured_only_where_it_already_is() {
    let call = |op: &str| format!("  call %T @dx.op.{op}()\n  %y =");
    let suite = suite(&[(
        "a.ll",
        &format!("{RUN}{}", ADD.replace("  %y =", &call("a"))),
    )]);
    update_well(&suite, "");
    let literal = suite.read("a.ll");
    let capture = r#"]] @[[DX_OP_A:[a-zA-Z0-9_$\"\\.-]*[a-zA-Z_$\"\\.-][a-zA-Z0-9_$\"\\.-]*]]("#;
    let captured = literal.replace("]] @dx.op.a(", capture);
    assert_ne!(captured, literal);

    suite.write("a.ll", &captured);
    update(&suite, "a.ll --check").exits(0).has("1 up to date");
    update_well(&suite, "--reset-variable-names");
    assert_eq!(suite.read("a.ll"), literal);

    suite.write("a.ll", captured.replace("  %y =", &call("b")));
    update_well(&suite, "");
    let text = suite.read("a.ll");
    assert!(
        text.contains(capture) && text.contains("]] @dx.op.b("),
        "{text}"
    );
}

#[test]
fn advice_fits_the_reason_why_checks_would_fail() {
    let run = |flags: &str| RUN.replace('\n', &format!(" {flags}\n{ADD}"));
    refused(&run("--match-full-lines"), "").has("do not suit `--match-full-lines`");
    refused(&run("").replace(", 1", ", 1 ; CHECK: add"), "").has("shares its line with IR");
    refused(
        &run("--check-prefixes=A,B"),
        "--no-generate-body-for-unused-prefixes",
    )
    .has("`--allow-unused-prefixes`");
}

#[test]
fn a_hand_written_block_is_taken_on_at_once_or_never() {
    let runs = format!("{RUN}; RUN: opt %s | cat | FileCheck %s --check-prefix=OWN\n");
    for (end, stays) in [(";\n", false), ("; Why.\n;\n; And why.\n", true)] {
        let own = format!("{{\n; OWN-LABEL: @f(\n; OWN: add\n{end}");
        let suite = suite(&[("a.ll", &format!("{runs}{}", ADD.replace("{\n", &own)))]);
        update_well(&suite, "");
        assert_eq!(suite.read("a.ll").contains("; OWN: add\n"), stays);
    }
}

#[test]
fn checks_that_only_other_machines_run_stay() {
    let runs = "; RUN: opt %s | FileCheck %s --check-prefix=A
; RUN: %if false %{ opt %s -e s/1$/2/ | FileCheck %s --check-prefixes=B,UNUSED %}\n";
    let everywhere = runs.replace("false", "!false");
    let suite = suite(&[("a.ll", &format!("{everywhere}{ADD}"))]);
    update_well(&suite, "");
    let text = suite.read("a.ll").replace("!false", "false");
    assert!(text.contains("; B-LABEL:") && text.contains("; UNUSED:"));
    suite.write("a.ll", &text);
    update(&suite, "a.ll --check").exits(0);

    suite.write("a.ll", text.replace("%y = add", "%y = sub"));
    update_well(&suite, "").has("switches off the prefix B");
}
