//! Valid IR that no front end would write is lowered or refused, and never breaks a pass.

use std::fs;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use lowerdeck_passes::{Error, PASSES};

use crate::{seeds, transform};

/// Words that can stand for each other in many places.
const KINDS: [&[&str]; 2] = [
    &[
        "i1",
        "i8",
        "i16",
        "i32",
        "i64",
        "i128",
        "half",
        "float",
        "double",
        "ptr",
        "{}",
        "bfloat",
        "[0 x i32]",
        "<3 x i1>",
        "[4294967296 x i32]",
        "<vscale x 2 x i32>",
    ],
    &[
        "0",
        "1",
        "2",
        "4",
        "-1",
        "64",
        "2147483647",
        "-2147483648",
        "poison",
        "undef",
        "null",
    ],
];

#[test]
fn llvm_stress_modules() {
    let (mut lowered, mut tried) = (0, 0);
    for seed in seeds(0..20) {
        let stress = Path::new(env!("LLVM_BINDIR")).join("llvm-stress");
        let output = Command::new(stress)
            .arg(format!("-seed={seed}"))
            .output()
            .unwrap();
        // No library can export a function with a byte for a parameter.
        let text = String::from_utf8(output.stdout)
            .unwrap()
            .replacen("i8 %5)", "i16 %word)", 1);
        let text = text.replacen("BB:\n", "BB:\n%5 = trunc i16 %word to i8\n", 1);
        let text = format!("target triple = \"dxil-pc-shadermodel6.6-library\"\n{text}");
        lowered += usize::from(survives(&text, "dxil"));
        tried += 1;
    }
    // Refusing every module would also break no pass.
    assert!(
        3 * lowered > tried,
        "only {lowered} of {tried} were lowered"
    );
}

#[test]
fn mutated_tests() {
    let suite = Path::new(env!("CARGO_MANIFEST_DIR")).join("../testsuite");
    let (mut lowered, mut tried) = (0, 0);
    for pass in PASSES
        .iter()
        .filter(|pass| pass.name.starts_with("dxil") && suite.join(pass.name).exists())
    {
        for test in fs::read_dir(suite.join(pass.name)).unwrap() {
            let text = fs::read_to_string(test.unwrap().path()).unwrap();
            // A test may be several files, for `split-file`.
            for (part, seed) in itertools::iproduct!(text.split("\n;--- "), seeds(0..2)) {
                let (_name, code) = part.split_once('\n').unwrap();
                let mutant = mutate(code, &mut Rng::with_seed(seed));
                survives(&mutant, pass.name);
                lowered += usize::from(survives(&mutant, "dxil"));
                tried += 1;
            }
        }
    }
    assert!(
        10 * lowered > tried,
        "only {lowered} of {tried} were lowered"
    );
}

/// Tells whether `passes` succeeded. Panics unless they did, or refused the input.
fn survives(text: &str, passes: &str) -> bool {
    match transform(text, passes) {
        Ok(_) => true,
        // The pipeline writes the flags, so they are never the input's fault.
        Err(Error::Refused(errors))
            if passes != "dxil" || !errors[0].message().contains("flags") =>
        {
            // Most loops of llvm-stress never end, which only the last pass objects to.
            errors
                .iter()
                .all(|it| it.message().contains("Flow.DeadLoop"))
        }
        Err(error) => panic!("{passes}: {error}\n{text}"),
    }
}

/// Swaps a few words for others of their kind, wherever the result is still valid.
fn mutate(text: &str, rng: &mut Rng) -> String {
    let code = text
        .lines()
        .filter(|line| !line.starts_with(';'))
        .collect::<Vec<_>>()
        .join("\n");
    let is_separator = |c: char| c.is_whitespace() || ",()[]<>".contains(c);
    let mut words: Vec<_> = code
        .split_inclusive(is_separator)
        .map(String::from)
        .collect();
    let kind_of = |word: &str| {
        KINDS
            .into_iter()
            .find(|kind| kind.contains(&word.trim_end_matches(is_separator)))
    };
    let places: Vec<_> = (0..)
        .zip(&words)
        .filter_map(|(at, word)| Some((at, kind_of(word)?)))
        .collect();
    for _ in 0..places.len().min(8) {
        let (at, kind) = places[rng.usize(..places.len())];
        let separator = &words[at][words[at].trim_end_matches(is_separator).len()..];
        let new = format!("{}{separator}", kind[rng.usize(..kind.len())]);
        let old = std::mem::replace(&mut words[at], new);
        if transform(&words.concat(), "").is_err() {
            words[at] = old;
        }
    }
    words.concat()
}
