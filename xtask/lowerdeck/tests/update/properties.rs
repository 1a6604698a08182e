//! Seeded random tests. `PROPTEST_CASES` makes a longer run, and `PROPTEST_RNG_SEED` another one.

use std::fmt::Write;
use std::path::Path;

use clap::Parser;
use lowerdeck::update::{Flags, Plan, Reach, Refusal};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::RngSeed;

use crate::replay::Args;
use crate::support::Suite;
use crate::tools::{NOTE, llvm, llvm_folders};

/// `share` of 256 cases, or of as many as the environment asks for.
fn config(share: u32) -> ProptestConfig {
    let default = ProptestConfig::default();
    let cases = default.cases * share / 256;
    ProptestConfig {
        cases,
        rng_seed: match default.rng_seed {
            RngSeed::Random => RngSeed::Fixed(5),
            chosen => chosen,
        },
        failure_persistence: None,
        ..default
    }
}

fn plan(suite: &Suite, args: &[&str]) -> Result<Plan, Refusal> {
    let options = lowerdeck::Options {
        path: llvm_folders(),
        ..Default::default()
    };
    let tests = lowerdeck::discover(&[suite.path("a.ll")], &options)
        .unwrap()
        .tests;
    tests[0].plan_update(&Args::parse_from(args).flags, Reach::All)
}

const FUNCTIONS: &[&str] = &[
    "f",
    "f.1",
    "ff",
    "stress_f",
    "a$b",
    "?f@@YAHH@Z",
    "[[x]]",
    "{{y}};",
    "é",
];
const VALUES: &[&str] = &[
    "a", "A", "a.b", "a_b", "a-b", ".a", "dota", "tmp1", "tmp2", "bb3", "TMP1", "check", "p",
    "run", "dry.run", "define", "attr0", "meta0", "rng0", "a b", "a;b", "[[a]]", "{{a}}", "a$",
    "-1", "1a", "label",
];
const OPCODES: &[&str] = &["add", "sub", "mul", "xor", "and", "or", "shl"];

