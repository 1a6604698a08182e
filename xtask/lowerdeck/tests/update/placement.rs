//! Where checks go, and what becomes of the user's lines around them.

use lowerdeck::update::Reach;

use crate::replay::{ASSEMBLY, IR, MIR, MLIR, Replay, with_g};

#[test]
fn a_file_that_ends_disabled_keeps_its_last_lines_and_gets_new_checks_below_them() {
    let ir = with_g(IR);
    let output = format!("{ir}!0 = !{{i8 1}}\n");
    let disabled = "; UTC_ARGS: --disable\n; CHECK-NOT: mine\n;\n      !0 = !{}\n";
    for (args, part) in [
        ("--check-globals all", "!{i8 2}"),
        ("--include-generated-funcs", "ret i8 2"),
    ] {
        let test = Replay::of("opt", &output, &format!("{ir}{disabled}")).update(args);
        let first = test.text();
        let test = test.printing(0, &output.replace('1', "2")).update("");
        test.has(disabled).has(part);
        assert_eq!(test.text().lines().count(), first.lines().count());
    }
}

#[test]
fn variables_are_checked_once_above_the_first_function_even_if_that_is_left_out() {
    let ir = format!("@v = global i8 0\n{}", with_g(IR));
    for args in ["--check-globals all", "--check-globals all --function g"] {
        let test = Replay::ir(&ir).update(args);
        test.has(";.\ndefine i8 @f");
        assert_eq!(test.prefixes_of("@v"), "CHECK");
    }
}

#[test]
fn a_quote_in_a_comment_opens_no_string() {
    let source = IR.replace("{\n  ", "{\n  fence ; 5\"\n      ");
    Replay::of("opt", IR, &source)
        .update("")
        .has("5\"\n  ret i8 1\n}");
}

#[test]
fn a_function_without_checks_is_named_once_unless_the_user_chose_that() {
    let missing = "warning: @g is not in the output, so it has no checks\n";
    for (args, comment, expected) in [
        ("", "", missing),
        ("--function f", "", ""),
        ("", "; UTC_ARGS: -p\n", ""),
    ] {
        let test = Replay::of("opt", IR, &(with_g(IR) + comment));
        assert_eq!(test.report(args, Reach::All), expected);
        assert_eq!(test.report(args, Reach::All), "current\n");
    }
}

#[test]
fn a_new_function_in_assembly_moves_no_checks() {
    let test = Replay::of("llc", &with_g(ASSEMBLY), IR);
    assert!(
        test.report("", Reach::All)
            .contains("@g is new in the output")
    );
    test.has("{\n; CHECK-LABEL: f:");
}

#[test]
fn the_fields_above_a_body_of_mir_do_not_move_its_checks() {
    for field in ["tracksRegLiveness: true", "# Why."] {
        let source = MIR.replace("body:", &format!("{field}\nbody:"));
        let test = Replay::of("llc", MIR, &source).update("");
        test.has("bb.0:\n    ; CHECK-LABEL: name: f\n    ; CHECK: RET 1\n    RET 1\n");
    }
}

#[test]
fn checks_in_a_mir_file_take_the_comment_marker_of_their_place() {
    let test = Replay::of("llc", MIR, MIR).update("--include-generated-funcs");
    test.has("...\n# CHECK-LABEL: name: f\n# CHECK: bb.0:\n");

    let source = format!("--- |\n{IR}...\n");
    let test = Replay::new(&[("llc", "A", ASSEMBLY), ("llc", "B,C", MIR)], &source).update("");
    test.has("retq\n  ; B-LABEL: name: f\n")
        .has("line:\n# C: {{.*}}\n");
}

#[test]
fn an_mlir_declaration_with_attributes_needs_no_block() {
    let source = format!("func.func private @g() attributes {{pure}}\n{MLIR}");
    assert_eq!(
        Replay::of("my-opt", MLIR, &source).report("", Reach::All),
        ""
    );
}

#[test]
fn a_function_of_mir_with_nothing_to_check_is_named() {
    let mir = MIR.replace("    RET 1\n", "") + &MIR.replace(": f", ": g");
    let test = Replay::of("llc", &mir, &mir);
    assert!(test.report("", Reach::All).starts_with("warning: @f "));
    assert_eq!(test.prefixes_of("-LABEL:"), "CHECK");
}

#[test]
fn numbered_and_named_variables_form_one_group() {
    let test = Replay::ir(&format!("@0 = global i8 0\n@v = global i8 1\n{IR}"));
    test.update("--check-globals all")
        .has("i8 0\n; CHECK: @v =");
}
