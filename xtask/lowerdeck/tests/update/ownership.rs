//! Which old checks are the updater's to replace, and which are the user's.

use lowerdeck::update::Reach;

use crate::replay::{ANALYSIS, ASSEMBLY, IR, MIR, MLIR, Replay, with_g};
use crate::tools::NOTE;

const WITH_ATTRIBUTES: &str = "; Function Attrs: a1\ndefine i8 @f(i8 %x1) {\n  ret i8 1\n}\n";

fn with_stack(list: &str) -> String {
    MIR.replace("body:", &format!("fixedStack:{list}\nbody:"))
}

/// The checks that an update of the folder would need consent to remove.
fn losses(test: &Replay) -> Vec<String> {
    let report = test.report("", Reach::New);
    let check = |line: &str| line.split_once("goes: ").expect(&report).1.to_owned();
    report.lines().map(check).collect()
}

#[test]
fn no_generated_check_counts_as_hand_written() {
    let two_lines = MIR.replace("    RET", "    NOP 1\n    RET");
    for (tool, output, source, args) in [
        ("opt", WITH_ATTRIBUTES, IR, "--check-attributes"),
        ("llc", ASSEMBLY, IR, ""),
        ("llc", MIR, MIR, ""),
        ("llc", &two_lines, MIR, ""),
        ("llc", &two_lines, MIR, "--filter NOP|RET"),
        ("llc", &with_stack(" []"), MIR, "--print-fixed-stack"),
        (
            "llc",
            &with_stack("\n  - { id: 1 }"),
            MIR,
            "--print-fixed-stack",
        ),
        ("my-opt", &format!("#map1\n{MLIR}"), MLIR, ""),
    ] {
        let test = Replay::of(tool, output, source).update(args);
        let test = test.printing(0, &output.replace('1', "2"));
        assert_eq!(test.report("", Reach::New), "", "{output}");
        test.has("2");
    }
}

#[test]
fn a_check_that_is_added_in_or_beside_a_block_is_the_only_loss() {
    for (before, check) in [
        ("; CHECK-LABEL", "; CHECK-NEXT: mine"),
        ("; CHECK-LABEL", "; OTHER:       mine"),
        ("; CHECK-SAME", "; CHECK: mine"),
        ("; CHECK-NEXT", "; OTHER-NEXT:  mine"),
        ("  ret i8 1\n}", "; CHECK-NEXT:  mine"),
    ] {
        let test = Replay::new(&[("opt", "CHECK,OTHER", WITH_ATTRIBUTES)], IR).update("");
        let test = test.printing(0, &WITH_ATTRIBUTES.replace('1', "2"));
        let test = test.edit(before, &format!("{check}\n{before}"));
        assert_eq!(losses(&test), [check]);
    }
}

#[test]
fn a_check_that_is_added_to_a_block_of_mir_is_the_only_loss() {
    let output = with_stack("\n  - { id: 1 }").replace("    RET", "    NOP\n    RET");
    for (before, check) in [
        ("; CHECK: NOP", "; CHECK-NOT: mine"),
        ("; CHECK-NEXT: RET", "; CHECK: mine"),
    ] {
        let test = Replay::of("llc", &output, MIR).update("--print-fixed-stack");
        let test = test.edit(before, &format!("{check}\n{before}"));
        assert_eq!(losses(&test), [check]);
    }
}

#[test]
fn a_block_goes_on_below_comments_with_a_lone_marker_among_them() {
    let test = Replay::ir(WITH_ATTRIBUTES).update("");
    let test = test.edit("; CHECK-NEXT", "; One.\n;\n; Two.\n; CHECK-NEXT");
    let test = test.printing(0, &WITH_ATTRIBUTES.replace('1', "2"));
    assert_eq!(test.report("", Reach::New), "");
}

#[test]
fn a_block_that_does_not_look_generated_is_the_users_even_below_a_note() {
    let ir = IR.replace("{\n", "{\n; CHECK-LABEL: @f(\n; CHECK-NEXT: mine\n");
    let mir = MIR.replace(
        "|\n",
        "|\n  ; CHECK-LABEL: name: f\n  ; CHECK: one\n  ; CHECK: mine\n",
    );
    let mir_note = NOTE.replace(';', "#").replace("_test_", "_mir_test_");
    for (tool, output, source, note, line) in [
        (
            "opt",
            IR,
            ir,
            NOTE,
            "at 5: this hand-written check goes: ; CHECK-NEXT: mine",
        ),
        (
            "llc",
            MIR,
            mir,
            &mir_note,
            "at 7: this hand-written check goes: ; CHECK: one",
        ),
    ] {
        let test = Replay::of(tool, output, &source).edit("", &format!("{note}\n"));
        let report = test.report("", Reach::New);
        assert!(report.contains(&format!("loss {line}")), "{report}");
    }
}

#[test]
fn converting_a_functions_checks_earns_no_warning() {
    let source = IR.replace("{\n", "{\n; CHECK-LABEL: @f(\n; CHECK: ret\n");
    assert_eq!(Replay::of("opt", IR, &source).report("", Reach::All), "");
}

#[test]
fn converting_needs_consent_where_the_file_is_not_named() {
    let source = IR.replace("{\n", "{\n; CHECK: ret\n");
    let test = Replay::of("opt", IR, &source).edit("", &format!("{NOTE}\n"));
    let loss = "loss at 4: this hand-written check goes: ; CHECK: ret\n";
    assert_eq!(test.report("", Reach::New), loss);
}

