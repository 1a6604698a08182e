//! What the lint finds, and what it leaves alone.

use expect_test::expect;
use lowerdeck_filecheck::lint::{self, Scan};

fn scan(text: &str) -> Scan {
    lint::scan(
        text.as_bytes(),
        &["CHECK", "X86", "CHECK-AVX"],
        &["COM", "RUN"],
    )
}

#[test]
fn slips_get_a_suggestion() {
    let text = "\
; CHECK-NEXT ret
; CHECK ret
; CHECK : ret
; CHECK-NEXT; ret
; CHECK-EMPTY
; CHECK-LABLE: f
; X86-NETX: ret
; CHECK-COUNT2: nop
; CHECK-DAG-SAME: ret
; CHECK-NEXT-AVX: ret
; CHECK_NEXT: ret
; CHECKNEXT: ret
; CHECK NEXT: ret
; check-next: ret
; CHECk: ret
; CHEKC-NOT: ret
; CHECK{LITERL}: [[a]]
; CHECK{LITERAL}-NEXT: [[a]]
--CHECK: ret
int x; // CHECK-LABLE: x
";
    let suspects = scan(text).suspects;
    assert!(
        suspects
            .iter()
            .map(|suspect| suspect.line)
            .eq(1..=text.lines().count()),
        "{suspects:#?}"
    );
    expect![[r#"
        `CHECK-NEXT` has no colon right after it; did you mean `CHECK-NEXT:`?
        `CHECK` has no colon right after it; did you mean `CHECK:`?
        `CHECK :` has no colon right after it; did you mean `CHECK:`?
        `CHECK-NEXT;` has no colon right after it; did you mean `CHECK-NEXT:`?
        `CHECK-EMPTY` has no colon right after it; did you mean `CHECK-EMPTY:`?
        `CHECK-LABLE:` has an unknown suffix; did you mean `CHECK-LABEL:`?
        `X86-NETX:` has an unknown suffix; did you mean `X86-NEXT:`?
        `CHECK-COUNT2:` has an unknown suffix; did you mean `CHECK-COUNT-2:`?
        `CHECK-DAG-SAME:` has an unknown suffix; did you mean `CHECK-DAG:`?
        `CHECK-NEXT-AVX:` has an unknown suffix; did you mean `CHECK-AVX-NEXT:`?
        `CHECK_NEXT:` needs one hyphen before its suffix; did you mean `CHECK-NEXT:`?
        `CHECKNEXT:` needs one hyphen before its suffix; did you mean `CHECK-NEXT:`?
        `CHECK NEXT:` needs one hyphen before its suffix; did you mean `CHECK-NEXT:`?
        `check-next:` is in the wrong case; did you mean `CHECK-NEXT:`?
        `CHECk:` is in the wrong case; did you mean `CHECK:`?
        `CHEKC-NOT:` has a mistyped prefix; did you mean `CHECK-NOT:`?
        `CHECK{LITERL}:` has a mistyped or misplaced modifier; did you mean `CHECK{LITERAL}:`?
        `CHECK{LITERAL}-NEXT:` has a mistyped or misplaced modifier; did you mean `CHECK-NEXT{LITERAL}:`?
        `-CHECK:` is joined to what stands before it; did you mean `- CHECK:`?
        `CHECK-LABLE:` has an unknown suffix; did you mean `CHECK-LABEL:`?
    "#]].assert_eq(&String::from_iter(
        suspects.iter().map(|suspect| format!("{suspect}\n")),
    ));
}

#[test]
fn prose_labels_and_other_prefixes_are_left_alone() {
    let text = "\
; RUN: FileCheck %s --check-prefixes=CHECK-NEW,CHECK
; CHECK-NEW: ret
; CHECK that nothing is hoisted. CHECK-NEXT lines follow.
; CHECK-NEXT lines are generated.
; Check: the result is folded.
; X86 has no such instruction
check:
; COM: CHECK-LABLE: f
; xCHECK: switched off
; CHECK2: ret
; CHECK-AVX2: ret
; CHECK: ; CHECK-LABLE: text of a pattern
CHECK(x == 1);
";
    assert_eq!(scan(text).suspects, []);
}

#[test]
fn directives_are_listed_whatever_their_prefix() {
    let text = "\u{FEFF}; CHECK: a\r\n; TODO: b\r\nret ; X86-NOT: c\r\n; ARM-COUNT-2: d\r\n; ARM: e\r\nENTRY:\r\n; RUN: ARM-NEXT: f";
    let row = |it: &lint::Directive| {
        format!(
            "{}:{} {} {:?} {}\n",
            it.line, it.column, it.prefix, it.suffix, it.active
        )
    };
    expect![[r#"
        1:6 CHECK "" true
        3:7 X86 "NOT" true
        4:3 ARM "COUNT" false
        5:3 ARM "" false
    "#]]
    .assert_eq(&String::from_iter(scan(text).directives.iter().map(row)));
}

#[test]
fn a_directive_without_a_suffix_needs_the_mark_of_a_comment() {
    let is_listed = |gap: &str| !scan(&format!("{gap}ARM: %a")).directives.is_empty();
    for gap in [
        ";", "# ", "//", "/* ", "-- ", " * ", "! ", "@ ", "% ", "a ; ", "a # ", "a // ",
    ] {
        assert!(is_listed(gap), "{gap:?}");
    }
    for gap in ["", "/ ", "- ", "@", "%", "a * ", "a / "] {
        assert!(!is_listed(gap), "{gap:?}");
    }
}

#[test]
fn outside_comments_a_directive_stands_where_the_others_do() {
    let idle = |text: &str| {
        Vec::from_iter(
            scan(text)
                .directives
                .into_iter()
                .filter(|it| !it.active)
                .map(|it| it.prefix),
        )
    };
    assert_eq!(idle("RUN: tool\nARM: a\n  KEY: b"), ["ARM"]);
    assert_eq!(idle("; RUN: tool\n  CHECK: a\n  ARM: a"), ["ARM"]);
    assert_eq!(idle("; RUN: tool\nLABEL: nop\nCHECK-ARM: a"), ["CHECK-ARM"]);
    assert_eq!(idle("RUN: split-file\nARM: a\n#--- a.yaml\nID: 1"), ["ARM"]);
}

#[test]
fn remarks_are_no_directives() {
    let text = "f(1); // OK: %d fits\nf(2); // BAD: too late\n// OK: no warning\n// CWG2518: yes\n; WHY: the loop runs only once";
    assert_eq!(scan(text).directives, []);
}
