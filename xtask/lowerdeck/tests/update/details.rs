//! The corners of the IR format and of the first line, in which LLVM's script is followed too.

use clap::Parser;
use expect_test::expect;
use lowerdeck::update::Reach;

use crate::replay::{Args, IR, Replay, with_g};
use crate::tools::{ADD, NOTE, RUN, check, refused, suite, update, update_well};

/// The flags that a new file records.
fn recorded(args: &str) -> String {
    let suite = suite(&[("a.ll", &format!("{RUN}{ADD}"))]);
    update_well(&suite, args);
    let note = suite.read("a.ll").lines().next().unwrap().to_owned();
    note.replace(NOTE, "").replace(" UTC_ARGS: ", "")
}

#[test]
fn the_note_leaves_out_defaults_and_quotes_what_it_must() {
    for (args, note) in [
        (
            "--tool opt --function-signature --check-globals smart",
            "--version 6",
        ),
        ("--version 1 --check-globals none", ""),
        (
            "--version 1 --function-signature --check-globals",
            "--function-signature --check-globals",
        ),
        (
            "--version 4 --check-globals --print-fixed-stack",
            "--check-globals all --version 4",
        ),
        (
            "--version 1 --prefix-filecheck-ir-name IR_",
            "--prefix-filecheck-ir-name IR_",
        ),
        (
            "--version 1 --prefix-filecheck-ir-name='a b'",
            "--prefix-filecheck-ir-name \"a b\"",
        ),
        (
            "--version 1 --prefix-filecheck-ir-name=-a",
            "--prefix-filecheck-ir-name=-a",
        ),
        (
            r#"--version 1 --filter 'ret|\\|"x' --filter 'ret|\\|"x'"#,
            r#"--filter "ret|\\\|\"x""#,
        ),
    ] {
        assert_eq!(recorded(args), note);
    }
}

#[test]
fn flags_that_agree_with_the_note_earn_no_warning() {
    let suite = suite(&[("a.ll", &format!("{RUN}{ADD}"))]);
    update_well(&suite, "--check-globals all");
    update(&suite, "a.ll --check-globals all").lacks("warning");
    update(&suite, "a.ll --check-globals none").has("overrule");
}

