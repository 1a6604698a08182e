//! Directives, substitutions and the shell: a verdict for each small test.

use crate::support::Suite;

/// Cases on which LLVM's lit agrees. A ` // ` separates lines.
pub(crate) const AS_LIT: &[(&str, &str)] = &[
    (
        "PASS",
        "RUN: echo left \\ // remark // RUN: right | FileCheck %s // CHECK: left right",
    ),
    ("FAIL", "code(); /* RUN:false"),
    ("PASS", "RUN: true // ; END. // RUN: false"),
    ("UNRESOLVED", "no directive"),
    ("UNRESOLVED", "RUN: true \\"),
    ("UNRESOLVED", "RUN: false // RUN: true ||"),
    ("UNRESOLVED", "RUN: echo \"open"),
    ("FAIL", "RUN: true || true && false"),
    ("PASS", "RUN: false && false || true ; true"),
    ("FAIL", "RUN: false | cat"),
    ("FAIL", "RUN: not absent-program || true"),
    ("PASS", "RUN: seq 400000 | head -n 2 | count 2"),
    ("FAIL", "RUN: sh -c 'seq 400000; exit 3' | head -n 2"),
    (
        "PASS",
        "RUN: seq 100000 > %t // RUN: cat %t | tr 0 1 | cat | sort | count 100000",
    ),
    ("PASS", "RUN: sh -c '(sleep 0.1; echo late) &' | count 1"),
    (
        "PASS",
        "RUN: sh -c 'echo out; echo err >&2' 2>&1 >%t | FileCheck %s // RUN: count 1 <%t // CHECK: err",
    ),
    (
        "PASS",
        "RUN: sh -c 'echo out; echo err >&2' &> %t // RUN: echo more >> %t // RUN: count 3 < %t",
    ),
    (
        "PASS",
        r#"RUN: printf '[%%s]' a\ b "c\"d"'|' '' | FileCheck %s // CHECK: [a b][c"d|][]"#,
    ),
    (
        "PASS",
        "RUN: mkdir -p %t/d && touch %t/b.o %t/a.o %t/.c.o && cd %t/d // RUN: ls ../*.o | count 2",
    ),
    (
        "PASS",
        "RUN: mkdir -p %t/d // RUN: pushd %t // RUN: touch f // RUN: popd // RUN: not test -f f // RUN: rm -rf %t",
    ),
    ("FAIL", "RUN: rm -f %t | true"),
    (
        "PASS",
        "RUN: export A=1 // RUN: env B=2 printenv A B | count 2 // RUN: env -u A not printenv A",
    ),
    (
        "PASS",
        "RUN: umask 027 // RUN: ulimit -n 50 // RUN: sh -c 'umask; ulimit -n' | FileCheck %s // CHECK: 027 // CHECK: 50",
    ),
    (
        "PASS",
        r"RUN: echo -n -e 'x\ty\x21\n' > %t // RUN: cat -v %t | FileCheck %s // CHECK: x y!",
    ),
    (
        "PASS",
        "RUN: not --crash sh -c 'kill -9 $$' // RUN: ! sh -c 'kill -9 $$'",
    ),
    ("FAIL", "RUN: not sh -c 'kill -9 $$'"),
    ("FAIL", "RUN: not --crash false"),
    (
        "PASS",
        "RUN: seq 2 | not count 3 2>&1 | FileCheck %s // CHECK: Expected 3 lines, got 2.",
    ),
    (
        "PASS",
        "RUN: echo x | not FileCheck %s 2>&1 | grep 'expected string not found' // CHECK: y",
    ),
    (
        "PASS",
        "RUN: echo X | env FILECHECK_OPTS=--ignore-case FileCheck %s // CHECK: x",
    ),
    (
        "PASS",
        "RUN: echo 'a  b' > %t // RUN: echo 'a b' | diff -b - %t // RUN: echo 'a b' | not diff - %t",
    ),
    (
        "PASS",
        "RUN: seq 3 > %t // RUN: seq 2 | not diff -u - %t | FileCheck %s // CHECK: @@ -1,2 +1,3 @@ // CHECK: +3",
    ),
    (
        "PASS",
        "RUN: seq 3 > %t // RUN: seq 2 | not diff - %t | FileCheck %s // CHECK: *** 1,2 **** // CHECK-NEXT: --- 1,3 ----",
    ),
    (
        "PASS",
        "RUN: mkdir -p %t/a %t/b && touch %t/a/f // RUN: not diff -r %t/a %t/b | grep 'Only in'",
    ),
    (
        "PASS",
        "RUN: split-file --leading-lines %s %t // RUN: count 4 < %t/d/a // ;--- d/a // one // //--- b",
    ),
    ("FAIL", "RUN: split-file %s %t // ;--- a // ;--- a"),
    (
        "PASS",
        "RUN: test %S/%{s:basename} = %s && test /%:t = %/t && test %(line+2) = 3 && test '%%s' != '%s'",
    ),
    (
        "PASS",
        "RUN: echo -n word > %t // RUN: test %{readfile:%t} = word",
    ),
    ("UNRESOLVED", "RUN: echo %T"),
    (
        "PASS",
        "DEFINE: %{x} = 1 // DEFINE: %{is} = test %{x} \\ // DEFINE: = // RUN: %{is} 1 // REDEFINE: %{x} = 2 // RUN: %{is} 2",
    ),
    (
        "UNRESOLVED",
        "DEFINE: %{x} = 1 // DEFINE: %{x} = 2 // RUN: true",
    ),
    ("UNRESOLVED", "REDEFINE: %{x} = 1 // RUN: true"),
    (
        "PASS",
        "RUN: %if on && !off %{ %if off %{ false %} %else %{ true %} %} %else %{ false %}",
    ),
    ("UNRESOLVED", "RUN: %if on %{ true"),
    (
        "PASS",
        "REQUIRES: on, o{{[mn]}}, (off || on) // UNSUPPORTED: off // RUN: true",
    ),
    ("UNSUPPORTED", "REQUIRES: on, off // RUN: false"),
    ("UNSUPPORTED", "UNSUPPORTED: off, on // RUN: false"),
    ("UNRESOLVED", "REQUIRES: on off // RUN: true"),
    ("UNRESOLVED", "UNSUPPORTED: on // DEFINE: x // RUN: true"),
    ("XFAIL", "XFAIL: * // RUN: false"),
    ("XPASS", "XFAIL: off, on // RUN: true"),
    (
        "FLAKYPASS",
        "ALLOW_RETRIES: 1 // RUN: echo >> %t // RUN: count 2 < %t",
    ),
    (
        "FAIL",
        "ALLOW_RETRIES: 1 // RUN: echo >> %t // RUN: count 3 < %t",
    ),
];

