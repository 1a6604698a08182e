//! Our format for MLIR, with a stand-in for `mlir-opt` that prints what a test has recorded.

use expect_test::expect;

use crate::tools::{Case, update};

const SOURCE: &str = "func.func private @declared(i32)

// expected-remark @+1 {{sums}}
func.func @sum(%m: memref<?xi32>, // The input.
               %n: index)
    -> i32 {
  return
}

// -----

module @m {
  func.func @sum(%c: i1) { return }
}
";

/// In the form that `mlir-opt -split-input-file` prints.
const OUTPUT: &str = r#"#map = affine_map<(d0) -> (d0 * 2)>
module {
  memref.global constant @t : memref<1x1xi32> = dense<[[1]]>
  func.func @sum(%arg0: memref<?xi32>, %arg1: index) -> i32 {
    %c0 = arith.constant 0 : index
    %0:2 = scf.for %arg2 = %c0 to %arg1 step %c0 {
      %1 = memref.load %arg0[%arg2] {note = "%1 // ----- expected-error"} : memref<?xi32>
      %2 = arith.addi %1, %1 : i32
      scf.yield %2, %1 : i32, i32
    }
    scf.for %arg2 = %c0 to %arg1 step %c0 {
      %1 = arith.addi %0#0, %0#1 : i32
      func.call @declared(%1) : (i32) -> ()
    }
    return %0#1 : i32
  }
  func.func private @declared(i32)
}

// -----
module @m {
  func.func @sum(%arg0: i1) {
    cf.br ^bb1(%arg0 : i1)
  ^bb1(%0: i1):  // pred: ^bb0
    cf.assert %0, "no"
    return
  }
}
"#;

fn replay(source: &str, output: &str) -> Case {
    let case = Case::new(
        "a.mlir",
        &format!("// RUN: my-opt %s | FileCheck %s\n{source}"),
    );
    case.suite
        .write("../bin/my-opt", "#!/bin/sh\ncat ${0%/*}/../output\n");
    case.suite.write("../output", output);
    case
}

