//! What a line of output becomes in each format.

use lowerdeck::update::Reach;

use crate::replay::{IR, MIR, MLIR, Replay};

/// Each case has lines to put in place of `@@` in `frame`, and a part of their checks.
#[track_caller]
fn check(tool: &str, frame: &str, source: &str, args: &str, cases: &[(&str, &str)]) {
    for (lines, checks) in cases {
        let output = frame.replace("@@", lines);
        Replay::of(tool, &output, source).update(args).has(checks);
    }
}

const IR_BODY: &str = "define i8 @f() {\n@@\n  ret i8 1\n}\n";

#[test]
fn ir_captures_whole_names_only() {
    let cases = [
        ("  use %.x, %1a", "use [[DOTX:%.*]], [[_1A:%.*]]\n"),
        (".x:", " [[_X:.*:]]\n"),
        (
            "  use % , # , a!0, (!1)",
            "use % , # , a!0, ([[META1:![0-9]+]])\n",
        ),
        ("  use \"a;b\", 1 ; why", "use \"a;b\", 1\n"),
    ];
    check("opt", IR_BODY, IR, "", &cases);
}

#[test]
fn blanks_shrink_and_control_characters_become_wildcards() {
    let cases = [
        ("  use   1", "NEXT:    use 1\n"),
        ("\t use\t1", "NEXT:     use 1\n"),
        ("  use \u{1b}1", "NEXT:    use {{.}}1\n"),
    ];
    check("opt", IR_BODY, IR, "", &cases);
}

#[test]
fn a_word_of_one_character_loses_its_indentation() {
    let cases = [(
        "   ; one\n   ; two",
        "NEXT:   ; one\n; CHECK-NEXT:  ; two\n",
    )];
    check("opt", IR_BODY, IR, "--check-inst-comments", &cases);
    let frame = "Printing analysis 'A' for function 'f':\n@@\n";
    check("opt", frame, IR, "", &cases);
}

#[test]
fn a_tbaa_tag_is_named_for_its_type_from_version_6() {
    let frame =
        IR_BODY.replace("@@", "  fence, !tbaa !0") + "!0 = !{!1, !1, i64 0}\n!1 = !{!\"@@\"}\n";
    let cases = [
        ("int", "[[INT_TBAA0:"),
        ("long long", "[[LONG_LONG_TBAA0:"),
        ("omnipotent char", "[[CHAR_TBAA0:"),
        ("any pointer", "[[ANYPTR_TBAA0:"),
        ("p1 int", "[[INTPTR_TBAA0:"),
    ];
    check("opt", &frame, IR, "", &cases);
    check("opt", &frame, IR, "--version 5", &[("int", "[[TBAA0:")]);
}

#[test]
fn only_definitions_of_globals_are_checked_and_only_a_group_captures_its_number() {
    let output = format!("%T = type i8\n@stray\n@g = global i8 0 #0\n{IR}");
    let test = Replay::of("opt", &output, IR).update("--check-globals all");
    test.has(";.\n; CHECK: @g = global i8 0 #0\n;.\n")
        .lacks("type");
}

#[test]
fn a_functions_name_is_generalized_only_from_its_start() {
    let output = IR.replace("@f", "@f_12");
    for (regex, label) in [("f_[0-9]+", "@{{f_[0-9]+}}("), ("_[0-9]+", "@f_12(")] {
        let args = format!("--include-generated-funcs --replace-value-regex {regex}");
        Replay::of("opt", &output, IR).update(&args).has(label);
    }
}

#[test]
fn a_filter_keeps_the_check_of_an_empty_line_if_that_passes() {
    let analysis = "Printing analysis 'A' for function 'f':\n@@\n";
    let cases = [
        ("  keep\n\n  drop\n  last", "keep\n; CHECK-EMPTY:\n"),
        ("  keep\n  drop\n\n  last", "keep\n; CHECK: "),
    ];
    for frame in [IR_BODY, analysis] {
        check("opt", frame, IR, "--version 7 --filter-out drop", &cases);
    }
    let cases = [("    keep\n  \n    last", "CHECK:  keep\n  ; CHECK:  last\n")];
    let frame = MIR.replace("    RET 1", "@@");
    check("llc", &frame, MIR, "--filter-out drop", &cases);
}

#[test]
fn assembly_keeps_a_trace_of_its_indentation() {
    let frame = "f: # @f\n# %bb.0:\n@@\n# -- End function\n";
    let cases = [
        ("\t\tnop", "NEXT:     nop\n"),
        ("\tadd\t1,  2", "NEXT:    add 1, 2\n"),
        ("        # deep", "NEXT:    # deep\n"),
        (" nop", "NEXT:   nop\n"),
    ];
    check("llc", frame, IR, "", &cases);
}

