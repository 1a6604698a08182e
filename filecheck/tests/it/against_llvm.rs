//! Our exit code and stderr against LLVM's, byte for byte, apart from our hints.

use bstr::{BString, ByteSlice};
use fastrand::Rng;

use crate::generate;
use crate::support::{Case, case, for_seeds};

const ROUNDS: u64 = 100;

/// Hints come last, and nothing follows them.
fn without_hints(stderr: &[u8]) -> BString {
    let Some(hint) = stderr.find("hint: ") else {
        return stderr.into();
    };
    let line = stderr[..hint]
        .rfind_byte(b'\n')
        .map_or(0, |newline| newline + 1);
    let reset = if stderr[line..].starts_with(b"\x1b[0m") {
        4
    } else {
        0
    };
    stderr[..line + reset].into()
}

/// What `docs/differences.md` lists.
fn differs_on_purpose(llvm: &BString) -> bool {
    [
        "Can't back-reference more than 9",
        "prefix 'IMPLICIT-CHECK:'",
    ]
    .iter()
    .any(|message| llvm.contains_str(message))
}

#[track_caller]
fn assert_agrees(case: &Case) {
    let Some(llvm) = case
        .run_llvm()
        .filter(|(_, stderr)| !differs_on_purpose(stderr))
    else {
        return;
    };
    let (outcome, stderr) = case.run();
    let ours = (outcome.exit_code, without_hints(&stderr));
    assert!(
        ours == llvm,
        "{case:?}\nLLVM exits {}:\n{}\nWe exit {}:\n{}",
        llvm.0,
        llvm.1,
        ours.0,
        ours.1
    );
}

fn compare(generate: fn(&mut Rng) -> Case) {
    for_seeds(ROUNDS, |rng| assert_agrees(&generate(rng)));
}

#[test]
fn random_regexes() {
    compare(generate::regex_case);
}

#[test]
fn random_backreferences() {
    compare(generate::backreference_case);
}

#[test]
fn random_regex_syntax() {
    compare(generate::regex_syntax_case);
}

#[test]
fn random_numbers() {
    compare(generate::numeric_case);
}

#[test]
fn random_numeric_syntax() {
    compare(generate::numeric_syntax_case);
}

#[test]
fn random_directives() {
    compare(generate::directives_case);
}

#[test]
fn random_directive_syntax() {
    compare(generate::directive_syntax_case);
}

#[test]
fn random_command_lines() {
    compare(generate::command_line_case);
}

#[test]
fn dumps_with_every_filter_context_and_verbosity() {
    let check = "CHECK-LABEL: f:\nCHECK-DAG: x [[#N:]]\nCHECK-DAG: x {{.}}\nCHECK-NOT: y\nCHECK: add [[#N+1]]\n\
                 CHECK-LABEL: g:\nCHECK-NEXT: ret\nCHECK-LABEL: h:\nCHECK-COUNT-2: nop\nCHECK: [[MISSING]]\n";
    let padding = "pad\n".repeat(14);
    let input = format!(
        "{padding}f:\nx 1\nx 2\n{padding}add 3\ng:\nbad\nret\n{padding}h:\nnop nop\n{padding}"
    );
    for filter in ["all", "annotation-full", "annotation", "error"] {
        for context in [0, 2, 5] {
            for mode in [&["--dump-input=fail"][..], &["-v"], &["-vv", "--color"]] {
                let mut case = case(check, &input, mode);
                case.args.extend([
                    format!("--dump-input-filter={filter}"),
                    format!("--dump-input-context={context}"),
                ]);
                case.args.push("--implicit-check-not=trap".to_owned());
                assert!(case.run().1.contains_str("<<<<<<"));
                assert_agrees(&case);
            }
        }
    }
}

/// Each of these once differed.
#[test]
fn findings() {
    let cases = [
        case("CHECK: <[[#08]]>\n", "<8>\n", &[]),
        case("CHECK: a\n", "a x\n", &["--implicit-check-not=x{{(}}"]),
        case("CHECK: a\n", "a\n", &["--verbose"]),
        case(
            "CHECK: end\n",
            "a\nb long text\nend\n",
            &["--implicit-check-not=a\n{{.*}} long text"],
        ),
        case("CHECK: {{a{}}1\n", "a{1\n", &[]),
        case("CHECK: {{a\\{}}1 {{{}}[[V]]\n", "a{1 {x\n", &["-DV=x"]),
        case("CHECK: a\n", "a\n", &["-D#N=M", "-D#%x,N=0"]),
        case("CHECK: {{a[[:>:]]$}}\n", "a\n", &[]),
        case("CHECK-NOT: [[V:b*]][[$G:.]]\n", "a\n", &[]),
    ];
    cases.iter().for_each(assert_agrees);
}