#[test]
fn only_a_name_like_a_numbers_capture_gets_the_clash_prefix() {
    let ir = "define void @f(i8 %tmp1, i8 %tmp, i8 %other1) {\n  ret void\n}\n";
    check(
        &format!("{RUN}{ir}"),
        "--prefix-filecheck-ir-name IR_",
        expect![[r#"
            ; NOTE UTC_ARGS: --prefix-filecheck-ir-name IR_ --version 6
            define void @f(i8 %tmp1, i8 %tmp, i8 %other1) {
            ; CHECK-LABEL: define void @f(
            ; CHECK-SAME: i8 [[IR_TMP1:%.*]], i8 [[TMP:%.*]], i8 [[OTHER1:%.*]]) {
            ; CHECK-NEXT:    ret void
            ;
              ret void
            }
        "#]],
    );
}

#[test]
fn blocks_at_the_end_have_captures_even_with_preserved_names() {
    check(
        &format!("{RUN}{ADD}"),
        "-p --include-generated-funcs",
        expect![[r#"
            ; NOTE UTC_ARGS: -p --include-generated-funcs --version 6
            define i32 @f(i32 %x) {
              %y = add i32 %x, 1
              ret i32 %y
            }
            ; CHECK-LABEL: define i32 @f(
            ; CHECK-SAME: i32 [[X:%.*]]) {
            ; CHECK-NEXT:    [[Y:%.*]] = add i32 [[X]], 1
            ; CHECK-NEXT:    ret i32 [[Y]]
            ;
        "#]],
    );
}

#[test]
fn variables_of_both_kinds_form_one_group_and_the_rest_two() {
    let globals = "@a = global i8 1\n@0 = global i8 2\n@b = global i8 3\n";
    let test = format!("{RUN}{globals}{ADD}attributes #0 = {{ cold }}\n!0 = !{{}}\n");
    check(
        &test,
        "--check-globals all",
        expect![[r#"
        ; NOTE UTC_ARGS: --check-globals all --version 6
        @a = global i8 1
        @0 = global i8 2
        @b = global i8 3
        ;.
        ; CHECK: @a = global i8 1
        ; CHECK: @[[GLOB0:[0-9]+]] = global i8 2
        ; CHECK: @b = global i8 3
        ;.
        define i32 @f(i32 %x) {
        ; CHECK-LABEL: define i32 @f(
        ; CHECK-SAME: i32 [[X:%.*]]) {
        ; CHECK-NEXT:    [[Y:%.*]] = add i32 [[X]], 1
        ; CHECK-NEXT:    ret i32 [[Y]]
        ;
          %y = add i32 %x, 1
          ret i32 %y
        }
        attributes #0 = { cold }
        !0 = !{}
        ;.
        ; CHECK: attributes #[[ATTR0:[0-9]+]] = { cold }
        ;.
        ; CHECK: [[META0:![0-9]+]] = !{}
        ;.
    "#]],
    );
}

#[test]
fn edited_names_of_labels_and_values_survive_a_change() {
    let ir = "define void @f(i8 %x) {\nentry:\n  br label %1\n1:\n  %2 = add i8 %x, 1\n  br label %1\n}\n";
    let suite = suite(&[("a.ll", &format!("{RUN}{ir}"))]);
    update_well(&suite, "");
    let edited = suite
        .read("a.ll")
        .replace("[[BB1", "[[LOOP")
        .replace("[[ENTRY", "[[START");
    let edited = edited.replace("[[X", "[[ARG").replace("[[TMP2", "[[NEXT");
    suite.write(
        "a.ll",
        edited.replace("\n  br label %1\n}", "\n  fence\n  br label %1\n}"),
    );
    update_well(&suite, "");
    expect![[r#"
        define void @f(i8 %x) {
        ; CHECK-LABEL: define void @f(
        ; CHECK-SAME: i8 [[X:%.*]]) {
        ; CHECK-NEXT:  [[START:.*:]]
        ; CHECK-NEXT:    br label %[[LOOP:.*]]
        ; CHECK-NEXT:  [[LOOP]]:
        ; CHECK-NEXT:    [[TMP2:%.*]] = add i8 [[X]], 1
        ; CHECK-NEXT:    fence
        ; CHECK-NEXT:    br label %[[LOOP]]
        ;
        entry:
          br label %1
        1:
          %2 = add i8 %x, 1
          fence
          br label %1
        }
    "#]]
    .assert_eq(suite.read("a.ll").split_once(RUN).unwrap().1);
}

#[test]
fn a_heading_alone_carries_its_labels_name() {
    let ir = "define void @f() {\n  br label %1\n1:\n  ret void\n}\n";
    let suite = suite(&[("a.ll", &format!("{RUN}{ir}"))]);
    update_well(&suite, "");
    let edited = suite.read("a.ll").replace("[[BB1", "[[EXIT");
    suite.write(
        "a.ll",
        edited.replace("\n  br label %1", "\n  br i1 true, label %1, label %1"),
    );
    update_well(&suite, "");
    assert!(suite.read("a.ll").contains("[[EXIT]]:"));
}

#[test]
fn a_value_does_not_take_an_old_name_that_an_argument_has_now() {
    let suite = suite(&[("a.ll", &format!("{RUN}{ADD}"))]);
    update_well(&suite, "");
    suite.write(
        "a.ll",
        suite.read("a.ll").replace("%y", "%z").replace("%x", "%y"),
    );
    update_well(&suite, "");
    expect![[r#"
        define i32 @f(i32 %y) {
        ; CHECK-LABEL: define i32 @f(
        ; CHECK-SAME: i32 [[Y:%.*]]) {
        ; CHECK-NEXT:    [[Z:%.*]] = add i32 [[Y]], 1
        ; CHECK-NEXT:    ret i32 [[Z]]
        ;
          %z = add i32 %y, 1
          ret i32 %z
        }
    "#]]
    .assert_eq(suite.read("a.ll").split_once(RUN).unwrap().1);
}

#[test]
fn converting_names_the_checks_that_no_block_covers() {
    let checks =
        "{\n; CHECK: add\n; CHECK: declare\n; CHECK: Function Attrs: cold\n; CHECK: x = !{}\n";
    let suite = suite(&[("a.ll", &format!("{RUN}{}", ADD.replace("{\n", checks)))]);
    let run = update_well(&suite, "");
    run.has("CHECK: declare")
        .has("Attrs: cold")
        .has("= !{}")
        .lacks("CHECK: add");
}

#[test]
fn a_check_below_the_code_is_no_part_of_the_block_above() {
    let suite = suite(&[("a.ll", &format!("{RUN}{ADD}"))]);
    update_well(&suite, "");
    let edited = suite.read("a.ll").replace(";\n  %y", "  %y");
    suite.write(
        "a.ll",
        edited.replace("\n  ret i32 %y", "\n; CHECK-NEXT:    }\n;\n  ret i32 %y"),
    );
    update(&suite, ".").exits(1).has("goes: ; CHECK-NEXT:    }");
}

#[test]
fn one_function_reindents_the_code_of_others_and_excuses_only_their_checks() {
    let test = format!("{RUN}{ADD}{}", ADD.replace("@f", "@g").replace("  ", "\t"));
    let suite = suite(&[("a.ll", &test)]);
    update_well(&suite, "--function f");
    assert!(!suite.read("a.ll").contains('\t'));
    refused(
        &test.replace(", 1\n  ret", ", 1 ; CHECK: mul\n  ret"),
        "--function f",
    );
}

#[test]
fn a_block_goes_on_below_a_comment_with_any_kind_of_generated_check() {
    let ir = "define void @f() {\n  br label %exit\n\nexit:\n  ret void\n}\n";
    for (version, check) in [(6, "; CHECK:       "), (7, "; CHECK-EMPTY:")] {
        let suite = suite(&[("a.ll", &format!("{RUN}{ir}"))]);
        update_well(&suite, &format!("--version {version}"));
        let annotated = suite
            .read("a.ll")
            .replace(check, &format!("; Why.\n{check}"));
        assert!(annotated.contains("Why."));
        suite.write(
            "a.ll",
            annotated
                .replace("\n\nexit:", "\nend:")
                .replace("%exit", "%end"),
        );
        update(&suite, ".").exits(0).lacks("warning");
    }
}

#[test]
fn a_check_with_a_doubled_marker_is_left_where_it_is() {
    let test = format!("{RUN}{}", ADD.replace("%y\n}", "%y\n;; CHECK: }\n}"));
    let suite = suite(&[("a.ll", &test)]);
    update_well(&suite, "").lacks("warning");
    assert!(suite.read("a.ll").contains("\n;; CHECK: }\n"));
}

#[test]
fn attributes_and_metadata_are_two_groups() {
    let test = format!("{RUN}{ADD}attributes #0 = {{ cold }}\n!0 = !{{}}\n");
    let suite = suite(&[("a.ll", &test)]);
    update_well(&suite, "--check-globals all");
    assert!(
        suite
            .read("a.ll")
            .contains("{ cold }\n;.\n; CHECK: [[META0")
    );
}

#[test]
fn a_hand_written_block_right_above_a_generated_one_is_the_users() {
    let suite = suite(&[("a.ll", &format!("{RUN}{ADD}"))]);
    update_well(&suite, "");
    let own = "; CHECK-LABEL: @other(\n; CHECK-NEXT: mine\n; CHECK-LABEL:";
    suite.write("a.ll", suite.read("a.ll").replace("; CHECK-LABEL:", own));
    update(&suite, ".").exits(1).has("goes: ; CHECK-NEXT: mine");
}

#[test]
fn recorded_flags_are_read_as_python_splits_them() {
    for name in [r"\f", "'f'", r#""f"''"#] {
        let note = format!("{NOTE} UTC_ARGS: --function {name}\n");
        let test = Replay::ir(IR).edit("", &note).update("");
        test.has("UTC_ARGS: --function f\n");
    }
}

#[test]
fn a_function_that_the_note_chooses_stays_chosen() {
    let test = Replay::ir(&with_g(IR)).update("");
    let test = test.edit("--version", "--function f --version");
    assert_eq!(test.report("", Reach::All), "current\n");
}

#[test]
fn filters_add_up_when_a_program_updates_its_flags() {
    let mut args = Args::parse_from(["--filter", "a"]);
    args.update_from(["--filter", "b", "--filter", "a"]);
    let patterns = args.flags.filters.0.iter().map(|filter| filter.1.as_str());
    assert_eq!(Vec::from_iter(patterns), ["a", "b"]);
}
