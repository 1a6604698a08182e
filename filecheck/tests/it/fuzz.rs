//! No text makes a parser, the matcher or a report panic, or contradict itself.

use bstr::ByteSlice;
use fastrand::Rng;
use lowerdeck_filecheck::lint;

use crate::generate::{self, soup};
use crate::support::{Case, for_seeds};

const ROUNDS: u64 = 1000;

/// Overwrites, inserts, drops or repeats a few bytes.
fn damage(rng: &mut Rng, text: &mut Vec<u8>) {
    for _ in 0..rng.usize(..3) {
        let start = rng.usize(..=text.len());
        let end = rng.usize(start..=text.len().min(start + 12));
        match rng.u8(..4) {
            0 => text.insert(start, rng.u8(..)),
            1 => text.insert(start, *rng.choice(b"\n\r\t \0\\[]{}()|*#@$:,").unwrap()),
            2 => drop(text.drain(start..end)),
            _ => drop(text.splice(start..start, text[start..end].repeat(rng.usize(1..4)))),
        }
    }
}

fn assert_consistent(case: &Case) {
    let (outcome, stderr) = case.run();
    assert_eq!(
        outcome.failure.is_none(),
        outcome.exit_code == 0,
        "{case:?}"
    );
    let Some(failure) = outcome.failure else {
        return;
    };
    assert!(
        !stderr.is_empty() && !failure.errors().is_empty(),
        "{case:?}"
    );
    let diff = failure.diff();
    assert_eq!(diff.is_some(), failure.is_mismatch(), "{case:?}");
    if let Some(diff) = diff {
        assert!(
            !diff.render(false).contains(['\x1b', '\r', '\0']),
            "{case:?}"
        );
        assert!(diff.render(true).contains('\x1b'), "{case:?}");
    }
}

fn fuzz(generators: &[fn(&mut Rng) -> Case]) {
    for_seeds(ROUNDS, |rng| {
        let mut case = rng.choice(generators).unwrap()(rng);
        damage(rng, &mut case.check);
        damage(rng, &mut case.input);
        assert_consistent(&case);
    });
}

#[test]
fn regexes() {
    fuzz(&[
        generate::regex_case,
        generate::regex_syntax_case,
        generate::backreference_case,
    ]);
}

#[test]
fn numeric_blocks() {
    fuzz(&[generate::numeric_case, generate::numeric_syntax_case]);
}

#[test]
fn directives() {
    fuzz(&[generate::directives_case, generate::directive_syntax_case]);
}

#[test]
fn command_lines() {
    for_seeds(ROUNDS, |rng| {
        let mut case = generate::command_line_case(rng);
        case.args.push(soup(
            rng,
            6,
            "-D -D# --implicit-check-not= @ check.txt V N = : , %x + 1 [[ ]] {{ }} ( # \n é",
        ));
        for word in case.args.iter_mut().chain([&mut case.filecheck_opts]) {
            let mut bytes = std::mem::take(word).into_bytes();
            damage(rng, &mut bytes);
            *word = bytes.to_str_lossy().into_owned();
        }
        assert_consistent(&case);
    });
}

#[test]
fn lint_points_at_what_it_quotes() {
    for_seeds(ROUNDS, |rng| {
        let alphabet = "; // CHECK CHECK check CHEKC AVX - _ ␣ NEXT LABLE COUNT 2 {LITERAL} { } : : a é RUN -check-prefix= \n \r";
        let mut text = soup(rng, 14, alphabet).into_bytes();
        damage(rng, &mut text);
        let scan = lint::scan(&text, &["CHECK", "A-B"], &["RUN"]);
        let at = |line: usize, column: usize| {
            &text.lines_with_terminator().nth(line - 1).unwrap()[column - 1..]
        };
        for directive in scan.directives {
            assert!(
                at(directive.line, directive.column).starts_with_str(&directive.prefix),
                "{:?}",
                text.as_bstr()
            );
        }
        for suspect in scan.suspects {
            assert!(
                at(suspect.line, suspect.column).starts_with_str(&suspect.found),
                "{:?}",
                text.as_bstr()
            );
            assert_ne!(suspect.found, suspect.suggestion, "{:?}", text.as_bstr());
        }
    });
}
