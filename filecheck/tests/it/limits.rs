//! Patterns that would take ages with a naive matcher end, and what passes a limit is refused.

use bstr::ByteSlice;

use crate::support::case;

#[track_caller]
fn assert_exit(checks: &str, input: &str, exit_code: u8, message: &str) {
    let (outcome, stderr) = case(checks, input, &["--dump-input=never"]).run();
    let first_line = stderr.lines().next().unwrap_or_default().as_bstr();
    assert!(
        outcome.exit_code == exit_code && first_line.contains_str(message),
        "exit {}: {first_line}",
        outcome.exit_code
    );
}

#[test]
fn ambiguous_regexes_take_no_exponential_time() {
    let line = "a".repeat(3000);
    for regex in [
        &".*a".repeat(40),
        "((a*)*)*",
        "(a|aa)+(a+a+)+",
        "(a{1,30}){1,30}",
        "(a?){60}a{60}",
        "(()*)*",
    ] {
        assert_exit(
            &format!("CHECK: {{{{{regex}[bc]}}}}"),
            &line,
            1,
            "not found",
        );
    }
    assert_exit(
        "CHECK: [[V:(a*)*]]b[[V]]c",
        &format!("{0}b{0}ac", &line[..60]),
        1,
        "not found",
    );
}

#[test]
fn a_long_line_overflows_no_stack() {
    let line = format!("<{}>", "ab".repeat(1 << 17));
    assert_exit("CHECK: <{{(a|b)*}}>", &line, 0, "");
    assert_exit("CHECK: <[[V:.*]][[V]]>", &line, 0, "");
    assert_exit(
        &format!("CHECK: [[#{}1]]", "1+".repeat(100_000)),
        "100001",
        0,
        "",
    );
}

#[test]
fn nesting_works_up_to_its_limit() {
    for (depth, exit_code, message) in [(250, 0, ""), (251, 2, "limit of 250 levels")] {
        let nested = format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
        assert_exit(&format!("CHECK: [[#{nested}]]"), "1", exit_code, message);
        assert_exit(
            &format!("CHECK: {{{{{}}}}}", nested.replace(')', "|a)+")),
            "1",
            exit_code,
            message,
        );
    }
}

#[test]
fn repeats_and_numbers_have_a_size_limit() {
    assert_exit(
        "CHECK: {{(((a|b){255}){255}){255}c}}",
        "a",
        2,
        "limit of 100000 pieces",
    );
    assert_exit(
        "CHECK: [[#N:]]",
        &"9".repeat(100_001),
        2,
        "limit of 100000 digits",
    );
    assert_exit(
        "CHECK: [[#%x,N:]]\nCHECK: [[#mul(N,N)]]",
        &"f".repeat(60_000),
        2,
        "limit of 100000 digits",
    );
    assert_exit("CHECK: [[#%.256u,N:]]", "1", 2, "limit of 255 digits");
    assert_exit("CHECK: [[#%.300u,7]]", &format!("{:0>300}", 7), 0, "");
}

#[test]
fn a_search_has_a_limit_of_steps_and_of_memory() {
    let line = "a".repeat(1 << 20);
    assert_exit(
        "CHECK: [[V:.*]][[V]]{{[bc]}}",
        &line,
        2,
        "limit of 100000000 steps",
    );
    assert_exit(
        &format!("CHECK: {}{{{{[bc]}}}}", "{{.*}}a".repeat(3000)),
        &line,
        2,
        "limit of 256 MiB",
    );
}

#[test]
fn an_empty_match_is_not_counted_to_the_end() {
    assert_exit("CHECK-COUNT-2000000000: {{a*}}", "aaa", 0, "");
}

/// Quadratic matching would take minutes here.
#[test]
fn a_large_dag_group_of_equal_lines_takes_linear_time() {
    const LINES: usize = 40_000;
    let checks = "CHECK-DAG: {{nop|hlt}}\n".repeat(LINES);
    let input = "OpName %1\nnop\n".repeat(LINES);
    assert_exit(&checks, &input, 0, "");
    assert_exit(
        &(checks + "CHECK-DAG: {{nop|hlt}}"),
        &input,
        1,
        "40001:12: error",
    );
}