/// An opcode, its operands, whether its result has a name, and what else follows it.
type Step = (&'static str, [Index; 2], bool, u8);

fn function(name: &str, callee: &str, mut names: Vec<&str>, steps: &[Step]) -> String {
    let mut numbers = 0..;
    let mut fresh = |named: bool| match names.pop().filter(|_| named) {
        Some(name) => format!("\"{name}\""),
        None => numbers.next().unwrap().to_string(),
    };
    let mut values = vec![fresh(true), fresh(steps[0].2)];
    let mut text = format!(
        "define i8 @\"{name}\"(i8 %{}, i8 %{}) {{\n{}:\n",
        values[0],
        values[1],
        fresh(steps[0].3 > 3)
    );
    for &(opcode, [left, right], named, extra) in steps {
        let (left, right, result) = (left.get(&values), right.get(&values), fresh(named));
        _ = writeln!(text, "  %{result} = {opcode} i8 %{left}, %{right}");
        _ = match extra {
            0 => writeln!(text, "  br label %{0}\n{0}:", fresh(!named)),
            1 => writeln!(
                text,
                "  call void asm \"[[a]] {{{{b}}}}; %a P\\3A c\", \"\"() nounwind"
            ),
            2 => writeln!(
                text,
                "  %{} = call i8 @\"{callee}\"(i8 0, i8 %{result}), !range !0",
                fresh(named)
            ),
            _ => Ok(()),
        };
        values.push(result);
    }
    text + &format!("  ret i8 %{}\n}}\n", values[values.len() - 1])
}

fn module() -> impl Strategy<Value = String> {
    let step = (select(OPCODES), any::<[Index; 2]>(), any::<bool>(), 0..8u8);
    let body = (Just(VALUES.to_vec()).prop_shuffle(), vec(step, 1..10));
    (subsequence(FUNCTIONS, 1..4).prop_shuffle(), vec(body, 3)).prop_map(|(names, bodies)| {
        let callee = names[names.len() - 1];
        let functions = names
            .iter()
            .zip(bodies)
            .map(|(name, (values, steps))| function(name, callee, values, &steps));
        functions.collect::<String>() + "!0 = !{i8 0, i8 9}\n"
    })
}

const FLAGS: &[&str] = &[
    "-p",
    "--check-globals=all",
    "--include-generated-funcs",
    "--scrub-attributes",
    "--function-signature",
];

fn passes(filecheck: &Path, suite: &Suite, output: &str) -> bool {
    suite.write("out.txt", output);
    let args = ["a.ll", "--check-prefixes=CHECK,P", "--input-file=out.txt"];
    suite.run_command(suite.program(filecheck).args(args)).code == Some(0)
}

/// Lines of every kind that the updater's parsers know, whole and broken.
const LINES: &[&str] = &[
    "",
    ";",
    ";.",
    "  ; comment",
    "}",
    "} ; end",
    "define i8 @f(i8 %x) {",
    "define i8 @f(i8 %y) #0 !prof !0 {",
    "define void @g() { ret void }",
    "define void @g() {",
    "define void @\"h\\22é\"() {",
    "define",
    "@f(",
    "entry:",
    "1:",
    "  %1 = add i8 %x, %2",
    "  %2 = add i8 %1, %1, !tbaa !0",
    "\tbr label %1 ; preds = %0",
    "  ret i8 %x",
    "  call %T @g(ptr @0) #0",
    "  ; é \"",
    "  [[ {{{ ]] }} \"%x\"",
    "    #dbg_value(!0, !1)",
    "@0 = global i8 1",
    "@é = x",
    "attributes #0 = { a }",
    "!0 = !{!1, !1}",
    "!1 = !{!\"p\", !0}",
    "; Function Attrs: cold",
    "; CHECK-LABEL: @f(",
    "; CHECK-LABEL: define void @g() {",
    "; CHECK-SAME: [[X:%.*]]",
    "; CHECK-NEXT: [[TMP2:%.*]] = add i8 [[X]], [[TMP1:%.*]]",
    "; CHECK: ret",
    "; CHECK: [[",
    "; CHECK-NOT: nop",
    "; CHECK-COUNT-1: ret",
    ";; CHECK: i8",
    "; CHECK: {{.*}}",
    "; OTHER: x",
    "; CHECK-LABEL: f:",
    "; CHECK-LABEL: name: f",
    "; CHECK:       ret",
    "; UTC_ARGS: --disable",
    "; UTC_ARGS: --enable",
    "; UTC_ARGS: -p",
    "; UTC_ARGS: --function g",
    "; UTC_ARGS: --version 7",
    ";; NOTE: Autogenerated line by line for the prefix CHECK.",
    ";; NOTE: These prefixes are unused and the list is autogenerated. Do not add tests below this line:",
];
const WORDS: &[&str] = &[
    "--filter",
    "--filter-out=add",
    "--function",
    "f",
    "--version",
    "1",
    "2",
    "7",
    "--check-globals",
    "--check-attributes",
    "--include-generated-funcs",
    "--check-inst-comments",
    "--replace-value-regex",
    "\"(a)d\\\\\"",
    "\"(a)d+\"",
    "'r t'",
    "\"",
    "\\",
    "-p",
];

fn soup(most: usize) -> impl Strategy<Value = String> {
    let cut = (select(LINES), any::<Index>(), any::<char>()).prop_map(|(line, at, c)| {
        line.chars()
            .take(at.index(line.len() + 1))
            .chain([c])
            .collect::<String>()
    });
    let line = prop_oneof![12 => select(LINES).prop_map(String::from), 1 => cut];
    vec(line, 0..most).prop_map(|lines| lines.iter().map(|line| format!("{line}\n")).collect())
}

/// The lines that are neither comments nor empty, and the plain comments.
fn own_lines(text: &str) -> Vec<&str> {
    let lines = text.lines().map(str::trim);
    lines
        .filter(|line| {
            *line == "; comment" || !(line.is_empty() || line.starts_with([';', '#', '/']))
        })
        .collect()
}

proptest! {
    #![proptest_config(config(48))]

    #[test]
    fn checks_for_awkward_ir_pass_stay_and_notice_a_new_opcode(
        ir in module(), version in 1..=7u8, mut args in subsequence(FLAGS, 0..3), spoilt in any::<Index>(),
    ) {
        let (opt, filecheck) = (llvm("opt"), llvm("FileCheck"));
        let suite = Suite::new(&[("a.ll", &format!("; RUN: opt -S %s | FileCheck %s --check-prefixes=CHECK,P\n{ir}"))]);
        let version = format!("--version={version}");
        args.push(&version);
        let Plan::Change(change) = plan(&suite, &args)? else { panic!("a new test needs checks") };
        change.write()?;
        prop_assert!(matches!(plan(&suite, &[])?, Plan::Current(_)));

        let output = suite.run_command(suite.program(opt).args(["-S", "a.ll"])).text;
        prop_assert!(passes(&filecheck, &suite, &output), "{}", change.text());
        let opcodes = OPCODES.iter().flat_map(|opcode| {
            let text = format!(" = {opcode} ");
            output.match_indices(&text).map(|(at, _)| at..at + text.len()).collect::<Vec<_>>()
        });
        let mut changed = output.clone();
        changed.replace_range(spoilt.get(&opcodes.collect::<Vec<_>>()).clone(), " = udiv ");
        prop_assert!(!passes(&filecheck, &suite, &changed), "{}", change.text());
    }
}

proptest! {
    #![proptest_config(config(384))]

    /// `cat` plays the tool, so that its output can be anything too. Each round edits the test and
    /// changes the output.
    #[test]
    fn any_text_is_refused_or_updated_for_good_with_nothing_lost(
        words in proptest::option::of(vec(select(WORDS), 0..3)),
        rounds in vec((soup(5), any::<Index>(), soup(6), soup(4)), 4),
        is_ir in proptest::bool::weighted(0.9),
    ) {
        let note = words.map(|words| format!("{NOTE} UTC_ARGS: {}\n", words.join(" ")));
        let run = "; RUN: cat %S/out.txt | FileCheck %s\n";
        let mut test = format!("{}{run}define i8 @f() {{\n}}\n", note.unwrap_or_default());
        let header = if is_ir { "define i8 @f(i8 %x) {" } else { "" };
        let suite = Suite::new(&[]);
        for (typed, place, body, rest) in rounds {
            let line_ends: Vec<_> = test.match_indices('\n').map(|(at, _)| at + 1).collect();
            test.insert_str(*place.get(&line_ends), &typed);
            suite.write("a.ll", &test);
            suite.write("out.txt", format!("{header}\n{body}  ret i8 %x\n}}\n{rest}"));
            let Ok(Plan::Change(change)) = plan(&suite, &["--tool=cat"]) else { continue };
            prop_assert_eq!(own_lines(change.text()), own_lines(&test));
            test = change.text().to_owned();
            suite.write("a.ll", &test);
            let again = plan(&suite, &[]);
            prop_assert!(matches!(again, Ok(Plan::Current(_))), "{test}\n{again:?}");
        }
    }
}

/// For each format but IR's: a test's name and text, its tool, and lines of that tool's output.
const FORMATS: &[(&str, &str, &str, &str)] = &[
    (
        "a.ll",
        "; RUN: llc -mtriple=x86_64 | FileCheck %s\ndefine void @f() {\n}\n",
        "llc",
        "\t.globl f # -- Begin function f\nf: # @f\n# %bb.0:\n\tmovl -8(%rsp), %eax # 4-byte Reload\n\
         \tshufps $1 # xmm0 = mem[[0]] <MCInst #7 {{\n\n\"é: # @\"\n.LCPI0_0:\n # -- End function",
    ),
    (
        "a.mir",
        "# RUN: llc | FileCheck %s\n---\nname: f\nbody: |\n  bb.0:\n    RET\n...\n",
        "llc",
        "---\nname: f\nfixedStack:\nbody: |\n  bb.0:\n    %1:a, dead %2 = DRY_RUN %1, %é\n  \n é [[\n...",
    ),
    (
        "a.ll",
        "; RUN: opt | FileCheck %s\ndefine void @f() {\n}\n",
        "opt",
        "Printing analysis 'A' for function 'f':\n  {{a}} ; é\n\n\tb RUN: c\n'f'",
    ),
    (
        "a.mlir",
        "// RUN: my-opt | FileCheck %s\nfunc.func @f() {\n}\n",
        "my-opt",
        "#map = é\nfunc.func @f(%a: i1) {\n^bb1(%0: i1): // pred\n  %1:2 = a.b %m[%0] \"%é\n\n  %a = %\n}\n// -----",
    ),
];

proptest! {
    #![proptest_config(config(160))]

    /// Each round swaps, drops or repeats some lines of a tool's usual output.
    #[test]
    fn any_output_of_any_format_is_refused_or_checked_for_good(
        (name, test, tool, usual) in select(FORMATS),
        rounds in vec(vec(any::<[Index; 2]>(), 0..4), 2),
    ) {
        let suite = Suite::new(&[(name, test), ("../bin/tool", "#!/bin/sh\ncat ${0%/*}/../output\n")]);
        std::fs::rename(suite.path("../bin/tool"), suite.path("../bin").join(tool))?;
        let options = lowerdeck::Options { path: vec![suite.path("../bin")], ..Default::default() };
        let found = &lowerdeck::discover(&[suite.path(name)], &options)?.tests[0];
        for edits in rounds {
            let usual = Vec::from_iter(usual.lines());
            let mut lines = usual.clone();
            for [to, from] in &edits {
                *to.get_mut(&mut lines) = *from.get(&usual);
            }
            suite.write("../output", lines.join("\n") + "\n");
            match found.plan_update(&Flags::default(), Reach::All) {
                Ok(Plan::Change(change)) => change.write()?,
                plan => {
                    prop_assert!(plan.is_ok() || !edits.is_empty(), "{plan:?}");
                    continue;
                }
            }
            let text = suite.read(name);
            prop_assert_eq!(own_lines(&text), own_lines(test));
            prop_assert!(!found.run().verdict.is_failure(), "{text}");
            let again = found.plan_update(&Flags::default(), Reach::New);
            prop_assert!(matches!(again, Ok(Plan::Current(_))), "{text}\n{again:?}");
        }
    }
}