#[test]
fn assembly_is_cut_at_each_kind_of_label_and_end() {
    let begin = "\t.text\n\t.globl f # -- Begin function f\n";
    for (triple, output, checks) in [
        ("sparc", format!("{begin}f:\n\tnop\n"), "f:"),
        ("sparc", format!("{begin}.f:\n\tnop\n"), "f:"),
        ("aarch64", "\"#f\": // @\"#f\"\n\tnop\n".into(), "\"#f\":"),
        (
            "powerpc-aix",
            "f: # @f\n\tnop\nL..f0:\n# table\n".into(),
            "f:",
        ),
        (
            "arm64-apple",
            "_f: ; @f\n\tnop\n\t.cfi_endproc\n".into(),
            "f:",
        ),
        (
            "arm",
            "f: @ @f\n\t.fnstart\n\tnop\n.Lfunc_end0:\n".into(),
            "f:",
        ),
        ("nvptx", ".visible .func f()\n\tnop\n".into(), "f("),
    ] {
        let output = output.replace("\tnop", "# %bb.0:\n\tnop") + "# -- End function\n";
        let body = "; CHECK:       # %bb.0:\n; CHECK-NEXT:    nop\n  ret i8 1";
        let test = Replay::of(&format!("llc -mtriple={triple}"), &output, IR);
        test.update("").has(&format!("LABEL: {checks}\n{body}"));
    }
}

#[test]
fn the_files_triple_decides_whether_offsets_are_hidden() {
    let output = "f: # @f\n# %bb.0:\n\tload 8(%rsp)\n# -- End function\n";
    for (triple, check) in [("i686", "load {{[0-9]+}}(%rsp)"), ("sparc", "load 8(%rsp)")] {
        let source = format!("target triple = \"{triple}\"\n{IR}");
        Replay::of("llc", output, &source).update("").has(check);
    }
}

#[test]
fn a_register_is_not_named_like_a_keyword_of_lit() {
    let cases = [("%0:a = DRY_RUN", "[[DRY_RUN_:%[0-9]+]]:a = DRY_RUN")];
    check("llc", &MIR.replace("RET 1", "@@"), MIR, "", &cases);
}

#[test]
fn mlir_captures_each_definition_and_defuses_what_its_tool_reads() {
    let cases = [
        (
            "^a(%x: i1):\n  ^b(%x: i1):",
            "^[[B:[^ (]+]]([[X_1:%[^ ]+]]: i1):",
        ),
        ("br ^0, %1", "br ^[[BB:[^ (]+]], [[V:%[^ ]+]]{{$}}"),
        ("op \"%a\" %b, 4 % 2", "op \"%a\" [[B:%[^ ]+]], 4 % 2{{$}}"),
        ("op \"// -----\"", "op \"// {{-}}----\""),
        ("op \"expected-error\"", "op \"expected{{-}}error\""),
    ];
    check("my-opt", &MLIR.replace("return 1", "@@"), MLIR, "", &cases);
}

#[test]
fn spirv_ids_are_named_for_each_kind_of_type_and_constant() {
    let cases = [
        (
            "OpTypeVoid\n%2 = OpTypePointer Input %1",
            "[[INPUT_PTR_VOID:",
        ),
        ("OpTypeBool\n%2 = OpConstantNull %1", "[[BOOL_NULL:"),
        ("OpTypeFloat 16\n%2 = OpUndef %1", "[[F16_UNDEF:"),
    ];
    check("tool", "%1 = @@\n", "", "", &cases);
}

#[test]
fn a_listing_checks_an_empty_line_only_where_filecheck_can() {
    let cases = [
        ("\na", "]]}}\n; CHECK:       {{^}}a{{$}}\n"),
        ("a\n \nb", "a{{$}}\n; CHECK:       {{^}}b{{$}}\n"),
        ("a  b\n\tc", "{{^}}a b{{$}}\n; CHECK-NEXT:  {{^}} c{{$}}\n"),
        ("a.ll: no line", "{{^}}a.ll: no line{{$}}\n"),
        // Not IR, since no body opens.
        (
            "define void @f() is dead\n}",
            "{{^}}define void @f() is dead",
        ),
    ];
    check("tool", "@@\n", "", "", &cases);
}

#[test]
fn only_captures_in_the_scripts_own_form_pass_on_their_names() {
    let ir = IR.replace("  ret", "  %y = freeze i8 0\n  ret");
    for (old, new) in [
        ("[[MINE:%.*]]", "[[MINE:%.*]]"),
        ("[[mine:%.*]]", "[[Y:%.*]]"),
        ("[[MINE:%[a-z]+]]", "[[Y:%.*]]"),
    ] {
        let test = Replay::ir(&ir).update("");
        let test = test
            .edit("[[Y:%.*]]", old)
            .printing(0, &ir.replace("i8 1", "i8 2"));
        test.update("").has(new);
    }
}

#[test]
fn equal_lines_keep_their_edited_names() {
    let lines = String::from_iter((1..9).map(|it| format!("  %{it} = freeze i8 0\n")));
    let test = Replay::ir(&IR_BODY.replace("@@\n", &lines)).update("");
    let test = test.edit("[[TMP4", "[[MINE");
    assert_eq!(test.report("", Reach::All), "current\n");
}
