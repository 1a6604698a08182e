//! The format of `update_mir_test_checks.py`, with LLVM's own `llc`.

use expect_test::expect;

use crate::tools::{Case, NOTE, update};

const RUN: &str = "# RUN: llc -mtriple=x86_64 -run-pass=none %s -o - | FileCheck %s\n";
const ONE_BLOCK: &str = "# The first.
#
---
name: one
body: |
  bb.0:
    liveins: $rdi
    ; Splits it.

    %0:_(s64) = COPY $rdi
    %1:_(s32), %2:_(s32) = G_UNMERGE_VALUES %0
    %named:_(s32) = G_CONSTANT i32 7
    %10:_(s32) = nsw G_ADD %1, %named
    %11:gr32 = MOV32r0 implicit-def $eflags
    %11:gr32 = MOV32r1 implicit-def $eflags
    $eax = COPY %10
...
";
const TWO_BLOCKS: &str = "---
name:            two
body:             |
  bb.0:
    JMP_1 %bb.1
  bb.1:
    RET 0
...
";
const SEVEN: &str = "define i32 @seven(i32 %x) {\n  ; Why.\n\n  ret i32 7\n}\n";

#[test]
fn checks_go_inside_a_single_block_and_above_several() {
    let case = Case::new("a.mir", &format!("{RUN}{ONE_BLOCK}{TWO_BLOCKS}"));
    expect![[r#"
        # NOTE: utils/update_mir_test_checks.py UTC_ARGS: --version 6
        # The first.
        #
        ---
        name: one
        body: |
          bb.0:
            liveins: $rdi
            ; Splits it.

            ; CHECK-LABEL: name: one
            ; CHECK: liveins: $rdi
            ; CHECK-NEXT: {{  $}}
            ; CHECK-NEXT: [[COPY:%[0-9]+]]:_(s64) = COPY $rdi
            ; CHECK-NEXT: [[UV:%[0-9]+]]:_(s32), [[UV1:%[0-9]+]]:_(s32) = G_UNMERGE_VALUES [[COPY]](s64)
            ; CHECK-NEXT: %named:_(s32) = G_CONSTANT i32 7
            ; CHECK-NEXT: [[ADD:%[0-9]+]]:_(s32) = nsw G_ADD [[UV]], %named
            ; CHECK-NEXT: [[MOV32r0_:%[0-9]+]]:gr32 = MOV32r0 implicit-def $eflags
            ; CHECK-NEXT: [[MOV32r0_:%[0-9]+]]:gr32 = MOV32r1 implicit-def $eflags
            ; CHECK-NEXT: $eax = COPY [[ADD]](s32)
            %0:_(s64) = COPY $rdi
            %1:_(s32), %2:_(s32) = G_UNMERGE_VALUES %0
            %named:_(s32) = G_CONSTANT i32 7
            %10:_(s32) = nsw G_ADD %1, %named
            %11:gr32 = MOV32r0 implicit-def $eflags
            %11:gr32 = MOV32r1 implicit-def $eflags
            $eax = COPY %10
        ...
        ---
        name:            two
        body:             |
          ; CHECK-LABEL: name: two
          ; CHECK: bb.0:
          ; CHECK-NEXT:   successors: %bb.1(0x80000000)
          ; CHECK-NEXT: {{  $}}
          ; CHECK-NEXT:   JMP_1 %bb.1
          ; CHECK-NEXT: {{  $}}
          ; CHECK-NEXT: bb.1:
          ; CHECK-NEXT:   RET 0
          bb.0:
            JMP_1 %bb.1
          bb.1:
            RET 0
        ...
    "#]].assert_eq(&case.updated(""));
    case.refreshes("nsw G_ADD %1", "nsw G_SUB %1");
    case.refreshes("\n    RET 0", "\n    RET 1");
}

#[test]
fn a_register_that_changes_fails() {
    let case = Case::new("a.mir", &format!("{RUN}{ONE_BLOCK}"));
    case.update("");
    case.refreshes("G_ADD %1,", "G_ADD %2,");
    case.needs_consent(
        "    $eax = COPY %10",
        "    ; CHECK: $ebx\n    $eax = COPY %10",
        "CHECK: $ebx",
    );
}

#[test]
fn the_most_widely_shared_prefix_comes_first_and_others_are_listed_only_if_they_must_be() {
    let runs = |flags: &str| {
        let run = |own| {
            RUN.replace(
                "FileCheck %s",
                &format!("FileCheck %s {flags} --check-prefixes={own},ALL"),
            )
        };
        Case::new("a.mir", &format!("{}{}{TWO_BLOCKS}", run("A"), run("B")))
    };
    assert!(
        runs("")
            .updated("")
            .ends_with("line:\n# A: {{.*}}\n# B: {{.*}}\n")
    );
    let text = runs("--allow-unused-prefixes").updated("");
    assert!(text.contains("; ALL-LABEL") && !text.contains(" A:") && !text.contains(" A-"));
}

#[test]
fn ir_gets_its_checks_below_the_comments() {
    let run = |flags, own| {
        format!(
            "; RUN: llc {flags} -stop-after=finalize-isel < %s | FileCheck %s --check-prefix={own}\n"
        )
    };
    let runs = run("-mtriple=i686", "A") + &run("-mtriple=x86_64", "MOV32ri");
    let case = Case::new("a.ll", &(runs + SEVEN));
    expect![[r#"
        ; NOTE: utils/update_mir_test_checks.py UTC_ARGS: --print-fixed-stack --version 6
        define i32 @seven(i32 %x) {
          ; Why.

          ; A-LABEL: name: seven
          ; A: fixedStack:
          ; A-NEXT:   - { id: 0, type: default, offset: 0, size: 4, alignment: 4, stack-id: default, 
          ; A-NEXT:       isImmutable: true, isAliased: false, callee-saved-register: '', callee-saved-restored: true, 
          ; A-NEXT:       debug-info-variable: '', debug-info-expression: '', debug-info-location: '' }
          ; A: bb.0 (%ir-block.0):
          ; A-NEXT:   [[MOV32ri_:%[0-9]+]]:gr32 = MOV32ri 7
          ; A-NEXT:   $eax = COPY [[MOV32ri_]]
          ; A-NEXT:   RET 0, $eax
          ;
          ; MOV32ri-LABEL: name: seven
          ; MOV32ri: fixedStack:
          ; MOV32ri: bb.0 (%ir-block.0):
          ; MOV32ri-NEXT:   [[MOV32ri_:%[0-9]+]]:gr32 = MOV32ri 7
          ; MOV32ri-NEXT:   $eax = COPY [[MOV32ri_]]
          ; MOV32ri-NEXT:   RET 0, $eax
          ret i32 7
        }
    "#]].assert_eq(&case.updated("--print-fixed-stack"));
    case.refreshes("ret i32 7", "ret i32 8");
    case.refreshes("(i32 %x)", "(i64 %x)");
}

#[test]
fn runs_agree_whatever_their_registers_numbers() {
    let output = |first: u8| {
        format!("---\nname: two\nbody: |\n  bb.0:\n    %{first}:gr8 = VMOVE_PSEUDO 1\n...\n")
    };
    let runs = "# RUN: cat %S/1 | FileCheck %s\n# RUN: cat %S/2 | FileCheck %s\n";
    let case = Case::new("a.mir", &format!("{runs}{TWO_BLOCKS}"));
    case.suite.write("1", output(1));
    case.suite.write("2", output(2));
    expect![[r#"
          ; CHECK-LABEL: name: two
          ; CHECK: bb.0:
          ; CHECK-NEXT:   [[VMOVE_P:%[0-9]+]]:gr8 = VMOVE_PSEUDO 1
    "#]]
    .assert_eq(&case.lines_with("CHECK", ""));
    case.suite.write("2", output(2).replace(" 1", " 2"));
    update(&case.suite, "a.mir").exits(1).has("@two differs");
}

#[test]
fn a_filter_leaves_plain_checks() {
    let case = Case::new("a.mir", &format!("{RUN}{ONE_BLOCK}{TWO_BLOCKS}"));
    expect![[r#"
        ; CHECK-LABEL: name: one
        ; CHECK:  [[COPY:%[0-9]+]]:_(s64) = COPY $rdi
        ; CHECK:  $eax = COPY %4(s32)
        ; CHECK-LABEL: name: two
    "#]]
    .assert_eq(&case.lines_with("CHECK", "--filter COPY"));
    case.refreshes("$eax = COPY %10", "$ecx = COPY %10");
}

#[test]
fn a_file_that_the_first_release_took_for_ir_is_put_right() {
    let test = format!(
        "{NOTE} UTC_ARGS: --version 6
; RUN: llc -mtriple=x86_64 -stop-after=finalize-isel < %s | FileCheck %s
define i32 @seven() {{
; CHECK-LABEL: define i32 @seven() {{
; CHECK-NEXT:      ret i32 7
;
  ret i32 7
}}
"
    );
    let case = Case::new("a.ll", &test);
    update(&case.suite, ".").exits(0).has("1 updated");
    expect![[r#"
        ; NOTE: utils/update_mir_test_checks.py UTC_ARGS: --version 6
        define i32 @seven() {
          ; CHECK-LABEL: name: seven
          ; CHECK: bb.0 (%ir-block.0):
          ; CHECK-NEXT:   [[MOV32ri:%[0-9]+]]:gr32 = MOV32ri 7
          ; CHECK-NEXT:   $eax = COPY [[MOV32ri]]
          ; CHECK-NEXT:   RET 0, $eax
          ret i32 7
        }
    "#]]
    .assert_eq(&case.updated(""));
}