/// Cases on which lit does something that no author means.
const UNLIKE_LIT: &[(&str, &str)] = &[
    ("FAIL", "RUN: env A=1 | FileCheck %s // CHECK: absent"),
    ("FAIL", "RUN: seq 1 > FileCheck"),
    ("FAIL", "RUN: cd absent"),
    ("FAIL", "RUN: not count 0 < absent"),
    ("FAIL", "RUN: true\rRUN: false\r"),
    ("PASS", "RUN: yes | head -n 1 | count 1"),
    (
        "PASS",
        "RUN: yes | cat | head -n 1 // RUN: cat /dev/zero | head -c 1",
    ),
    ("PASS", "RUN: sleep 100 & true & yes | head -n 1 &"),
    ("PASS", "RUN: sh -c 'kill $$' & true"),
    ("FAIL", "RUN: false & true"),
    (
        "FAIL",
        "RUN: sh -c 'sleep 0.2; exit 3' | sort & // RUN: true",
    ),
    ("FAIL", "RUN: not true & true"),
    ("XFAIL", "XFAIL: * // RUN: false"),
    ("FAIL", "XFAIL: * // RUN: absent"),
    ("FAIL", "XFAIL: * // RUN: true < absent"),
    ("FAIL", "RUN: not grep $(echo a) /dev/null"),
    ("FAIL", r#"RUN: not grep -e "$(echo a)" /dev/null || true"#),
    ("FAIL", "RUN: not grep `echo a` /dev/null"),
    ("FAIL", "RUN: true > $(mktemp)"),
    (
        "PASS",
        r#"RUN: echo '$(a) `b`' \$(c) "\$(d)" "`e'" // RUN: sh -c "test $(echo a) = a""#,
    ),
    (
        "PASS",
        r#"RUN: sh -c 'test "$TMP:$TEMP:$TEMPDIR" = "$TMPDIR:$TMPDIR:$TMPDIR"'"#,
    ),
    ("FAIL", "RUN: echo a | FileCheck %s & true // CHECK: a"),
    (
        "PASS",
        "RUN: seq 2 1> %t // RUN: seq 1 >&2 | count 0 // RUN: seq 1 | cat - %t | count 3 // RUN: : > %t // RUN: count 0 < %t",
    ),
    (
        "PASS",
        "RUN: mkdir d && cd d && touch a.o // RUN: echo -ne *.o > %t // RUN: test %{readfile:%t} = a.o",
    ),
    ("PASS", r"RUN: test \a = a"),
    (
        "PASS",
        "RUN: mkdir d && ln -s absent link // RUN: not rm d // RUN: rm -f link // RUN: test -d d -a ! -L link",
    ),
    (
        "PASS",
        "RUN: touch kept // RUN: rm -rf '' // RUN: test -f kept",
    ),
];

pub(crate) fn write_cases<'a>(suite: &Suite, cases: impl IntoIterator<Item = &'a str>) {
    for (index, text) in cases.into_iter().enumerate() {
        suite.write(&format!("{index:05}.test"), text.replace(" // ", "\n"));
    }
}

