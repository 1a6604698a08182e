//! The library as a Rust test calls it.

use std::{panic, thread};

use expect_test::expect;
use lowerdeck_filecheck::{CheckFile, Options, assert_matches, check, command};

use crate::support::case;

#[test]
fn a_compiled_file_serves_many_threads_and_keeps_no_state() {
    let checks =
        CheckFile::new("CHECK: def [[V:.]]\nCHECK: use [[V]]", &Options::default()).unwrap();
    thread::scope(|scope| {
        for name in ["a", "b", "c"] {
            let checks = &checks;
            let check = move || {
                (
                    checks.check(format!("def {name} use {name}")),
                    checks.check(format!("def z use {name}")),
                )
            };
            let (same, other) = scope.spawn(check).join().unwrap();
            assert!(same.is_ok() && other.is_err());
        }
    });
}

#[test]
fn the_panic_of_a_failed_assertion_has_the_diff() {
    let payload = panic::catch_unwind(|| {
        assert_matches("CHECK: [[V:%.]] =\nCHECK-NEXT: ret [[V]]", "%a = 1\nret %b")
    })
    .unwrap_err();
    expect![[r#"
        FileCheck failed:
        <checks>:2:13: error: CHECK-NEXT: expected string not found in input
        --- expected: <checks>
        +++ actual:   <input>
        @@
          1 CHECK      1 | %a = 1
        - 2 CHECK-NEXT   | ret %a
                         |     ^^
        +              2 | ret %b
                         |     ^^
        <checks>:2:13: hint: [[V]] is "%a", but input line 2 has "%b" there
    "#]]
    .assert_eq(payload.downcast_ref::<String>().unwrap());
}

#[test]
fn each_block_gives_an_error_with_its_lines() {
    let failure = check(
        "CHECK-LABEL: f:\nCHECK: a\nCHECK-LABEL: g:\n CHECK-NOT: b",
        "f:\nx\ng:\nb\n",
    )
    .unwrap_err();
    assert!(failure.is_mismatch());
    let places = failure
        .errors()
        .into_iter()
        .map(|error| (error.line, error.column, error.input_line));
    assert_eq!(
        Vec::from_iter(places),
        [(Some(2), Some(8), Some(1)), (Some(4), Some(13), Some(4))]
    );
}

#[test]
fn what_would_check_nothing_is_an_error() {
    let broken = Options {
        implicit_check_not: vec!["{{(}}".into()],
        ..Options::default()
    };
    let failures = [
        check("no directive", "a").unwrap_err(),
        check("CHECK-NOT: a", "").unwrap_err(),
        CheckFile::named("a.ll", "\nCHECK:  \n", &Options::default()).unwrap_err(),
        CheckFile::new("CHECK: a", &broken).unwrap_err(),
    ];
    assert!(
        failures
            .iter()
            .all(|failure| !failure.is_mismatch() && failure.diff().is_none())
    );
    expect![[r#"
        error: no check strings found with prefix 'CHECK:'
        error: '<input>' is empty
        a.ll:2:8: error: found empty check string with prefix 'CHECK:'
        error: invalid regex: parentheses not balanced
    "#]]
    .assert_eq(&String::from_iter(failures.iter().map(ToString::to_string)));
}

#[test]
fn a_broken_implicit_pattern_never_passes() {
    for pattern in ["--implicit-check-not=", "--implicit-check-not=x{{(}}"] {
        assert_eq!(case("CHECK: a", "a", &[pattern]).run().0.exit_code, 2);
    }
}

#[test]
fn the_tenth_capture_of_a_line_can_be_reused() {
    let checks = format!("CHECK: {}[[V:.]]-[[V]]", "[[A:.]]".repeat(9));
    assert!(check(&checks, "abcdefghij-j").is_ok() && check(&checks, "abcdefghij-a").is_err());
}

#[test]
fn line_ends_and_a_byte_order_mark_change_no_verdict() {
    let checks = "CHECK: a{{$}}\nCHECK-EMPTY:\nCHECK-NEXT: [[@LINE]]\n";
    for checks in [
        checks.replace('\n', "\r\n"),
        format!("\u{FEFF}{checks}"),
        checks.trim_end().to_owned(),
    ] {
        assert!(check(&checks, "a\r\n\r\n3").is_ok() && check(&checks, "ab\n\n3").is_err());
    }
}

#[test]
fn a_check_file_in_utf16_is_named_as_such() {
    let utf16: Vec<_> = "\u{FEFF}CHECK: a"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    expect![[r#"
        error: check file '<checks>' is in UTF-16; save it as UTF-8
    "#]]
    .assert_eq(&check(utf16, "a").unwrap_err().to_string());
}

#[test]
fn a_command_line_can_be_read_without_running_it() {
    let invocation = command::parse(&[
        "-input-file",
        "out",
        "t.ll",
        "--check-prefix",
        "A",
        "-comment-prefixes=B,C",
    ])
    .unwrap();
    assert_eq!(
        (invocation.check_file, invocation.input_file),
        (Some("t.ll".into()), Some("out".into()))
    );
    assert_eq!(invocation.options.effective_check_prefixes(), ["A"]);
    assert_eq!(invocation.options.effective_comment_prefixes(), ["B", "C"]);
    assert!(command::parse(&["t.ll", "--nonsense"]).is_err());
}
