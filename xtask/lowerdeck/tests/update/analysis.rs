//! The format of `update_analyze_test_checks.py`, with LLVM's own `opt`.

use expect_test::expect;

use crate::tools::{ADD, Case};

fn print(passes: &str, ir: &str) -> Case {
    let run = format!("; RUN: opt < %s -passes='{passes}' -disable-output 2>&1 | FileCheck %s\n");
    Case::new("a.ll", &(run + ir))
}

#[test]
fn each_function_gets_its_section() {
    let case = print(
        "print<cost-model>",
        &format!("{ADD}{}", ADD.replace("@f", "@g").replace("  ", "\t")),
    );
    expect![[r#"
        ; NOTE: utils/update_analyze_test_checks.py UTC_ARGS: --version 6
        define i32 @f(i32 %x) {
        ; CHECK-LABEL: 'f'
        ; CHECK-NEXT:  Cost Model: Found an estimated cost of 1 for instruction: %y = add i32 %x, 1
        ; CHECK-NEXT:  Cost Model: Found an estimated cost of 1 for instruction: ret i32 %y
        ;
          %y = add i32 %x, 1
          ret i32 %y
        }
        define i32 @g(i32 %x) {
        ; CHECK-LABEL: 'g'
        ; CHECK-NEXT:  Cost Model: Found an estimated cost of 1 for instruction: %y = add i32 %x, 1
        ; CHECK-NEXT:  Cost Model: Found an estimated cost of 1 for instruction: ret i32 %y
        ;
        	%y = add i32 %x, 1
        	ret i32 %y
        }
    "#]]
    .assert_eq(&case.updated(""));
    case.refreshes("\n  %y = add", "\n  %y = udiv");
    case.needs_consent(
        "\n  ret i32 %y",
        "\n; CHECK-NOT: ret\n; CHECK: mul\n  ret i32 %x",
        "CHECK-NOT",
    );
}

#[test]
fn two_printers_share_a_block() {
    let case = print("function(print<cost-model>,print<branch-prob>)", ADD);
    expect![[r#"
        ; CHECK-LABEL: 'f'
        ; CHECK-NEXT:  Cost Model: Found an estimated cost of 1 for instruction: %y = add i32 %x, 1
        ; CHECK-NEXT:  Cost Model: Found an estimated cost of 1 for instruction: ret i32 %y
        ; CHECK-NEXT:  Printing analysis 'Branch Probability Analysis' for function 'f':
        ; CHECK-NEXT:  ---- Branch Probabilities ----
    "#]]
    .assert_eq(&case.lines_with("CHECK", ""));
}

#[test]
fn what_no_block_could_hold_is_listed() {
    let two = format!("{ADD}{}", ADD.replace("@f", "@g"));
    for passes in [
        "print<domtree>",
        "function(print<cost-model>),function(print<branch-prob>)",
    ] {
        assert!(print(passes, &two).updated("").contains("line by line"));
    }
}

#[test]
fn braces_empty_lines_and_debugging_output() {
    let output = "LV: Checking a loop in 'f' from x\n\n  {{0,+,1}<%a>,+,{2}}  [[b]]\n\n  then 'g'\n\
        LV: Checking a loop in 'g' from x\nlast\n";
    let test = format!(
        "; RUN: cat %S/out | FileCheck %s\n{ADD}{}",
        ADD.replace("@f", "@g")
    );
    let case = Case::new("a.ll", &test);
    case.suite.write("out", output);
    expect![[r#"
        ; CHECK-LABEL: {{ (function|loop in) }}'f'
        ; CHECK-EMPTY:
        ; CHECK-NEXT:    {{\{\{}}0,+,1}<%a>,+,{2}} {{\[\[}}b]]
        ; CHECK-EMPTY:
        ; CHECK-NEXT:    then 'g'
        ; CHECK-LABEL: {{ (function|loop in) }}'g'
        ; CHECK-NEXT:  last
    "#]]
    .assert_eq(&case.lines_with("CHECK", ""));
    case.suite.write("a.ll", &test);
    expect![[r#"
        ; CHECK-LABEL: 'f'
        ; CHECK-EMPTY:
        ; CHECK:    {{\{\{}}0,+,1}<%a>,+,{2}} {{\[\[}}b]]
        ; CHECK-LABEL: 'g'
        ; CHECK:  last
    "#]]
    .assert_eq(&case.lines_with("CHECK", "--filter-out then"));
}
