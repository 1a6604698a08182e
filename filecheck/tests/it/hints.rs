//! The hints of a failure.

use expect_test::{Expect, expect};

use crate::support::case;

fn check(checks: &str, input: impl AsRef<[u8]>, expected: Expect) {
    let (outcome, stderr) = case(checks, input, &[]).run();
    let hints = outcome.failure.expect("the check fails").hints();
    assert!(hints.iter().all(|hint| {
        stderr
            .to_string()
            .contains(&format!("hint: {}\n", hint.message))
    }));
    expected.assert_eq(&Vec::from_iter(hints.iter().map(|hint| &*hint.message)).join("\n"));
}

#[test]
fn escapes_of_other_dialects() {
    check(
        r"CHECK: r{{\d+\s\d}}",
        "r1 2",
        expect![[r#"
        \d matches the letter d in a POSIX regex; write [0-9]
        \s matches the letter s in a POSIX regex; write [[:space:]]"#]],
    );
    check(r"CHECK: {{a\\d}}", "b", expect![[""]]);
}

#[test]
fn regexes_that_do_not_parse() {
    check(
        "CHECK: {{.*?}}",
        "a",
        expect![
            "regexes are POSIX, without lazy repeats or (?...) groups; a set such as [^,]* stops early"
        ],
    );
    check(
        "CHECK: {{a{2}}}",
        "aa",
        expect!["the first }} ends a regex; put a bounded repeat in parentheses, as in {{(a{2})}}"],
    );
}

#[test]
fn brackets_that_were_meant_as_text() {
    check(
        "CHECK: [[clang::noinline]] void",
        "[[clang::noinline]] void",
        expect![[
            r#"[[clang::noinline]] captures a variable named clang; to match it as text, add {LITERAL} before the directive's colon, or write {{\[\[}}"#
        ]],
    );
    check(
        "CHECK: [[nodiscard]] int",
        "[[nodiscard]] int",
        expect![[
            r#"[[nodiscard]] uses a variable that nothing defines; to match it as text, add {LITERAL} before the directive's colon, or write {{\[\[}}"#
        ]],
    );
    check(
        "CHECK: dense<[[1, 2]]>",
        "dense<[[1, 2]]>",
        expect![[
            r#"[[ starts a variable; to match it as text, add {LITERAL} before the directive's colon, or write {{\[\[}}"#
        ]],
    );
}

#[test]
fn a_no_break_space() {
    check(
        "CHECK: a\u{A0}b",
        "a b",
        expect!["the pattern has a no-break space (U+00A0), which matches no plain space"],
    );
}

#[test]
fn a_number_used_as_a_string() {
    check(
        "CHECK: [[#N:]]\nCHECK: [[N]]",
        "1 1",
        expect!["N is a numeric variable; write [[#N]]"],
    );
}

#[test]
fn a_variable_with_another_value() {
    check(
        "CHECK: [[A:%.]] = [[B:%.]]\nCHECK-NEXT: add [[A]], [[B]]",
        "%a = %b\nadd %a, %c",
        expect![[r#"[[B]] is "%b", but input line 2 has "%c" there"#]],
    );
    check(
        "CHECK: r[[#N:]]\nCHECK: inc r[[#N+1]]",
        "r1\ninc r3",
        expect![[r#"[[#N+1]] is "2", but input line 2 has "3" there"#]],
    );
}

#[test]
fn a_line_that_stands_elsewhere() {
    check(
        "CHECK: second\nCHECK: first",
        "first\nsecond\nthird",
        expect![
            "the pattern matches earlier, on input line 1, but the search began on line 2: directives match in order"
        ],
    );
    check(
        "CHECK-DAG: once\nCHECK-DAG: once",
        "once\nmore",
        expect![
            "the pattern matches earlier, on input line 1, but the search began on line 1: each CHECK-DAG needs text of its own, after the last ordered match"
        ],
    );
    check(
        "CHECK: late\nCHECK-LABEL: g:",
        "f:\ng:\nlate",
        expect![
            "the pattern matches later, on input line 3, but the label on line 2 ends the search"
        ],
    );
}

#[test]
fn the_encoding_of_the_input() {
    check(
        "CHECK: {{^}}a",
        "\u{FEFF}a",
        expect![
            "the input starts with a byte order mark, which stands between the start of line 1 and its text"
        ],
    );
    check(
        "CHECK: ab",
        b"\xFF\xFEa\0b\0",
        expect!["the input is in UTF-16, and patterns match bytes; convert it to UTF-8"],
    );
}

#[test]
fn none_without_a_cause() {
    check(
        "CHECK: [[A:%.]]\nCHECK: add [[A]]",
        "%a\nsub %a",
        expect![[""]],
    );
}
