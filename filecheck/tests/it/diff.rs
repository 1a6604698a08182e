//! The diff of a failure.

use expect_test::{Expect, expect};
use lowerdeck_filecheck::RowKind;

use crate::support::case;

/// Compares the diff's hunks.
fn check(checks: &str, input: &str, args: &[&str], expected: Expect) {
    let failure = case(checks, input, args)
        .run()
        .0
        .failure
        .expect("the check fails");
    let text = failure.diff().expect("it is a mismatch").render(false);
    expected.assert_eq(&text[text.find("@@").unwrap()..]);
}

const LERP: &str = "\
CHECK-LABEL: define float @lerp(
CHECK-SAME:    float [[X:%.*]], float [[Y:%.*]], float [[T:%.*]]) {
CHECK-NEXT:    [[D:%.*]] = fsub float [[Y]], [[X]]
CHECK-NEXT:    [[M:%.*]] = fmul float [[T]], [[D]]
CHECK-NEXT:    [[R:%.*]] = fadd float [[X]], [[M]]
CHECK-NEXT:    ret float [[R]]
";
const LERP_IR: &str = "\
define float @lerp(float %x, float %y, float %t) {
  %0 = fsub float %y, %x
  %1 = fmul float %t, %0
  %2 = fadd float %x, %1
  ret float %2
}
";

