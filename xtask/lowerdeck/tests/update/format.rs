//! The format of `update_test_checks.py`, version by version and flag by flag.

use expect_test::expect;

use crate::tools::{ADD, NOTE, RUN, check, suite, update, update_well};

const BLOCKS: &str = "\
define i32 @f(i32 %x.in) {
entry:
  switch i32 %x.in, label %0 [
    i32 1, label %exit
  ]

0:
  br label %exit

exit:
  %1 = phi i32 [ 1, %0 ], [ 2, %entry ]
  ret i32 %1
}
";

const GLOBALS: &str = r#"@g = global i32 255
@0 = global i8 0
; Function Attrs: nounwind
define void @f() #0 !prof !3 {
  store ptr @0, ptr @g, !tbaa !0
  call void @f() #0
  ret void
}
attributes #0 = { nounwind }
!0 = !{!1, !1, i64 0}
!1 = !{!"p1 omnipotent char", !2}
!2 = !DIFile(filename: "dir/a.c", directory: "/src", checksum: "1")
!3 = !{!"Vendor clang version 22.1 (abc)"}
!4 = !{}
"#;

fn checks_of(ir: &str, args: &str) -> String {
    let suite = suite(&[("a.ll", &format!("{RUN}{ir}"))]);
    update_well(&suite, args);
    let text = suite.read("a.ll").replace(NOTE, "; NOTE");
    let generated = |line: &&str| {
        ["; CHECK", "; NOTE", ";."]
            .iter()
            .any(|it| line.starts_with(it))
    };
    text.split_inclusive('\n').filter(generated).collect()
}