#[test]
fn checks_stand_above_each_function_and_cover_what_lies_between() {
    let case = replay(SOURCE, OUTPUT);
    case.update("").lacks("warning");
    expect![[r#"
        // NOTE: lowerdeck update UTC_ARGS: --format mlir --version 6
        func.func private @declared(i32)

        // CHECK:       #map = affine_map<(d0) -> (d0 * 2)>{{$}}
        // CHECK:       memref.global constant @t : memref<1x1xi32> = dense<{{\[\[}}1]]>{{$}}
        // CHECK-LABEL: func.func @sum(
        // CHECK-SAME:  [[ARG0:%[^ ]+]]: memref<?xi32>, [[ARG1:%[^ ]+]]: index) -> i32 {
        // CHECK-NEXT:    [[C0:%[^ ]+]] = arith.constant 0 : index{{$}}
        // CHECK-NEXT:    [[FOR:%[^ ]+]]:2 = scf.for [[ARG2:%[^ ]+]] = [[C0]] to [[ARG1]] step [[C0]] {
        // CHECK-NEXT:      [[LOAD:%[^ ]+]] = memref.load [[ARG0]]{{\[}}[[ARG2]]] {note = "%1 // {{-}}---- expected{{-}}error"} : memref<?xi32>{{$}}
        // CHECK-NEXT:      [[ADDI:%[^ ]+]] = arith.addi [[LOAD]], [[LOAD]] : i32{{$}}
        // CHECK-NEXT:      scf.yield [[ADDI]], [[LOAD]] : i32, i32{{$}}
        // CHECK-NEXT:    }
        // CHECK-NEXT:    scf.for [[ARG2_1:%[^ ]+]] = [[C0]] to [[ARG1]] step [[C0]] {
        // CHECK-NEXT:      [[ADDI_1:%[^ ]+]] = arith.addi [[FOR]]#0, [[FOR]]#1 : i32{{$}}
        // CHECK-NEXT:      func.call @declared([[ADDI_1]]) : (i32) -> (){{$}}
        // CHECK-NEXT:    }
        // CHECK-NEXT:    return [[FOR]]#1 : i32{{$}}
        // CHECK-NEXT:  }
        // CHECK:       func.func private @declared(i32){{$}}
        //
        // expected-remark @+1 {{sums}}
        func.func @sum(%m: memref<?xi32>, // The input.
                       %n: index)
            -> i32 {
          return
        }

        // -----

        module @m {
          // CHECK:       module @m {
          // CHECK-LABEL: func.func @sum(
          // CHECK-SAME:  [[ARG0:%[^ ]+]]: i1) {
          // CHECK-NEXT:    cf.br ^[[BB1:[^ (]+]]([[ARG0]] : i1){{$}}
          // CHECK-NEXT:  ^[[BB1]]([[V:%[^ ]+]]: i1):
          // CHECK-NEXT:    cf.assert [[V]], "no"{{$}}
          // CHECK-NEXT:    return{{$}}
          // CHECK-NEXT:  }
          //
          func.func @sum(%c: i1) { return }
        }
    "#]].assert_eq(&case.updated(""));
    for (right, wrong) in [
        ("d0 * 2", "d0 * 3"),
        ("[[1]]", "[[2]]"),
        ("yield %2", "yield %1"),
        ("%0#1 : i32\n  }", "%0#1 : i320\n  }"),
        ("private @declared(i32)", "private @declared(i64)"),
        ("br ^bb1", "br ^bb2"),
    ] {
        case.suite.write("../output", OUTPUT.replace(right, wrong));
        case.test().exits(1);
    }
}

#[test]
fn new_numbers_change_nothing_and_a_new_line_only_itself() {
    let case = replay(SOURCE, OUTPUT);
    case.update("");
    case.edit("[[BB1", "[[EXIT");
    case.suite.write(
        "../output",
        OUTPUT.replace("%2", "%7").replace("^bb1", "^bb5"),
    );
    update(&case.suite, ". --check").exits(0);
    let first = "    %9 = arith.addi %arg1, %arg1 : index\n    %c0 =";
    case.suite
        .write("../output", OUTPUT.replace("    %c0 =", first));
    update(&case.suite, ". --diff")
        .has("\n+// CHECK-NEXT:    [[ADDI")
        .lacks("\n-//");
    case.suite
        .run("test --path ../bin . --update")
        .exits(0)
        .lacks("warning");
    case.needs_consent(
        "  return\n",
        "  // CHECK: poison\n  return\n",
        "CHECK: poison",
    );
}

#[test]
fn the_generic_form_and_graph_regions() {
    let source = "hw.module @top(in %a: i1) {\n}\nfunc.func @f() {\n}\n";
    let output = r#""builtin.module"() ({
  hw.module @top(in %a : i1) {
    %0 = comb.xor %a, %1 : i1
    %1 = seq.firreg %0 : i1
  }
  "func.func"() <{function_type = () -> (), sym_name = "declared"}> ({
  }) : () -> ()
  "func.func"() <{sym_name = "f", function_type = () -> ()}> ({
    %0, %1 = "test.pair"() : () -> (i1, i1)
  }) : () -> ()
}) : () -> ()
"#;
    expect![[r#"
        // NOTE: lowerdeck update UTC_ARGS: --format mlir --version 6
        // CHECK-LABEL: hw.module @top(in
        // CHECK-SAME:  [[A:%[^ ]+]] : i1) {
        // CHECK-NEXT:    [[XOR:%[^ ]+]] = comb.xor [[A]], [[V:%[^ ]+]] : i1{{$}}
        // CHECK-NEXT:    [[V]] = seq.firreg [[XOR]] : i1{{$}}
        // CHECK-NEXT:  }
        //
        hw.module @top(in %a: i1) {
        }
        // CHECK:       "func.func"() <{function_type = () -> (), sym_name = "declared"}> ({
        // CHECK-LABEL: "func.func"() <{sym_name = "f", function_type = () -> ()}> ({
        // CHECK-NEXT:    [[PAIR:%[^ ]+]], [[PAIR_1:%[^ ]+]] = "test.pair"() : () -> (i1, i1){{$}}
        // CHECK-NEXT:  }) : () -> (){{$}}
        //
        func.func @f() {
        }
    "#]]
    .assert_eq(&replay(source, output).updated(""));
    expect![[r#"
        // NOTE: lowerdeck update UTC_ARGS: --format mlir -p --filter "comb|test" --version 6
        // CHECK-LABEL: hw.module @top(in %a : i1) {
        // CHECK:         %0 = comb.xor %a, %1 : i1{{$}}
        //
        hw.module @top(in %a: i1) {
        }
        // CHECK-LABEL: "func.func"() <{sym_name = "f", function_type = () -> ()}> ({
        // CHECK:         %0, %1 = "test.pair"() : () -> (i1, i1){{$}}
        //
        func.func @f() {
        }
    "#]]
    .assert_eq(&replay(source, output).updated("-p --filter comb|test"));
}

#[test]
fn a_function_that_a_pass_adds_moves_the_checks_to_the_end() {
    let function = |name| format!("func.func @{name}() {{\n  return\n}}\n");
    let case = replay(&function("f"), &(function("f") + &function("outlined")));
    expect![[r#"
        // NOTE: lowerdeck update UTC_ARGS: --format mlir --include-generated-funcs --version 6
        func.func @f() {
          return
        }
        // CHECK-LABEL: func.func @f() {
        // CHECK-NEXT:    return{{$}}
        // CHECK-NEXT:  }
        //
        //
        // CHECK-LABEL: func.func @outlined() {
        // CHECK-NEXT:    return{{$}}
        // CHECK-NEXT:  }
        //
    "#]]
    .assert_eq(&case.updated(""));
    replay(&(function("f") + &function("dead")), &function("f"))
        .update("")
        .has("@dead is not in the output");
}

#[test]
fn output_without_functions_is_listed() {
    assert!(
        replay("", "%0 = arith.constant 1 : i8\n")
            .updated("")
            .contains("line by line")
    );
}
