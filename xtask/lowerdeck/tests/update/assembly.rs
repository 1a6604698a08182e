//! The format of `update_llc_test_checks.py`, with LLVM's own `llc`.

use expect_test::expect;

use crate::tools::{Case, update};

const SEVEN: &str = "define i32 @seven() nounwind {\n  ret i32 7\n}\n";
const TWICE: &str =
    "define i32 @twice(i32 %x) nounwind {\n  %y = add i32 %x, %x\n  ret i32 %y\n}\n";

fn llc(flags: &str, ir: &str) -> Case {
    Case::new(
        "a.ll",
        &format!("; RUN: llc < %s {flags} | FileCheck %s\n{ir}"),
    )
}

/// A RUN line for each of `flags`, with the prefixes `CHECK` and one of `A`, `B`...
fn several(flags: &[&str], ir: &str) -> Case {
    let run = |(flags, own)| {
        format!("; RUN: llc < %s {flags} | FileCheck %s --check-prefixes=CHECK,{own}\n")
    };
    Case::new(
        "a.ll",
        &(flags.iter().zip('A'..).map(run).collect::<String>() + ir),
    )
}

#[test]
fn each_target_has_its_own_start_and_end() {
    let targets = "x86_64 x86_64-apple-darwin i686-windows riscv64 loongarch64 ve powerpc64le \
        powerpc64-ibm-aix aarch64 arm64-apple-ios armv7-linux-gnueabi thumbv7-apple-ios s390x bpf \
        lanai amdgcn wasm32 mips hexagon sparc msp430 avr nvptx64";
    let summary = |triple| {
        let case = llc(
            &format!("-mtriple={triple}"),
            "define dso_local void @f() {\n  ret void\n}\n",
        );
        let checks = case.lines_with("; CHECK", "");
        let patterns = checks
            .lines()
            .map(|line| line.split_once(':').unwrap().1.trim());
        format!("{triple}: {}\n", Vec::from_iter(patterns).join(" | "))
    };
    expect![[r#"
        x86_64: f: | # %bb.0: | retq
        x86_64-apple-darwin: f: | ## %bb.0: | retq
        i686-windows: f: | # %bb.0: | retl
        riscv64: f: | # %bb.0: | ret
        loongarch64: f: | # %bb.0: | ret
        ve: f: | # %bb.0: | b.l.t (, %s10)
        powerpc64le: f: | # %bb.0: | blr
        powerpc64-ibm-aix: f: | # %bb.0: | blr
        aarch64: f: | // %bb.0: | ret
        arm64-apple-ios: f: | ; %bb.0: | ret
        armv7-linux-gnueabi: f: | @ %bb.0: | bx lr
        thumbv7-apple-ios: f: | @ %bb.0: | bx lr
        s390x: f: | # %bb.0: | br %r14
        bpf: f: | .Lf$local: | .type .Lf$local,@function | .cfi_startproc | # %bb.0: | exit
        lanai: f: | .Lf$local: | .type .Lf$local,@function | .cfi_startproc | ! %bb.0: | st %fp, [--%sp] | add %sp, 0x8, %fp | sub %sp, 0x8, %sp | ld -4[%fp], %pc ! return | add %fp, 0x0, %sp | ld -8[%fp], %fp
        amdgcn: f: | .Lf$local: | .type .Lf$local,@function | ; %bb.0: | s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0) | s_setpc_b64 s[30:31]
        wasm32: f: | .functype f () -> () | # %bb.0: | # fallthrough-return
        mips: f: | # %bb.0: | jr $ra | nop
        hexagon: f: | .cfi_startproc | // %bb.0: | { | jumpr r31 | }
        sparc: f: | .cfi_startproc | ! %bb.0: | retl | nop
        msp430: f: | .cfi_startproc | ; %bb.0: | ret
        avr: f: | ; %bb.0: | ret
        nvptx64: f( | { |  |  | // %bb.0: | ret;
    "#]].assert_eq(&targets.split_whitespace().map(summary).collect::<String>());
}

#[test]
fn the_target_comes_from_the_run_line_or_the_file() {
    let triple = "target triple = \"aarch64\"\n";
    for (flags, ir, args, first) in [
        ("--mtriple riscv32", triple, "", "# %bb.0"),
        ("", triple, "", "// %bb.0"),
        ("-march=sparc", "", "", "! %bb.0"),
        ("-march=aarch64", "", "", "// %bb.0"),
        ("-mtriple=powerpc -relocation-model=pic", "", "", "# %bb.0"),
    ] {
        let text = llc(flags, &format!("{ir}{SEVEN}")).updated(args);
        assert!(
            text.contains(&format!("LABEL: seven:\n; CHECK:       {first}")),
            "{text}"
        );
    }
}

#[test]
fn runs_share_a_block_that_differs_only_in_its_return() {
    let case = several(
        &["-mtriple=i686", "-mtriple=x86_64"],
        &format!("{SEVEN}{TWICE}"),
    );
    expect![[r#"
        ; NOTE: utils/update_llc_test_checks.py UTC_ARGS: --version 6
        define i32 @seven() nounwind {
        ; CHECK-LABEL: seven:
        ; CHECK:       # %bb.0:
        ; CHECK-NEXT:    movl $7, %eax
        ; CHECK-NEXT:    ret{{[l|q]}}
          ret i32 7
        }
        define i32 @twice(i32 %x) nounwind {
        ; A-LABEL: twice:
        ; A:       # %bb.0:
        ; A-NEXT:    movl {{[0-9]+}}(%esp), %eax
        ; A-NEXT:    addl %eax, %eax
        ; A-NEXT:    retl
        ;
        ; B-LABEL: twice:
        ; B:       # %bb.0:
        ; B-NEXT:    # kill: def $edi killed $edi def $rdi
        ; B-NEXT:    leal (%rdi,%rdi), %eax
        ; B-NEXT:    retq
          %y = add i32 %x, %x
          ret i32 %y
        }
    "#]]
    .assert_eq(&case.updated(""));
    case.refreshes("ret i32 7", "ret i32 8");
}

const X86: &str = "@g = dso_local global float 0.0
declare void @use(ptr)
define <4 x float> @f(<4 x float> %a, ptr %p, i64, i64, i64, i64, i64, i64 %late) nounwind {
  call void @use(ptr null)
  store volatile i64 %late, ptr null
  %x = load float, ptr @g
  %y = fadd float %x, 2.5
  store float %y, ptr @g
  %b = load <4 x float>, ptr %p
  %s = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  ret <4 x float> %s
}
";

#[test]
fn x86_hides_what_tests_are_not_about() {
    expect![[r#"
        ; CHECK-NEXT:    movaps %xmm0, (%rsp) # 16-byte Spill
        ; CHECK-NEXT:    movq {{[0-9]+}}(%rsp), %r14
        ; CHECK-NEXT:    addss {{\.?LCPI[0-9]+_[0-9]+}}(%rip), %xmm0
        ; CHECK-NEXT:    movss %xmm0, g(%rip)
        ; CHECK-NEXT:    movaps (%rsp), %xmm0 # 16-byte Reload
    "#]]
    .assert_eq(&llc("-mtriple=x86_64", X86).lines_with("(%r", ""));
    expect![[r#"
        ; CHECK-NEXT:    unpcklps {{.*#+}} xmm0 = xmm0[0],mem[0],xmm0[1],mem[1]
    "#]]
    .assert_eq(&llc("-mtriple=x86_64", X86).lines_with("unpck", ""));
    let flags = "--no_x86_scrub_mem_shuffle --x86_scrub_rip --no_x86_scrub_sp --extra_scrub";
    let case = llc("-mtriple=x86_64", X86);
    expect![[r#"
        ; CHECK-NEXT:    movaps %xmm0, (%rsp) # 16-byte Spill
        ; CHECK-NEXT:    movq 48(%rsp), %r14
        ; CHECK-NEXT:    movss {{.*}}(%rip), %xmm0 # xmm0 = mem[0],zero,zero,zero
        ; CHECK-NEXT:    addss {{.*}}(%rip), %xmm0
        ; CHECK-NEXT:    movss %xmm0, {{.*}}(%rip)
        ; CHECK-NEXT:    movaps (%rsp), %xmm0 # 16-byte Reload
        ; CHECK-NEXT:    unpcklps (%rbx), %xmm0 # xmm0 = xmm0[0],mem[0],xmm0[1],mem[1]
    "#]]
    .assert_eq(&case.lines_with("(%r", flags));
    expect![[r#"
        ; NOTE: utils/update_llc_test_checks.py UTC_ARGS: --extra_scrub --no_x86_scrub_sp --x86_scrub_rip --no_x86_scrub_mem_shuffle --version 6
    "#]].assert_eq(&case.lines_with("NOTE", ""));
}

#[test]
fn a_spill_slot_may_be_anywhere_but_another_keeps_its_sign_and_register() {
    let ir = "define i32 @f(i32 %x) nounwind {\n  %p = alloca i32\n  store i32 1, ptr %p\n  br label %b\nb:\n  ret i32 %x\n}\n";
    let flags = [
        "-O0 -mtriple=x86_64",
        "-O0 -mtriple=i686 -frame-pointer=all",
    ];
    expect![[r#"
        ; A-NEXT:    movl %edi, {{[-0-9]+}}(%r{{[sb]}}p) # 4-byte Spill
        ; A-NEXT:    movl $1, -{{[0-9]+}}(%rsp)
        ; A-NEXT:    movl {{[-0-9]+}}(%r{{[sb]}}p), %eax # 4-byte Reload
        ; B-NEXT:    movl 8(%ebp), %eax
        ; B-NEXT:    movl %eax, {{[-0-9]+}}(%e{{[sb]}}p) # 4-byte Spill
        ; B-NEXT:    movl $1, -4(%ebp)
        ; B-NEXT:    movl {{[-0-9]+}}(%e{{[sb]}}p), %eax # 4-byte Reload
    "#]]
    .assert_eq(&several(&flags, ir).lines_with("(%", ""));
}

#[test]
fn powerpc_hides_comments_about_loops() {
    let ir = "define void @f(ptr %p) {\n  br label %l\nl:\n  store volatile i8 0, ptr %p\n  br label %l\n}\n";
    expect![[r#"
        ; CHECK:       # %bb.0:
        ; CHECK-NEXT:  .LBB0_1: # %l
        ; CHECK-NEXT:    #
    "#]]
    .assert_eq(&llc("-mtriple=powerpc64le", ir).lines_with("#", ""));
}

#[test]
fn the_numbers_of_opcodes_are_captured_once_for_each_prefix() {
    let flags = [
        "-mtriple=x86_64 -asm-show-inst",
        "-mtriple=i686 -asm-show-inst",
    ];
    let ir = format!("{SEVEN}{}", SEVEN.replace("@seven", "@again"));
    expect![[r#"
        ; A-NEXT:    movl $7, %eax # <MCInst #[[#MCINST1:]] MOV32ri
        ; A-NEXT:    retq # <MCInst #[[#MCINST2:]] RET64
        ; B-NEXT:    movl $7, %eax # <MCInst #[[#MCINST1:]] MOV32ri
        ; B-NEXT:    retl # <MCInst #[[#MCINST3:]] RET32
        ; A-NEXT:    movl $7, %eax # <MCInst #[[#MCINST1]] MOV32ri
        ; A-NEXT:    retq # <MCInst #[[#MCINST2]] RET64
        ; B-NEXT:    movl $7, %eax # <MCInst #[[#MCINST1]] MOV32ri
        ; B-NEXT:    retl # <MCInst #[[#MCINST3]] RET32
    "#]]
    .assert_eq(&several(&flags, &ir).lines_with("MCInst", ""));
}

#[test]
fn filters_and_generated_functions_are_recorded() {
    let ir = format!("{SEVEN}{TWICE}");
    let flags = "--filter mov --include-generated-funcs --check-globals all -p";
    expect![[r#"
        ; NOTE: utils/update_llc_test_checks.py UTC_ARGS: --filter "mov" --include-generated-funcs --version 6
        define i32 @seven() nounwind {
          ret i32 7
        }
        define i32 @twice(i32 %x) nounwind {
          %y = add i32 %x, %x
          ret i32 %y
        }
        ; CHECK-LABEL: seven:
        ; CHECK:    movl $7, %eax
        ;
        ; CHECK-LABEL: twice:
    "#]].assert_eq(&llc("-mtriple=x86_64", &ir).updated(flags));
    let text = llc("-mtriple=x86_64", &ir).updated("--function twice --filter-out-after lea");
    expect![[r#"
        ; NOTE: utils/update_llc_test_checks.py UTC_ARGS: --function twice --filter-out-after "lea" --version 6
        define i32 @seven() nounwind {
          ret i32 7
        }
        define i32 @twice(i32 %x) nounwind {
        ; CHECK-LABEL: twice:
        ; CHECK:       # %bb.0:
        ; CHECK-NEXT:    # kill: def $edi killed $edi def $rdi
        ; CHECK-NEXT:    leal (%rdi,%rdi), %eax
          %y = add i32 %x, %x
          ret i32 %y
        }
    "#]].assert_eq(&text);
}

#[test]
fn functions_are_found_however_they_are_named() {
    let function = |start: &str| format!("define {start}() nounwind {{\n  ret void\n}}\n");
    let names = [
        "void @\"odd name\"",
        "private void @hidden",
        "void @_under",
        "void @0",
    ];
    for triple in ["x86_64", "x86_64-apple-darwin"] {
        let case = llc(&format!("-mtriple={triple}"), &names.map(function).concat());
        case.update("").lacks("warning");
        assert_eq!(case.text().matches("retq").count(), names.len());
    }
}

#[test]
fn a_label_does_not_match_a_comment() {
    let ir = "define i8 @f(i32 %x) {\n  %y = trunc i32 %x to i8\n  ret i8 %y\n}\n".to_owned()
        + &SEVEN.replace("@seven", "@kill");
    let case = llc("-mtriple=x86_64-apple-darwin", &ir);
    expect![[r#"
        ; CHECK-LABEL: {{^_}}f:
        ; CHECK-LABEL: {{^_}}kill:
    "#]]
    .assert_eq(&case.lines_with("LABEL", ""));
    case.refreshes("ret i32 7", "ret i32 8");
}

#[test]
fn the_users_text_stays_as_it_is() {
    let ir = "; CHECK: .text\n\tdefine i32 @seven() {\n    ; Why.\n\n\tret i32 7 ; Seven.\n}\n";
    expect![[r#"
        ; NOTE: utils/update_llc_test_checks.py UTC_ARGS: --version 6
        ; CHECK: .text
        	define i32 @seven() {
            ; Why.
        ; CHECK-LABEL: seven:
        ; CHECK:       # %bb.0:
        ; CHECK-NEXT:    movl $7, %eax
        ; CHECK-NEXT:    retq
        	ret i32 7 ; Seven.
        }
    "#]]
    .assert_eq(&llc("-mtriple=x86_64", ir).updated(""));
}

#[test]
fn nothing_of_the_users_is_lost() {
    let case = llc("-mtriple=x86_64", &format!("{SEVEN}{TWICE}"));
    case.update("");
    case.edit("  ret i32 7", "; CHECK: xor\n  ret i32 7");
    case.needs_consent("ret i32 7", "ret i32 8", "; CHECK: xor");
    let gone = "\ndefine available_externally i32 @twice";
    case.needs_consent("\ndefine i32 @twice", gone, "@twice is not in the output");
}

#[test]
fn machine_ir_follows_the_assembly() {
    let flags = [
        "-mtriple=x86_64 -stop-after=finalize-isel",
        "-mtriple=x86_64",
    ];
    let case = several(&flags, SEVEN);
    expect![[r#"
        ; NOTE: utils/update_llc_test_checks.py UTC_ARGS: --version 6
        define i32 @seven() nounwind {
        ; B-LABEL: seven:
        ; B:       # %bb.0:
        ; B-NEXT:    movl $7, %eax
        ; B-NEXT:    retq
        ; A-LABEL: name: seven
        ; A: bb.0 (%ir-block.0):
        ; A-NEXT:   [[MOV32ri:%[0-9]+]]:gr32 = MOV32ri 7
        ; A-NEXT:   $eax = COPY [[MOV32ri]]
        ; A-NEXT:   RET 0, $eax
          ret i32 7
        }
        ;; NOTE: These prefixes are unused and the list is autogenerated. Do not add tests below this line:
        ; CHECK: {{.*}}
    "#]].assert_eq(&case.updated(""));
    case.refreshes("ret i32 7", "ret i32 8");
}

#[test]
fn the_checks_of_a_mir_file_go_in_its_ir() {
    let test = "# RUN: llc -mtriple=x86_64 -start-after=finalize-isel %s -o - | FileCheck %s
--- |
  define void @f() nounwind {
    ret void
  }
...
---
name: f
body: |
  bb.0:
    RET 0
...
";
    let checks = "nounwind {\n  ; CHECK-LABEL: f:\n  ; CHECK:       # %bb.0:\n  ; CHECK-NEXT:    retq\n    ret";
    assert!(Case::new("a.mir", test).updated("").contains(checks));
}

#[test]
fn what_the_script_cannot_check_is_listed_under_our_name() {
    for (triple, ir) in [
        ("xcore", SEVEN),
        ("spirv64", TWICE),
        ("spirv64", &format!("{SEVEN}{TWICE}")),
    ] {
        let text = llc(&format!("-O0 -mtriple={triple}"), ir).updated("");
        assert!(
            text.starts_with("; NOTE: lowerdeck update") && text.contains("line by line"),
            "{text}"
        );
    }
    expect![[r#"
        ; NOTE: utils/update_llc_test_checks.py UTC_ARGS: --version 6
        define i32 @seven() nounwind {
        ; CHECK-LABEL: seven
        ; CHECK:       %5 = OpFunction %2 None %3 ; -- Begin function seven
        ; CHECK-NEXT:    %6 = OpLabel
        ; CHECK-NEXT:    OpReturnValue %4
        ; CHECK-NEXT:    OpFunctionEnd
          ret i32 7
        }
    "#]]
    .assert_eq(&llc("-O0 -mtriple=spirv64", SEVEN).updated(""));
}

#[test]
fn a_new_file_may_choose_its_format_and_a_generated_one_keeps_it() {
    let case = llc("-mtriple=x86_64", SEVEN);
    expect![[r#"
        ; NOTE: lowerdeck update UTC_ARGS: --format lines --version 6
        ;; NOTE: Autogenerated line by line for the prefix CHECK.
    "#]]
    .assert_eq(&case.lines_with("NOTE", "--format lines"));
    case.refreshes("ret i32 7", "ret i32 8");
    case.update("--format assembly")
        .has("overrule")
        .has("0 updated");

    // As version 0.1.0 wrote it.
    case.edit(" --format lines", "");
    case.refreshes("ret i32 8", "ret i32 9");
    assert!(!case.text().contains("LABEL"));
}

#[test]
fn a_file_of_a_script_is_left_to_it_if_no_run_line_fits() {
    let note = "; NOTE: Assertions have been autogenerated by utils/update_llc_test_checks.py";
    let case = Case::new(
        "a.ll",
        &format!("{note}\n; RUN: opt -S %s | FileCheck %s\n{SEVEN}"),
    );
    update(&case.suite, "a.ll")
        .exits(0)
        .has("`--force-update` takes it over");
    assert!(
        case.updated("--force-update")
            .starts_with("; NOTE: utils/update_test_checks.py\n")
    );
}

#[test]
fn the_functions_of_another_file_are_checked_at_the_end() {
    for (flags, generator) in [
        ("", "utils/update_llc"),
        ("-stop-after=finalize-isel", "lowerdeck"),
    ] {
        let run = format!("; RUN: llc -mtriple=x86_64 {flags} < %S/input | FileCheck %s\n");
        let case = Case::new("a.ll", &run);
        case.suite.write("input", SEVEN);
        let text = case.updated("");
        assert!(
            text.starts_with(&format!("; NOTE: {generator}")) && text.contains("LABEL"),
            "{text}"
        );
    }
}

#[test]
fn llc_binary_takes_the_place_of_llc() {
    let case = llc("-mtriple=x86_64", SEVEN);
    case.suite
        .write("../new/llc", "#!/bin/sh\nsed s/7/8/ | llc \"$@\"\n");
    update(&case.suite, "a.ll --llc-binary ../new/llc").exits(0);
    assert!(case.text().contains("movl $8"));
}
