//! Seeded property tests of the parsers. `PROPTEST_CASES` makes a fuzzing run of them.

use lowerdeck::syntax::parse;
use lowerdeck::{Options, Test, discover};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::support::Suite;

fn config() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn soup(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    let piece = prop_oneof![9 => select(pieces).prop_map(str::to_owned), 1 => any::<char>().prop_map(String::from)];
    proptest::collection::vec(piece, 0..30).prop_map(|pieces| pieces.concat())
}

fn test_at(name: &str) -> (Suite, Test) {
    let suite = Suite::new(&[
        (name, ""),
        (
            "lowerdeck.toml",
            "recursion-limit = 3\nfeatures = { on = true, off = false }",
        ),
    ]);
    let test = discover(&[suite.path(name)], &Options::default())
        .unwrap()
        .tests
        .remove(0);
    (suite, test)
}

/// An expression with every parenthesis that precedence needs, its value, and its precedence.
fn expression() -> impl Strategy<Value = (String, bool, u8)> {
    let leaves = [
        ("on", true),
        ("off", false),
        ("true", true),
        ("o{{n|x}}", true),
        ("{{o}}", false),
    ];
    let group = |(text, _, precedence): &(String, bool, u8), least| {
        if *precedence < least {
            format!("({text})")
        } else {
            text.clone()
        }
    };
    select(leaves.to_vec())
        .prop_map(|(text, value)| (text.to_owned(), value, 2))
        .prop_recursive(5, 30, 2, move |inner| {
            prop_oneof![
                inner
                    .clone()
                    .prop_map(move |a| (format!("!{}", group(&a, 2)), !a.1, 2)),
                (inner.clone(), inner.clone()).prop_map(move |(a, b)| (
                    format!("{}&&{}", group(&a, 1), group(&b, 1)),
                    a.1 && b.1,
                    1
                )),
                (inner.clone(), inner).prop_map(|(a, b)| (
                    format!("{} || {}", a.0, b.0),
                    a.1 || b.1,
                    0
                )),
            ]
        })
}

const SHELL: &[&str] = &[
    "a", " ", " ", "|", "&", ";", "<", ">", "2", "'", "\"", "\\", "*", "[", "$", "é", "\t",
];
const DIRECTIVES: &[&str] = &[
    "\nRUN: ",
    "\nRUN: ",
    "\nDEFINE: %{a} = ",
    "\nREDEFINE: %{a} = ",
    "\nREQUIRES: ",
    "\nXFAIL: ",
    "\nALLOW_RETRIES: ",
    "END.",
    "\n; ",
    "\r",
    "\\",
    "%",
    "%%",
    "%s",
    "%{a}",
    "%{",
    "%}",
    "%if on ",
    "%else",
    "%(line",
    "%/",
    "%:",
    "-1",
    ")",
    "(",
    "!",
    "&&",
    ",",
    "{{",
    "}}",
    "on",
    " ",
    "é",
    "FileCheck %s",
    " --check-prefix=AB",
    "CHECK",
    "AB",
    "-NEXT",
    ":",
    "RUN",
    "not ",
    "env ",
];

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_commands_text_parses_to_that_command(line in soup(SHELL)) {
        for command in parse(&line).unwrap_or_default().commands() {
            prop_assert_eq!(&parse(&command.text).unwrap().pipelines[0].commands, std::slice::from_ref(command));
        }
    }

    #[test]
    fn quoted_words_come_back(words in proptest::collection::vec(soup(SHELL), 0..5)) {
        let line: String = words.iter().map(|word| format!(" '{}'", word.replace('\'', r"'\''"))).collect();
        let command = parse(&format!("x{line}")).unwrap().pipelines.remove(0).commands.remove(0);
        prop_assert!(command.words.iter().all(|word| word.glob.is_none()));
        prop_assert_eq!(Vec::from_iter(command.words.into_iter().skip(1).map(|word| word.text)), words);
    }

    #[test]
    fn any_path_stays_one_word(name in "[ -.0-~é\t\n\u{a0}\u{3000}]{0,12}") {
        let (_suite, test) = test_at(&format!("a{name}.test"));
        let script = test.script(br#"RUN: x %s '%s' "%s" ''%s"""#).unwrap();
        let words = &script.lines()[0].list.pipelines[0].commands[0].words[1..];
        prop_assert_eq!(words.len(), 4);
        prop_assert!(words.iter().all(|word| *test.path() == *word.text && word.glob.is_none()));
    }

    #[test]
    fn a_feature_expression_has_its_value((text, value, _) in expression()) {
        let (_suite, test) = test_at("a.test");
        let script = test.script(format!("XFAIL: {text}\nRUN: %if {text} %{{yes%}} %else %{{no%}}").as_bytes()).unwrap();
        prop_assert_eq!(script.expects_failure(), value);
        prop_assert_eq!(&script.lines()[0].text, if value { "yes" } else { "no" });
    }

    #[test]
    fn any_text_is_read_or_refused_at_one_of_its_lines(text in soup(DIRECTIVES)) {
        let (suite, test) = test_at("a.test");
        suite.write("a.test", &text);
        let lines = 1..=text.split(['\n', '\r']).count();
        prop_assert!(test.findings().iter().filter_map(|found| found.line).all(|line| lines.contains(&line)));
    }
}
