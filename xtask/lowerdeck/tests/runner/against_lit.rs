//! The same suites through LLVM's lit and through lowerdeck.

use crate::language::{AS_LIT, write_cases};
use crate::support::{LIT_CONFIG, Suite, lit, llvm_tools};

fn compare(cases: &[String]) {
    let suite = Suite::new(&[(
        "lit.cfg.py",
        &format!("{LIT_CONFIG}config.available_features.add('on')"),
    )]);
    write_cases(&suite, cases.iter().map(String::as_str));
    suite.run_command(
        suite
            .program(lit())
            .args([".", "-o", "lit.json", "--path"])
            .arg(llvm_tools()),
    );
    std::fs::remove_dir_all(suite.path("Output")).unwrap();
    suite.run_command(&mut suite.lit_command("test . -o ours.json"));
    let (theirs, ours) = (suite.verdicts("lit.json"), suite.verdicts("ours.json"));
    assert_eq!((theirs.len(), ours.len()), (cases.len(), cases.len()));
    let differences = theirs
        .values()
        .zip(ours.values())
        .zip(cases)
        .filter(|((theirs, ours), _)| theirs != ours);
    let differences: Vec<_> = differences
        .map(|((theirs, ours), text)| format!("lit {theirs}, we {ours}: {text}"))
        .collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn written_cases() {
    compare(&Vec::from_iter(
        AS_LIT.iter().map(|(_, text)| text.to_string()),
    ));
}

/// `FUZZ_CASES` and `FUZZ_SEED` make a longer run of it.
#[test]
fn random_cases() {
    let setting =
        |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let mut rng = fastrand::Rng::with_seed(setting("FUZZ_SEED", 1));
    compare(&Vec::from_iter(
        (0..setting("FUZZ_CASES", 150)).map(|_| random_test(&mut rng)),
    ));
}

fn random_test(rng: &mut fastrand::Rng) -> String {
    const PREFIXES: &[&str] = &[
        "",
        "",
        "",
        "",
        "",
        "not ",
        "! ",
        "not not ",
        "env A=1 ",
        "not --crash ",
    ];
    const COMMANDS: &[&str] = &[
        "true",
        "true",
        "false",
        "seq 2",
        "count 2",
        "count 0",
        "grep -q 1",
        "echo 1",
        "echo a'|'b",
        "seq 2 > %t",
        "count 2 < %t",
        "seq 1 >>%t",
        "ls absent 2>&1",
        "printenv A",
        "rm -f %t.x",
        "export A=2",
        "%{x}",
        "test \"a b\" = a\\ b",
        "sh -c 'kill -9 $$'",
        "%if on %{ true %} %else %{ false %}",
        "%if !on %{ not %} true",
        "absent",
    ];
    const OPERATORS: &[&str] = &[
        " | ",
        "|",
        " && ",
        "&&",
        " || ",
        " || ",
        " ; ",
        " \\ // RUN: && ",
    ];
    const FEATURES: &[&str] = &[
        "on", "off", "!", "(", ")", " && ", " || ", ", ", "{{o.}}", "true", "on", "!off", "*",
    ];
    let mut pick = |choices: &[&'static str]| rng.choice(choices).copied().unwrap();

    let mut text = String::from("DEFINE: %{x} = seq 2 // RUN: touch %t // RUN: ");
    loop {
        let command = pick(COMMANDS);
        // Only under `not --crash` can lit recover from a missing program.
        text.extend([
            pick(&PREFIXES[..PREFIXES.len() - usize::from(command == "absent")]),
            command,
        ]);
        // Stages that share a file would race.
        let operator = pick(if command.contains("%t") {
            &OPERATORS[2..]
        } else {
            OPERATORS
        });
        match pick(&["more", "more", "end"]) {
            "more" => text += operator,
            _ => break,
        }
    }
    let keyword = pick(&[
        "REQUIRES",
        "UNSUPPORTED",
        "XFAIL",
        "NOTE",
        "NOTE",
        "NOTE",
        "NOTE",
        "NOTE",
    ]);
    format!(
        "{text} // {keyword}: {}{}{}",
        pick(FEATURES),
        pick(&["", " && ", " || ", ", "]),
        pick(FEATURES)
    )
}