#[test]
fn the_header_changes_with_the_version() {
    let versions = ["1", "1 --function-signature", "2", "3"];
    let headers =
        versions.map(|version| checks_of(ADD, &format!("--filter ret --version {version}")));
    expect![[r#"
        ; NOTE UTC_ARGS: --filter "ret"
        ; CHECK-LABEL: @f(
        ; CHECK:    ret i32 [[Y:%.*]]
        ; NOTE UTC_ARGS: --function-signature --filter "ret"
        ; CHECK-LABEL: define {{[^@]+}}@f
        ; CHECK-SAME: (i32 [[X:%.*]]) {
        ; CHECK:    ret i32 [[Y:%.*]]
        ; NOTE UTC_ARGS: --filter "ret" --version 2
        ; CHECK-LABEL: define i32 @f
        ; CHECK-SAME: (i32 [[X:%.*]]) {
        ; CHECK:    ret i32 [[Y:%.*]]
        ; NOTE UTC_ARGS: --filter "ret" --version 3
        ; CHECK-LABEL: define i32 @f(
        ; CHECK-SAME: i32 [[X:%.*]]) {
        ; CHECK:    ret i32 [[Y:%.*]]
    "#]]
    .assert_eq(&headers.concat());
}

#[test]
fn labels_are_literal_up_to_version_4() {
    expect![[r#"
        ; NOTE UTC_ARGS: --version 4
        ; CHECK-LABEL: define i32 @f(
        ; CHECK-SAME: i32 [[X_IN:%.*]]) {
        ; CHECK-NEXT:  entry:
        ; CHECK-NEXT:    switch i32 [[X_IN]], label [[TMP0:%.*]] [
        ; CHECK-NEXT:      i32 1, label [[EXIT:%.*]]
        ; CHECK-NEXT:    ]
        ; CHECK:       0:
        ; CHECK-NEXT:    br label [[EXIT]]
        ; CHECK:       exit:
        ; CHECK-NEXT:    [[TMP1:%.*]] = phi i32 [ 1, [[TMP0]] ], [ 2, [[ENTRY:%.*]] ]
        ; CHECK-NEXT:    ret i32 [[TMP1]]
    "#]]
    .assert_eq(&checks_of(BLOCKS, "--version 4"));
}

#[test]
fn a_new_file_captures_labels() {
    check(
        &format!("{RUN}{BLOCKS}"),
        "",
        expect![[r#"
        ; NOTE UTC_ARGS: --version 6
        define i32 @f(i32 %x.in) {
        ; CHECK-LABEL: define i32 @f(
        ; CHECK-SAME: i32 [[X_IN:%.*]]) {
        ; CHECK-NEXT:  [[ENTRY:.*]]:
        ; CHECK-NEXT:    switch i32 [[X_IN]], label %[[BB0:.*]] [
        ; CHECK-NEXT:      i32 1, label %[[EXIT:.*]]
        ; CHECK-NEXT:    ]
        ; CHECK:       [[BB0]]:
        ; CHECK-NEXT:    br label %[[EXIT]]
        ; CHECK:       [[EXIT]]:
        ; CHECK-NEXT:    [[TMP1:%.*]] = phi i32 [ 1, %[[BB0]] ], [ 2, %[[ENTRY]] ]
        ; CHECK-NEXT:    ret i32 [[TMP1]]
        ;
        entry:
          switch i32 %x.in, label %0 [
          i32 1, label %exit
          ]

        0:
          br label %exit

        exit:
          %1 = phi i32 [ 1, %0 ], [ 2, %entry ]
          ret i32 %1
        }
    "#]],
    );
}

#[test]
fn version_7_checks_empty_lines_and_indents_cases() {
    check(
        &format!("{RUN}{BLOCKS}"),
        "--version 7",
        expect![[r#"
        ; NOTE UTC_ARGS: --version 7
        define i32 @f(i32 %x.in) {
        ; CHECK-LABEL: define i32 @f(
        ; CHECK-SAME: i32 [[X_IN:%.*]]) {
        ; CHECK-NEXT:  [[ENTRY:.*]]:
        ; CHECK-NEXT:    switch i32 [[X_IN]], label %[[BB0:.*]] [
        ; CHECK-NEXT:      i32 1, label %[[EXIT:.*]]
        ; CHECK-NEXT:    ]
        ; CHECK-EMPTY:
        ; CHECK-NEXT:  [[BB0]]:
        ; CHECK-NEXT:    br label %[[EXIT]]
        ; CHECK-EMPTY:
        ; CHECK-NEXT:  [[EXIT]]:
        ; CHECK-NEXT:    [[TMP1:%.*]] = phi i32 [ 1, %[[BB0]] ], [ 2, %[[ENTRY]] ]
        ; CHECK-NEXT:    ret i32 [[TMP1]]
        ;
        entry:
          switch i32 %x.in, label %0 [
            i32 1, label %exit
          ]

        0:
          br label %exit

        exit:
          %1 = phi i32 [ 1, %0 ], [ 2, %entry ]
          ret i32 %1
        }
    "#]],
    );
}

#[test]
fn smart_globals_are_the_metadata_that_checks_reach() {
    expect![[r#"
        ; NOTE UTC_ARGS: --version 6
        ; CHECK-LABEL: define void @f(
        ; CHECK-SAME: ) #[[ATTR0:[0-9]+]] !prof [[PROF3:![0-9]+]] {
        ; CHECK-NEXT:    store ptr @[[GLOB0:[0-9]+]], ptr @g, !tbaa [[CHARPTR_TBAA0:![0-9]+]]
        ; CHECK-NEXT:    call void @f() #[[ATTR0]]
        ; CHECK-NEXT:    ret void
        ;.
        ; CHECK: [[CHARPTR_TBAA0]] = !{[[META1:![0-9]+]], [[META1]], i64 0}
        ; CHECK: [[META1]] = !{!"p1 omnipotent char", [[META2:![0-9]+]]}
        ; CHECK: [[META2]] = !DIFile(filename: "{{.*}}a.c", directory: {{.*}}, checksum: "1")
        ; CHECK: [[PROF3]] = !{!"{{.*}}clang version {{.*}}"}
        ;.
    "#]]
    .assert_eq(&checks_of(GLOBALS, ""));
}

#[test]
fn all_globals_with_attributes_and_hex() {
    let args = "--check-globals --check-attributes --global-hex-value-regex g --version 5";
    expect![[r#"
        ; NOTE UTC_ARGS: --check-attributes --check-globals all --global-hex-value-regex "g" --version 5
        ;.
        ; CHECK: @g = global i32 [[#0xff]]
        ; CHECK: @[[GLOB0:[0-9]+]] = global i8 0
        ;.
        ; CHECK: Function Attrs: nounwind
        ; CHECK-LABEL: define void @f(
        ; CHECK-SAME: ) #[[ATTR0:[0-9]+]] !prof [[PROF3:![0-9]+]] {
        ; CHECK-NEXT:    store ptr @[[GLOB0]], ptr @g, !tbaa [[TBAA0:![0-9]+]]
        ; CHECK-NEXT:    call void @f() #[[ATTR0]]
        ; CHECK-NEXT:    ret void
        ;.
        ; CHECK: attributes #[[ATTR0]] = { nounwind }
        ;.
        ; CHECK: [[TBAA0]] = !{[[META1:![0-9]+]], [[META1]], i64 0}
        ; CHECK: [[META1]] = !{!"p1 omnipotent char", [[META2:![0-9]+]]}
        ; CHECK: [[META2]] = !DIFile(filename: "{{.*}}a.c", directory: {{.*}}, checksum: "1")
        ; CHECK: [[PROF3]] = !{!"{{.*}}clang version {{.*}}"}
        ; CHECK: [[META4:![0-9]+]] = !{}
        ;.
    "#]].assert_eq(&checks_of(GLOBALS, args));
}

#[test]
fn no_globals_with_plain_names_and_scrubbed_attributes() {
    expect![[r#"
        ; NOTE UTC_ARGS: -p --scrub-attributes --check-globals none --version 6
        ; CHECK-LABEL: define void @f() #0 {{.*}}{
        ; CHECK-NEXT:    store ptr @0, ptr @g, !tbaa !0
        ; CHECK-NEXT:    call void @f()
        ; CHECK-NEXT:    ret void
    "#]]
    .assert_eq(&checks_of(
        GLOBALS,
        "--check-globals none -p --scrub-attributes",
    ));
}

#[test]
fn filters_apply_in_order_and_survive_in_the_note() {
    let args =
        r#"--filter-out 'phi.*\\|"x' --filter '(?<!\w)(phi|br|ret) ' --filter-out-after phi"#;
    expect![[r#"
        ; NOTE UTC_ARGS: --filter-out "phi.*\\\|\"x" --filter "(?<!\w)(phi|br|ret) " --filter-out-after "phi" --version 6
        ; CHECK-LABEL: define i32 @f(
        ; CHECK-SAME: i32 [[X_IN:%.*]]) {
        ; CHECK:    br [[EXIT:label %.*]]
        ; CHECK:    [[TMP1:%.*]] = phi i32 [ 1, [[TMP0:%.*]] ], [ 2, [[ENTRY:%.*]] ]
    "#]].assert_eq(&checks_of(BLOCKS, args));
}

#[test]
fn generated_functions_are_checked_at_the_end() {
    let test = format!("; RUN: opt %s -e s/@f/@k_12_f/ | FileCheck %s\n{ADD}");
    check(
        &test,
        "--include-generated-funcs --replace-value-regex 'k_[0-9]+_(.)'",
        expect![[r#"
            ; NOTE UTC_ARGS: --include-generated-funcs --replace-value-regex "k_[0-9]+_(.)" --version 6
            define i32 @f(i32 %x) {
              %y = add i32 %x, 1
              ret i32 %y
            }
            ; CHECK-LABEL: define i32 @{{k_[0-9]+_f}}(
            ; CHECK-SAME: i32 [[X:%.*]]) {
            ; CHECK-NEXT:    [[Y:%.*]] = add i32 [[X]], 1
            ; CHECK-NEXT:    ret i32 [[Y]]
            ;
        "#]],
    );
}

#[test]
fn runs_share_a_prefix_where_they_agree() {
    let test = format!(
        "; RUN: opt %s | FileCheck %s --check-prefixes=CHECK,ONE,SPARE
; RUN: opt %s -e s/add/sub/ -e s/%%a/%%b/ | FileCheck %s --check-prefixes=CHECK,TWO
{ADD}define i8 @g(i8 %a) {{\n  ret i8 %a\n}}\n"
    );
    check(
        &test,
        "",
        expect![[r#"
        ; NOTE UTC_ARGS: --version 6
        define i32 @f(i32 %x) {
        ; ONE-LABEL: define i32 @f(
        ; ONE-SAME: i32 [[X:%.*]]) {
        ; ONE-NEXT:    [[Y:%.*]] = add i32 [[X]], 1
        ; ONE-NEXT:    ret i32 [[Y]]
        ;
        ; TWO-LABEL: define i32 @f(
        ; TWO-SAME: i32 [[X:%.*]]) {
        ; TWO-NEXT:    [[Y:%.*]] = sub i32 [[X]], 1
        ; TWO-NEXT:    ret i32 [[Y]]
        ;
          %y = add i32 %x, 1
          ret i32 %y
        }
        define i8 @g(i8 %a) {
        ; CHECK-LABEL: define i8 @g(
        ; CHECK-SAME: i8 [[B:%.*]]) {
        ; CHECK-NEXT:    ret i8 [[B]]
        ;
          ret i8 %a
        }
        ;; NOTE: These prefixes are unused and the list is autogenerated. Do not add tests below this line:
        ; SPARE: {{.*}}
    "#]],
    );
}

#[test]
fn names_stay_when_an_instruction_is_put_in_front() {
    let ir = "define i8 @f(i8 %x) {\n  %1 = add i8 %x, 1\n  %2 = mul i8 %1, 3\n  ret i8 %2\n}\n";
    let suite = suite(&[("a.ll", &format!("{RUN}{ir}"))]);
    update_well(&suite, "");
    let edited = suite
        .read("a.ll")
        .replace("%2", "%3")
        .replace("%1", "%2")
        .replace("TMP2", "PRODUCT");
    suite.write(
        "a.ll",
        edited.replace("  %2 = add", "  %1 = xor i8 %x, 7\n  %2 = add"),
    );
    expect![[r#"
        --- a.ll
        +++ a.ll
        @@ -3,6 +3,7 @@
         define i8 @f(i8 %x) {
         ; CHECK-LABEL: define i8 @f(
         ; CHECK-SAME: i8 [[X:%.*]]) {
        +; CHECK-NEXT:    [[TMP2:%.*]] = xor i8 [[X]], 7
         ; CHECK-NEXT:    [[TMP1:%.*]] = add i8 [[X]], 1
         ; CHECK-NEXT:    [[PRODUCT:%.*]] = mul i8 [[TMP1]], 3
         ; CHECK-NEXT:    ret i8 [[PRODUCT]]
        1 to update
    "#]]
    .assert_eq(&update(&suite, "a.ll --diff").text);
    update_well(&suite, "");
    assert!(suite.read("a.ll").contains("ret i8 [[PRODUCT]]"));
    update_well(&suite, "--reset-variable-names");
    assert!(suite.read("a.ll").contains("ret i8 [[TMP3]]"));
}

#[test]
fn names_stay_along_a_chain_of_equal_lines() {
    let test = |first: usize| {
        let chain = (first..first + 3000).map(|n| format!("  %{} = add i8 %{n}, 1\n", n + 1));
        let extra = (1..first).map(|n| format!("  %{n} = xor i8 %x, 7\n"));
        let (extra, chain): (String, String) = (extra.collect(), chain.collect());
        format!(
            "{extra}  %{first} = mul i8 %x, 3\n{chain}  ret i8 %{}\n}}\n",
            first + 3000
        )
    };
    let suite = suite(&[("a.ll", &format!("{RUN}define i8 @f(i8 %x) {{\n{}", test(1)))]);
    update_well(&suite, "");
    suite.write("a.ll", suite.read("a.ll").replace(&test(1), &test(2)));
    update(&suite, "a.ll --diff")
        .has("\n+; CHECK-NEXT:    [[TMP3002:%.*]] = xor")
        .lacks("\n-;");
}

#[test]
fn comments_stay_and_flags_change_in_mid_file() {
    let test = format!(
        "; RUN: opt %s -e /^$/d | FileCheck %s\ndefine void @a() {{\n; Above.\n\n; CHECK: gone\n; Among.\n\tret void   \n}}
; UTC_ARGS: --disable\ndefine void @b() {{\n; CHECK: @b\n     ret void\n}}\n; UTC_ARGS: --enable -p\n{ADD}"
    );
    check(
        &test,
        "",
        expect![[r#"
        ; NOTE UTC_ARGS: --version 6
        define void @a() {
        ; Above.
        ; CHECK-LABEL: define void @a() {
        ; CHECK-NEXT:    ret void
        ;
        ; Among.
          ret void
        }
        ; UTC_ARGS: --disable
        define void @b() {
        ; CHECK: @b
             ret void
        }
        ; UTC_ARGS: --enable -p
        define i32 @f(i32 %x) {
        ; CHECK-LABEL: define i32 @f(i32 %x) {
        ; CHECK-NEXT:    %y = add i32 %x, 1
        ; CHECK-NEXT:    ret i32 %y
        ;
          %y = add i32 %x, 1
          ret i32 %y
        }
    "#]],
    );
}

#[test]
fn the_note_overrules_the_command_line_and_says_so() {
    let suite = suite(&[("a.ll", &format!("{NOTE} UTC_ARGS: --version 3\n{RUN}{ADD}"))]);
    update_well(&suite, "--version 6 -p").has("a.ll:1: warning: the flags on this line overrule");
    update(&suite, "a.ll --version 7")
        .has("overrule")
        .has("1 up to date");
    assert!(
        suite
            .read("a.ll")
            .starts_with(&format!("{NOTE} UTC_ARGS: -p --version 3\n"))
    );
}

#[test]
fn a_callee_after_a_captured_type_is_captured_unless_it_is_an_operation() {
    let ir = "define void @f() {\n  call %T @g()\n  call %T @dx.op.load()\n  ret void\n}\n";
    expect![[r#"
        ; NOTE UTC_ARGS: --version 6
        ; CHECK-LABEL: define void @f() {
        ; CHECK-NEXT:    call [[T:%.*]] @[[G:[a-zA-Z0-9_$\"\\.-]*[a-zA-Z_$\"\\.-][a-zA-Z0-9_$\"\\.-]*]]()
        ; CHECK-NEXT:    call [[T]] @dx.op.load()
        ; CHECK-NEXT:    ret void
    "#]].assert_eq(&checks_of(ir, ""));
}
