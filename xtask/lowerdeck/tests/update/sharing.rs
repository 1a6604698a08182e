//! Which prefix checks what, when RUN lines share some.

use lowerdeck::update::Reach;

use crate::replay::{ANALYSIS, ASSEMBLY, IR, Replay, with_g};

fn two_runs(tool: &str, prefixes: [&str; 2], outputs: [&str; 2], source: &str) -> Replay {
    Replay::new(&[0, 1].map(|it| (tool, prefixes[it], outputs[it])), source)
}

const SHARED_FIRST: [&str; 2] = ["CHECK,A", "CHECK,B"];

#[test]
fn ir_shares_a_block_if_all_that_is_checked_agrees() {
    let ir = "; Function Attrs: cold\ndefine i8 @f(i8 %x) #0 {\n  ret i8 1 ; why\n}\n";
    for (args, from, to, prefixes) in [
        ("", "cold", "hot", "CHECK"),
        ("--check-attributes", "cold", "hot", "A B"),
        ("", "i8 @", "zeroext i8 @", "A B"),
        ("--version 1", "i8 @", "zeroext i8 @", "CHECK"),
        ("", "#0", "#1", "A B"),
        ("--version 1", "#0", "#1", "CHECK"),
        ("", "%x", "%y", "CHECK"),
        ("-p", "%x", "%y", "A B"),
        ("", "why", "how", "CHECK"),
    ] {
        let test = two_runs("opt", SHARED_FIRST, [ir, &ir.replace(from, to)], ir);
        let found = test.update(args).prefixes_of("-LABEL:");
        assert_eq!(found, prefixes, "{to} with `{args}`");
    }
}

#[test]
fn other_formats_share_a_block_for_equal_text_only() {
    for (tool, output) in [("opt", ANALYSIS), ("llc", ASSEMBLY), ("tool", "cost 1\n")] {
        for (value, prefixes) in [("1", "CHECK"), ("2", "A B")] {
            let test = two_runs(
                tool,
                SHARED_FIRST,
                [output, &output.replace('1', value)],
                IR,
            );
            let test = test.update("");
            let part = if tool == "llc" { "retq" } else { "cost" };
            assert_eq!(test.prefixes_of(part), prefixes, "{}", test.text());
        }
    }
}

#[test]
fn prefixes_are_tried_in_their_order_if_that_passes() {
    let test = two_runs("opt", ["A,CHECK", "B,CHECK"], [IR, IR], IR);
    assert_eq!(test.update("").prefixes_of("-LABEL:"), "A B");
}

#[test]
fn at_the_end_of_the_file_one_prefix_checks_all_of_a_run() {
    let both = with_g(IR);
    let other = IR.to_owned() + &both[IR.len()..].replace('1', "2");
    for (output, prefixes) in [(&both, "CHECK CHECK"), (&other, "A A B B")] {
        let test = two_runs("opt", SHARED_FIRST, [&both, output], &both);
        let test = test.update("--include-generated-funcs");
        assert_eq!(test.prefixes_of("-LABEL:"), prefixes);
    }
}

#[test]
fn globals_are_shared_if_they_agree_and_are_as_far_into_the_module() {
    let module = |header: &str, value: u8| format!("{header}\n@g = global i8 {value}\n{IR}");
    for (one, other, value, prefixes) in [
        ("", "", 1, "CHECK"),
        ("", "", 2, "A B"),
        ("", "; more", 1, "A B"),
        ("; ab", "; a\n", 1, "CHECK"),
        ("; ModuleID = 'a'", "; ModuleID = 'longer'", 1, "CHECK"),
        (
            "source_filename = \"a\"",
            "source_filename = \"longer\"",
            1,
            "CHECK",
        ),
    ] {
        let test = two_runs(
            "opt",
            SHARED_FIRST,
            [&module(one, 1), &module(other, value)],
            IR,
        );
        let found = test.update("--check-globals all").prefixes_of("@g =");
        assert_eq!(found, prefixes, "`{other}` and {value}");
    }
}

#[test]
fn named_variables_are_shared_although_numbered_ones_differ() {
    let [one, other] = [1, 2].map(|it| format!("@g = global i8 0\n@0 = global i8 {it}\n{IR}"));
    let test = two_runs("opt", SHARED_FIRST, [&one, &other], IR);
    assert_eq!(
        test.update("--check-globals all").prefixes_of("@g ="),
        "CHECK"
    );
}

#[test]
fn repaired_prefixes_check_every_global_in_the_order_of_the_output() {
    let module = |value: u8| {
        format!(
            "@g = global i8 0\n@0 = global i8 0\n{IR}attributes #0 = {{ }}\n!0 = !{{i8 {value}}}\n"
        )
    };
    let test = two_runs("opt", ["A,CHECK", "CHECK,B"], [&module(1), &module(2)], IR);
    let test = test.update("--check-globals all");
    test.has(";.\n; CHECK: @g = global i8 0\n; CHECK: @[[GLOB0:");
    assert_eq!(test.prefixes_of(" = "), "CHECK CHECK CHECK A B");
}

#[test]
fn a_conflict_names_what_differs() {
    let global = format!("@g = global i16 1\n{IR}");
    for (output, subject) in [(&*global, "a global"), ("i16\n", "the output")] {
        let test = two_runs(
            "opt",
            ["CHECK"; 2],
            [output, &output.replace("16", "32")],
            IR,
        );
        let report = test.report("--check-globals all", Reach::All);
        assert!(
            report.contains(&format!("but {subject} differs")),
            "{report}"
        );
    }
}

#[test]
fn a_later_block_uses_the_global_that_a_shared_one_captured() {
    let ir = with_g(&IR.replace("() {", "() #0 {"));
    let other = ir.replace("@g() #0 {\n", "@g() #0 {\n  fence\n");
    let test = two_runs("opt", SHARED_FIRST, [&ir, &other], &ir).update("");
    assert_eq!(test.prefixes_of("#[[ATTR0:"), "CHECK");
    assert_eq!(test.prefixes_of("#[[ATTR0]]"), "A B");
}

#[test]
fn an_unused_prefix_is_listed_even_where_filecheck_allows_it() {
    let runs = [
        ("opt", "A,B --allow-unused-prefixes", IR),
        ("tool", "C --allow-empty", ""),
    ];
    let test = Replay::new(&runs, IR).update("");
    assert_eq!(test.prefixes_of("{{."), "B C");
}