fn check(cases: &[(&str, &str)], save: impl Fn(&str) -> String) {
    let suite = Suite::new(&[(
        "lowerdeck.toml",
        &save("[features]\non = true\noff = false\n"),
    )]);
    let texts: Vec<_> = cases
        .iter()
        .map(|(_, text)| save(&text.replace(" // ", "\n")))
        .collect();
    write_cases(&suite, texts.iter().map(String::as_str));
    let run = suite.run("test . -o report.json");
    let verdicts = suite.verdicts("report.json");
    assert_eq!(verdicts.len(), cases.len());
    for ((expected, text), (name, verdict)) in cases.iter().zip(verdicts) {
        assert_eq!(verdict, *expected, "{name}: {text}\n{}", run.text);
    }
}

#[test]
fn verdicts_are_lits() {
    check(AS_LIT, str::to_owned);
}

#[test]
fn accidents_of_lit_do_what_the_author_meant() {
    check(UNLIKE_LIT, str::to_owned);
}

#[test]
fn crlf_and_a_bom_change_no_verdict() {
    check(AS_LIT, |text| {
        format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"))
    });
}

#[test]
fn utf16_is_named() {
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let suite = Suite::new(&[]);
    suite.write("bom.test", utf16("\u{feff}RUN: true"));
    suite.write("plain.test", utf16("RUN: true"));
    suite
        .run("test .")
        .ends(0, 2, 0)
        .has("bom.test: error: the file is UTF-16")
        .has("plain.test: error: the file is UTF-16");
    suite.write("lowerdeck.toml", utf16("\u{feff}timeout = 1"));
    suite
        .run("test .")
        .exits(2)
        .has("lowerdeck.toml: the file is UTF-16");
}

#[test]
fn a_path_stays_one_word() {
    let text = r#"RUN: echo found > %t
RUN: FileCheck %s < "%t"
RUN: FileCheck '%s' --input-file=%t
RUN: cat %S/*.txt %data | count 2
CHECK: found"#;
    let folder = r#"it's "a" $HOME [x]* 100%s \ é;"#;
    let suite = Suite::new(&[
        (
            &format!("{folder}/lowerdeck.toml"),
            "substitutions.'%data' = '%{here}/a.txt'",
        ),
        (&format!("{folder}/a.txt"), "line\n"),
        (&format!("{folder}/{folder}.test"), text),
    ]);
    suite.run("test .").ends(1, 0, 0);
}

#[test]
fn limits_are_named() {
    let doubling: String = (1..40)
        .map(|n| format!("DEFINE: %{{v{n}}} = %{{v{0}}}%{{v{0}}}\n", n - 1))
        .collect();
    let suite = Suite::new(&[
        (
            "parentheses.test",
            &format!("REQUIRES: {}\nRUN: true", "(".repeat(100_000)),
        ),
        (
            "ifs.test",
            &format!("RUN: {}", "%if true %{".repeat(100_000)),
        ),
        ("doubling.test", &format!("{doubling}RUN: echo %{{v39}}")),
    ]);
    let run = suite.run("test .");
    run.ends(0, 3, 0)
        .has("the expression nests more than 100 deep")
        .has("`%if` nests more than 100 deep")
        .has("longer than 4 MiB");
    assert!(run.text.len() < 10_000);
}

#[test]
fn bitcode_is_checked_only_for_being_bitcode() {
    let run = |command: &str, checks: &str| {
        let text = format!("RUN: printf 'BC\\300\\336 name' > %t\nRUN: {command}\n{checks}");
        Suite::new(&[("a.test", &text)]).run("test .")
    };
    for command in [
        "cat %t | FileCheck %s",
        "FileCheck %s < %t",
        "FileCheck %s --input-file %t",
    ] {
        run(command, "CHECK: name")
            .ends(0, 1, 0)
            .has("bitcode; pass the tool `-S`");
        run(command, "CHECK: {{^}}BC").ends(1, 0, 0);
    }
}