#[test]
fn every_mismatch_of_a_block_shows_with_its_captures() {
    let input = LERP_IR.replace("%y, %x", "%x, %y").replace("fadd", "fsub");
    check(
        LERP,
        &input,
        &[],
        expect![[r#"
        @@ define float @lerp(float %x, float %y, float %t) {
          1 CHECK-LABEL 1 | define float @lerp(float %x, float %y, float %t) {
        - 3 CHECK-NEXT    | %0 = fsub float %y, %x
                          |                 ^^  ^^
        +               2 | %0 = fsub float %x, %y
                          |                 ^^  ^^
          4 CHECK-NEXT  3 | %1 = fmul float %t, %0
        - 5 CHECK-NEXT    | %2 = fadd float %x, %1
                          |      ^^^^
        +               4 | %2 = fsub float %x, %1
                          |      ^^^^
          6 CHECK-NEXT  5 | ret float %2
                        6 | }
    "#]],
    );
}

#[test]
fn an_extra_line_shows_alone() {
    check(
        LERP,
        &LERP_IR.replace("  %1 =", "  fence acquire\n  %1 ="),
        &[],
        expect![[r#"
            @@ define float @lerp(float %x, float %y, float %t) {
              1 CHECK-LABEL 1 | define float @lerp(float %x, float %y, float %t) {
              3 CHECK-NEXT  2 | %0 = fsub float %y, %x
            +               3 | fence acquire
              4 CHECK-NEXT  4 | %1 = fmul float %t, %0
              5 CHECK-NEXT  5 | %2 = fadd float %x, %1
              6 CHECK-NEXT  6 | ret float %2
        "#]],
    );
}

#[test]
fn a_lost_line_does_not_fail_those_that_use_its_capture() {
    let input = LERP_IR
        .replace("  %1 = fmul float %t, %0\n", "")
        .replace("%1", "%0");
    check(
        LERP,
        &input,
        &[],
        expect![[r#"
        @@ define float @lerp(float %x, float %y, float %t) {
          1 CHECK-LABEL 1 | define float @lerp(float %x, float %y, float %t) {
          3 CHECK-NEXT  2 | %0 = fsub float %y, %x
        - 4 CHECK-NEXT    | [[M:%.*]] = fmul float %t, %0  <- not found
          5 CHECK-NEXT  3 | %2 = fadd float %x, %0
          6 CHECK-NEXT  4 | ret float %2
                        5 | }
    "#]],
    );
}

#[test]
fn a_wrong_signature_still_gives_its_captures() {
    check(
        LERP,
        &LERP_IR.replace("float %y, float", "half %y, float"),
        &[],
        expect![[r#"
            @@
            - 2 CHECK-SAME   |                    float %x, float %y, float %t) {
                             |                              ^^^^^
            +              1 | define float @lerp(float %x, half %y, float %t) {
                             |                              ^^^^
              3 CHECK-NEXT 2 | %0 = fsub float %y, %x
              4 CHECK-NEXT 3 | %1 = fmul float %t, %0
              5 CHECK-NEXT 4 | %2 = fadd float %x, %1
        "#]],
    );
}

#[test]
fn a_renamed_label_does_not_hide_its_block() {
    check(
        LERP,
        &LERP_IR
            .replace("@lerp", "@mix")
            .replace("ret float %2", "ret float %1"),
        &[],
        expect![[r#"
            @@
            - 1 CHECK-LABEL   | define float @lerp(
                              |              ^^^^^
            +               1 | define float @mix(float %x, float %y, float %t) {
                              |              ^^^^
              3 CHECK-NEXT  2 | %0 = fsub float %y, %x
              4 CHECK-NEXT  3 | %1 = fmul float %t, %0
              5 CHECK-NEXT  4 | %2 = fadd float %x, %1
            - 6 CHECK-NEXT    | ret float %2
                              |           ^^
            +               5 | ret float %1
                              |           ^^
                            6 | }
        "#]],
    );
}

#[test]
fn an_insertion_longer_than_the_window_shows_whole() {
    let input = LERP_IR.replace("  %1 =", &format!("{}  %1 =", "  nop\n".repeat(100)));
    let diff = case(LERP, input, &[])
        .run()
        .0
        .failure
        .unwrap()
        .diff()
        .unwrap();
    let count = |kind| {
        diff.hunks[0]
            .rows
            .iter()
            .filter(|row| row.kind == kind)
            .count()
    };
    assert_eq!((count(RowKind::Expected), count(RowKind::Actual)), (0, 100));
}

#[test]
fn forbidden_text_is_marked_wherever_it_stands() {
    let input = "start\n%p = alloca i32\n%q = alloca i8\nend\nundef\n";
    check(
        "CHECK: start\nCHECK-NOT: alloca\nCHECK: end\n",
        input,
        &["--implicit-check-not=undef"],
        expect![[r#"
            @@
              1 CHECK              1 | start
            - 2 CHECK-NOT            |      alloca  <- must not match
            +                      2 | %p = alloca i32
                                     |      ^^^^^^
            - 2 CHECK-NOT            |      alloca  <- must not match
            +                      3 | %q = alloca i8
                                     |      ^^^^^^
              3 CHECK              4 | end
            -   IMPLICIT-CHECK-NOT   | undef  <- must not match
            +                      5 | undef
                                     | ^^^^^
        "#]],
    );
}

#[test]
fn lines_in_the_wrong_order_say_so() {
    check(
        "CHECK: second\nCHECK: first\n",
        "first\nsecond\nthird\n",
        &[],
        expect![[r#"
            @@
                      1 | first
              1 CHECK 2 | second
            - 2 CHECK   | first  <- matches too early, on line 1
                      3 | third
        "#]],
    );
}

#[test]
fn a_directive_that_matched_a_later_line_takes_the_blame() {
    let checks = "CHECK: load i32\nCHECK: add\nCHECK: mul\nCHECK: load i32\nCHECK: ret\n";
    check(
        checks,
        "load i64\nadd\nmul\nload i32\nret\n",
        &[],
        expect![[r#"
            @@
            - 1 CHECK   | load i32
                        |      ^^^
            +         1 | load i64
                        |      ^^^
              2 CHECK 2 | add
              3 CHECK 3 | mul
              4 CHECK 4 | load i32
        "#]],
    );
}

#[test]
fn forbidden_text_has_the_captures_of_the_last_repeat() {
    check(
        "CHECK-NOT: x[[V]]\nCHECK-COUNT-2: r[[V:.]]\n",
        "x2 r1 r2\n",
        &[],
        expect![[r#"
            @@
            - 1 CHECK-NOT   | x2  <- must not match
            +             1 | x2 r1 r2
                            | ^^
        "#]],
    );
}

#[test]
fn captures_of_discarded_matches_and_of_labels_count_as_in_the_check() {
    for (checks, input) in [
        ("CHECK-DAG: [[V:a]]b\nCHECK-DAG: [[V]][[V:.]]", "ab ac"),
        ("CHECK: [[#N]]\nCHECK-LABEL: f[[#N:]]", "1 f2"),
    ] {
        assert!(
            case(checks, input, &["-D#N=1"])
                .run()
                .0
                .failure
                .unwrap()
                .diff()
                .is_some()
        );
    }
}

#[test]
fn a_dag_line_is_paired_with_a_line_that_is_left_over() {
    let checks = "CHECK-DAG: store i32 2, ptr @b\nCHECK-DAG: store i32 2, ptr @a\nCHECK-DAG: call void @gone()\n";
    check(
        checks,
        "store i32 2, ptr @a\nstore i32 3, ptr @b\n",
        &[],
        expect![[r#"
            @@
            - 3 CHECK-DAG   | call void @gone()  <- not found
              2 CHECK-DAG 1 | store i32 2, ptr @a
            - 1 CHECK-DAG   | store i32 2, ptr @b
                            |           ^
            +             2 | store i32 3, ptr @b
                            |           ^
        "#]],
    );
}

#[test]
fn numbers_counts_and_reused_captures() {
    let checks = "CHECK: mov r[[#N:]]\nCHECK: inc r[[#N+1]]\nCHECK-COUNT-3: nop\nCHECK: xor [[R:r.]], [[R]]\nCHECK: jmp [[L]]\n";
    check(
        checks,
        "mov r4\ninc r6\nnop\nnop\nxor r1, r2\nhlt\n",
        &[],
        expect![[r#"
            @@
              1 CHECK       1 | mov r4
            - 2 CHECK         | inc r5
                              |     ^^
            +               2 | inc r6
                              |     ^^
              3 CHECK-COUNT 3 | nop
              3 CHECK-COUNT 4 | nop
            - 3 CHECK-COUNT   | nop  <- found 2 of 3
            - 4 CHECK         | xor r1, r1
                              |         ^^
            +               5 | xor r1, r2
                              |         ^^
            - 5 CHECK         | jmp [[L]]  <- undefined variable: L
                            6 | hlt
        "#]],
    );
}

#[test]
fn what_a_terminal_would_hide_is_spelled_out() {
    let args = ["--strict-whitespace", "--match-full-lines"];
    check(
        "CHECK:mov a, b\nCHECK-NEXT:ret\n",
        "mov\ta, b\nret\x1b[0m\n",
        &args,
        expect![[r#"
            @@
            - 1 CHECK        | mov a, b
                             |    ^
            +              1 | mov\ta, b
                             |    ^^
            - 2 CHECK-NEXT   | ret
            +              2 | ret\u{1b}[0m
                             |    ^^^^^^^^^
        "#]],
    );
}

#[test]
fn a_long_line_is_cut_around_its_difference() {
    let line = |value| {
        format!(
            "{}, i32 {value}, {}",
            "i32 0, ".repeat(60),
            "i32 0, ".repeat(60)
        )
    };
    let diff = case(format!("CHECK: {}", line(1)), line(2), &[])
        .run()
        .0
        .failure
        .unwrap()
        .diff()
        .unwrap();
    let marked = diff.hunks[0]
        .rows
        .iter()
        .map(|row| (row.text.len() < 250, &row.text[row.marks[0].clone()]));
    assert_eq!(Vec::from_iter(marked), [(true, "1"), (true, "2")]);
}

#[test]
fn colour_takes_the_place_of_carets() {
    let diff = case("CHECK: ret 1", "ret 0", &[])
        .run()
        .0
        .failure
        .unwrap()
        .diff()
        .unwrap();
    expect![[r#"
        ^[1m^[31m--- expected: check.txt^[0m
        ^[1m^[32m+++ actual:   <stdin>^[0m
        ^[36m@@^[0m
        ^[31m- 1 CHECK   | ret ^[1m^[7m^[31m1^[0m^[31m^[0m
        ^[32m+         1 | ret ^[1m^[7m^[32m0^[0m^[32m^[0m
    "#]]
    .assert_eq(&diff.render(true).replace('\x1b', "^"));
}

#[test]
fn hundreds_of_mismatches_are_cut_short() {
    let checks = format!("CHECK: start\n{}", "CHECK-NEXT: add\n".repeat(600));
    let diff = case(checks, "start\n", &[])
        .run()
        .0
        .failure
        .unwrap()
        .diff()
        .unwrap();
    assert!(diff.truncated && diff.to_string().ends_with("@@ more mismatches follow\n"));
}

#[test]
fn an_empty_line_that_is_only_at_the_end_of_the_input_ends_the_walk() {
    check(
        "CHECK: a\nCHECK-EMPTY:\n",
        "a\rb\n",
        &[],
        expect![[r#"
        @@
          1 CHECK       1 | a\rb
        - 2 CHECK-EMPTY   |  <- not found
    "#]],
    );
}

#[test]
fn the_flag_prints_it_in_place_of_the_dump() {
    expect![[r#"
        check.txt:1:8: error: CHECK: expected string not found in input
        CHECK: ret 1
               ^
        <stdin>:1:1: note: scanning from here
        ret 0
        ^

        --- expected: check.txt
        +++ actual:   <stdin>
        @@
        - 1 CHECK   | ret 1
                    |     ^
        +         1 | ret 0
                    |     ^
    "#]]
    .assert_eq(
        &case("CHECK: ret 1\n", "ret 0\n", &["--diff"])
            .run()
            .1
            .to_string(),
    );
}

#[test]
fn a_function_that_is_gone_is_not_paired_with_the_next_one() {
    check(
        "CHECK-LABEL: define void @f(\nCHECK-NEXT: unreachable\nCHECK-LABEL: define void @g(\n",
        "define void @g() {\n",
        &[],
        expect![[r#"
            @@
            - 1 CHECK-LABEL   | define void @f(  <- not found
            - 2 CHECK-NEXT    | unreachable  <- not found
              3 CHECK-LABEL 1 | define void @g() {
        "#]],
    );
}

#[test]
fn a_short_pattern_stands_beside_its_near_miss() {
    let input = format!(
        "{}%y = shl i32 %x, 1\nret i32 %y\n",
        "fence acquire\n".repeat(6)
    );
    check(
        "CHECK: mul i32",
        &input,
        &[],
        expect![[r#"
        @@
                  4 | fence acquire
                  5 | fence acquire
                  6 | fence acquire
        - 1 CHECK   | mul i32  <- not found; the next line comes closest
                  7 | %y = shl i32 %x, 1
                  8 | ret i32 %y
    "#]],
    );
}