#[test]
fn only_a_formats_own_tool_takes_over_a_hand_written_prefix() {
    for (first, output, source, own, others) in [
        (
            "opt",
            IR,
            IR,
            &["opt-22", "shader-opt"][..],
            &["opt-x", "llc"][..],
        ),
        ("opt", ANALYSIS, IR, &["opt"], &["tool"]),
        (
            "llc",
            ASSEMBLY,
            IR,
            &["llc"],
            &["shader-opt", "llc -debug-only=isel"],
        ),
        ("llc", MIR, MIR, &["llc"], &["tool"]),
        ("my-opt", MLIR, MLIR, &["my-opt-22"], &["tool"]),
    ] {
        for second in own.iter().chain(others) {
            let marker = if source == MLIR { "//" } else { ";" };
            let source = source.replace("1\n", &format!("1\n{marker} B: 1\n"));
            let test = Replay::new(&[(first, "A", output), (second, "B", output)], &source);
            let text = test.update("").text();
            assert_eq!(text.contains("B-LABEL"), own.contains(second), "{text}");
        }
    }
}

#[test]
fn the_tool_flag_names_another_tool_for_mlir() {
    let runs = [("my-opt", "A", MLIR), ("tool", "B", MLIR)];
    let test = Replay::new(&runs, &format!("// B: 1\n{MLIR}"));
    test.update("--format mlir --tool tool").has("B-LABEL");
}

#[test]
fn another_tools_prefix_stays_generated_if_it_checks_only_globals() {
    let global = "; ModuleID = 'a'\n@g = global i8 1\n";
    let test = Replay::new(&[("opt", "A", IR), ("tool", "B", global)], IR);
    let test = test
        .update("--check-globals all")
        .printing(1, &global.replace('1', "2"));
    test.update("").has("; B: @g = global i8 2\n");
}

#[test]
fn a_listing_stays_one_unless_its_output_becomes_ir() {
    for (tool, output, stays) in [("llc", ASSEMBLY, true), ("opt", IR, false)] {
        let test = Replay::new(&[(tool, "A", output), (tool, "B", "text\n")], IR);
        let text = test.update("").printing(1, output).update("").text();
        assert_eq!(text.contains("line by line"), stays, "{text}");
    }
}

#[test]
fn a_scripts_file_gets_a_listing_if_its_tool_prints_something_unknown() {
    let test = Replay::of("llc", ASSEMBLY, IR).update("");
    let test = test.edit("; CHECK-LABEL: f:\n", "").printing(0, "text\n");
    test.update("")
        .has("by lowerdeck update")
        .has("line by line");
}

#[test]
fn outside_functions_only_checks_of_globals_are_removed() {
    for (check, stays) in [
        ("; CHECK: last\n", true),
        (";\n", true),
        ("; CHECK: @last\n", false),
        ("; CHECK: [[X:l]]ast\n", false),
        ("; CHECK: @last\n; CHECK: again\n", false),
    ] {
        let source = format!("{IR}{check}{}", IR.replace("@f", "@g"));
        let output = source.replace(check, "@last\nagain\n");
        let text = Replay::of("opt", &output, &source).update("").text();
        let between = format!("}}\n{}define", if stays { check } else { "" });
        assert!(text.contains(&between), "{text}");
    }
}

#[test]
fn a_failing_check_outside_functions_goes_only_when_the_file_is_converted() {
    let test = Replay::of("opt", IR, &format!("{IR}; CHECK: absent\n")).update("");
    test.lacks("absent");
    let test = test.edit("}\n", "}\n; CHECK: absent\n");
    assert!(
        test.report("", Reach::All)
            .contains("the new checks would fail")
    );
}

#[test]
fn only_wildcards_right_under_its_heading_belong_to_the_unused_list() {
    for added in ["; OWN: ret\n", "\n!0 = !{}\n; OWN: {{.*}}\n"] {
        let test = Replay::new(&[("opt", "A,B", IR)], IR).update("");
        let list = "; B: {{.*}}\n";
        test.edit(list, &format!("{list}{added}"))
            .update("")
            .has(added);
    }
}

#[test]
fn one_function_leaves_the_blocks_of_the_others_as_they_are() {
    for (tool, output) in [("opt", IR), ("opt", ANALYSIS), ("llc", ASSEMBLY)] {
        for layout in ["", "--include-generated-funcs"] {
            let test = Replay::of(tool, &with_g(output), &with_g(IR)).update(layout);
            for args in ["--function f", "--function g"] {
                assert_eq!(
                    test.report(args, Reach::All),
                    "current\n",
                    "{}",
                    test.text()
                );
            }
        }
    }
}

#[test]
fn a_listing_may_lose_an_empty_line() {
    let test = Replay::of("tool", "a\n\nb\n", "").update("");
    assert_eq!(test.printing(0, "a\nb\n").report("", Reach::New), "");
}

#[test]
fn hand_written_checks_of_the_formats_own_tool_are_left_alone_in_a_folder() {
    let report = Replay::of("opt", IR, &format!("; CHECK: ret\n{IR}")).report("", Reach::New);
    assert_eq!(report, "left: its checks are not generated\n");
}
