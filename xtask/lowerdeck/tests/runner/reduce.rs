//! `lowerdeck reduce`, with LLVM's `llvm-reduce`.

use crate::support::{Run, Suite, llvm_programs};

/// Fails in one way on `udiv`, and in another on `mul` or on a module with no function.
const TOOL: &str = r#"#!/bin/sh
code=$(grep -v '^;' "$1")
case $code in
*udiv*) echo "$1:3: error: cannot lower $(echo "$code" | grep -o '%[a-z0-9]* = udiv')" >&2; exit 1 ;;
*mul*) echo "$1:9: error: no multiplier" >&2; exit 1 ;;
*frem*) kill -SEGV $$ ;;
esac"#;

const MODULE: &str = "
; CHECK: ret
define i32 @unrelated(i32 %x) {
  %product = mul i32 %x, 3
  ret i32 %product
}

define i32 @f(i32 %x) {
  %sum = add i32 %x, 1
  %quotient = udiv i32 %sum, %x
  ret i32 %quotient
}
";

fn reduce(text: &str) -> (Suite, Run) {
    let suite = Suite::new(&[("tool", TOOL), ("a b.ll", text)]);
    let run = suite.run_command(suite.command("reduce 'a b.ll' --path").arg(llvm_programs()));
    (suite, run)
}

#[test]
fn the_new_test_is_small_and_fails_in_the_same_way() {
    let header = "; DEFINE: %{tool} = %S/tool\n; RUN: cp %s %t\n; RUN: %{tool} %t | FileCheck %s\n";
    let (suite, run) = reduce(&format!(
        "; RUN: cat %s | FileCheck %s\n{header}; RUN: false{MODULE}"
    ));
    run.exits(0)
        .has("wrote a b.reduced.ll")
        .has("tool: exit status 1: error: cannot lower");
    let text = suite.read("a b.reduced.ll");
    assert!(text.starts_with(header) && text.contains("udiv"), "{text}");
    for gone in ["mul", "add", "CHECK", "source_filename"] {
        assert!(!text.contains(gone), "{text}");
    }
    suite
        .run("test 'a b.reduced.ll'")
        .ends(0, 1, 0)
        .has("error: cannot lower");
    assert_eq!(suite.path("").read_dir().unwrap().count(), 3);
    suite
        .run("reduce 'a b.ll'")
        .exits(2)
        .has("a b.reduced.ll exists");
}

#[test]
fn a_crash_suggests_a_reduction() {
    let module = "define float @f(float %x) {\r\n  %y = fneg float %x\r\n  %r = frem float %x, %y\r\n  ret float %r\r\n}";
    let (suite, run) = reduce(&format!("; RUN: %S/tool %s\r\n{module}"));
    run.exits(0).has("SIGSEGV");
    assert!(!suite.read("a b.reduced.ll").contains("fneg"));
    suite
        .run("test 'a b.ll'")
        .has("reduce: lowerdeck reduce 'a b.ll'");
}

#[test]
fn what_cannot_be_reduced_is_refused_with_the_reason() {
    for (text, reason) in [
        (format!("; RUN: true{MODULE}"), "no tool crashes"),
        (
            format!("; RUN: echo a | FileCheck %s{MODULE}"),
            "no tool crashes",
        ),
        (format!("; RUN: false{MODULE}"), "without any IR"),
        (
            "; RUN: %S/tool %s\nudiv is no IR".into(),
            "a b.ll:2:1: error",
        ),
    ] {
        let (suite, run) = reduce(&text);
        run.exits(1).has(reason);
        assert_eq!(suite.path("").read_dir().unwrap().count(), 2);
    }
}

#[test]
fn one_crash_is_not_reduced_to_another() {
    let in_pass = |name| {
        format!(
            "PLEASE submit a bug report\n1. Running pass 'All' on module\n2. Running pass '{name}' on function 'f'"
        )
    };
    let at_place = |name| format!("thread 'main' panicked at src/{name}.rs:3:1:");
    for [wanted, other] in [["a", "b"].map(in_pass), ["a", "b"].map(at_place)] {
        let tool = format!(
            "#!/bin/sh\ncase $(cat \"$1\") in *udiv*) echo \"{wanted}\" ;; *define*) echo \"{other}\" ;; *) exit ;; esac >&2\nkill -SEGV $$"
        );
        let test = format!("; RUN: %S/tool %s{MODULE}");
        let suite = Suite::new(&[("tool", &tool), ("a.ll", &test)]);
        let run = suite.run_command(suite.command("reduce a.ll --path").arg(llvm_programs()));
        run.exits(0).lacks("PLEASE");
        let text = suite.read("a.reduced.ll");
        assert!(text.contains("udiv") && !text.contains("mul"), "{text}");
    }
}
