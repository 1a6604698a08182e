//! Random cases, over alphabets so small that patterns often match.

use fastrand::Rng;

use crate::support::{Case, case};

pub(crate) fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// Between `min` and `max` pieces.
fn several(
    rng: &mut Rng,
    min: usize,
    max: usize,
    mut piece: impl FnMut(&mut Rng) -> String,
) -> String {
    (0..rng.usize(min..=max)).map(|_| piece(rng)).collect()
}

/// Up to `max` of the words of `alphabet`, which a space parts.
pub(crate) fn soup(rng: &mut Rng, max: usize, alphabet: &str) -> String {
    let words: Vec<_> = alphabet.split(' ').collect();
    several(rng, 1, max, |rng| pick(rng, &words).replace('␣', " "))
}

fn some_of(rng: &mut Rng, one_in: u8, flags: &[&str]) -> Vec<String> {
    flags
        .iter()
        .filter(|_| rng.u8(..one_in) == 0)
        .map(|&flag| flag.to_owned())
        .collect()
}

fn regex(rng: &mut Rng, depth: u8) -> String {
    let branch = |rng: &mut Rng| several(rng, 1, 3, |rng| regex_piece(rng, depth));
    let first = branch(rng);
    if rng.u8(..3) == 0 {
        format!("{first}|{}", branch(rng))
    } else {
        first
    }
}

fn regex_piece(rng: &mut Rng, depth: u8) -> String {
    let atom = match rng.u8(..20) {
        0 => return pick(rng, &["^", "$"]).to_owned(),
        1..6 if depth > 0 => format!("({})", regex(rng, depth - 1)),
        _ => pick(
            rng,
            &[
                "a",
                "a",
                "b",
                "b",
                "c",
                ".",
                "[ab]",
                "[^a]",
                " ",
                "[[:space:]]",
                "B",
            ],
        )
        .to_owned(),
    };
    let repeat = pick(
        rng,
        &[
            "", "", "", "", "*", "*", "+", "?", "?", "{2}", "{0,2}", "{1,3}", "{2,}",
        ],
    );
    // LLVM cannot match one anchor twice in one place.
    let has_anchor = atom.replace("[^", "").contains(['^', '$']);
    atom + if has_anchor && repeat.starts_with("{2") {
        "+"
    } else {
        repeat
    }
}

/// One line of regexes and captures. `-v` shows where each capture lies.
pub(crate) fn regex_case(rng: &mut Rng) -> Case {
    let mut captures = 0;
    let mut word_anchor = pick(rng, &["", "{{[[:<:]]}}", "{{[[:>:]]}}"]);
    let pattern = several(rng, 1, 4, |rng| match rng.u8(..6) {
        0 => pick(rng, &["a", "b", "ab", " c", "|"]).to_owned(),
        1 if !word_anchor.is_empty() => std::mem::take(&mut word_anchor).to_owned(),
        1 | 2 => format!("{{{{{}()}}}}", regex(rng, 2)),
        _ => {
            captures += 1;
            format!("[[V{captures}:{}]]", regex(rng, 2))
        }
    });
    let input = soup(rng, 24, "a a a b b ab c ␣ \n A B");
    let mut args = some_of(
        rng,
        8,
        &["--ignore-case", "--match-full-lines", "--strict-whitespace"],
    );
    args.extend(["-v".to_owned(), "--dump-input=never".to_owned()]);
    Case {
        args,
        ..case(format!("CHECK:{pattern}\n"), input, &[])
    }
}

/// One line that reuses its own captures.
pub(crate) fn backreference_case(rng: &mut Rng) -> Case {
    let regex = |rng: &mut Rng| {
        pick(
            rng,
            &[
                "a*", "a+", ".*", ".+", "[ab]+", "a|ab", "ab|a", "b?", ".", "(ab)*", "(a|b)+",
                "a{1,2}", "^a", "b$", "[^ ]+",
            ],
        )
    };
    let mut pattern = format!(
        "[[A:{}]]{}[[B:{}]]",
        regex(rng),
        pick(rng, &["", "", " ", "c"]),
        regex(rng)
    );
    pattern += &several(rng, 1, 3, |rng| match rng.u8(..4) {
        0 => format!("{{{{{}}}}}", regex(rng)),
        _ => pick(rng, &["[[A]]", "[[A]]", "[[B]]", "[[B]]", " ", "c"]).to_owned(),
    });
    let input = soup(rng, 24, "a a a b b ab c ␣ \n");
    case(
        format!("CHECK: {pattern}\n"),
        input,
        &["-v", "--dump-input=never"],
    )
}

/// Regex syntax, most of it wrong.
pub(crate) fn regex_syntax_case(rng: &mut Rng) -> Case {
    let alphabet = r"a b - ( ( ) ) [ [ ] ] [^ | * + ? { } {1 {2,1} {256} 1} , ^ $ . \ \1 \. [: :] [:alpha:] [. .] [.hyphen.] [= =] a-c é 0";
    let regex = soup(rng, 6, alphabet);
    let check = if rng.bool() {
        format!(
            "CHECK: {{{{{regex}}}}}{}\n",
            pick(rng, &["", "", "1", "{{1}}", "}", "*"])
        )
    } else {
        format!("CHECK: [[V:{regex}]]\n")
    };
    case(
        check,
        soup(rng, 12, "a b c - ] [ { } 1 . ^ \\ é \n"),
        &["-v"],
    )
}

fn expression(rng: &mut Rng, depth: u8) -> String {
    match rng.u8(..if depth == 0 { 2 } else { 6 }) {
        0 => pick(rng, &["N", "N", "M", "$G", "@LINE"]).to_owned(),
        1 => pick(
            rng,
            &[
                "0",
                "1",
                "2",
                "-3",
                "010",
                "0xf",
                "9223372036854775807",
                "-9223372036854775808",
                "0xffffffffffffffffffff",
            ],
        )
        .to_owned(),
        2 => format!("({})", expression(rng, depth - 1)),
        3 => {
            let function = pick(rng, &["add", "sub", "mul", "div", "min", "max"]);
            format!(
                "{function}({}, {})",
                expression(rng, depth - 1),
                expression(rng, depth - 1)
            )
        }
        _ => format!(
            "{}{}{}",
            expression(rng, depth - 1),
            pick(rng, &["+", " - "]),
            expression(rng, depth - 1)
        ),
    }
}

/// Numeric variables and expressions. The notes of a failure show each value.
pub(crate) fn numeric_case(rng: &mut Rng) -> Case {
    let format = |rng: &mut Rng| {
        pick(
            rng,
            &[
                "", "", "", "%u,", "%d,", "%d,", "%x,", "%X,", "%#x,", "%.3d,", "%#.2X,", "%.2,",
            ],
        )
    };
    let mut check = format!("CHECK: [[#{}N:]] [[#{}M:]]\n", format(rng), format(rng));
    check += &several(rng, 1, 3, |rng| {
        let (directive, definition) = (
            pick(rng, &["CHECK", "CHECK-NOT", "CHECK-DAG"]),
            pick(rng, &["", "", "", "K:", "N: =="]),
        );
        format!(
            "{directive}: [[#{}{definition}{}]]\n",
            format(rng),
            expression(rng, 3)
        )
    });
    let number = |rng: &mut Rng| {
        pick(
            rng,
            &[
                "1 ",
                "2 ",
                "-7 ",
                "007 ",
                "0x1f ",
                "0xA0 ",
                "ff ",
                "18446744073709551616 ",
                "\n",
            ],
        )
        .to_owned()
    };
    case(check, several(rng, 4, 16, number), &["-v", "-D#$G=5"])
}

/// Numeric blocks and definitions, most of them wrong.
pub(crate) fn numeric_syntax_case(rng: &mut Rng) -> Case {
    let alphabet =
        "N N X S @LINE @L $ ␣ ␣ + - * ( ( ) ) , , : == = % %x, %d %# %.2 . 1 08 0x add( min f(";
    let text = soup(rng, 7, alphabet);
    let mut case = case("", "1 2 3\n", &["-v", "-D#N=1", "-D#%x,X=2", "-DS=3"]);
    case.check = match rng.u8(..4) {
        0 => format!("CHECK: [[{text}]]\n"),
        1 => format!("CHECK: [[@LINE{text}]]\n"),
        _ => format!("CHECK: [[#{text}]]\n"),
    }
    .into();
    case
}

fn directive(rng: &mut Rng) -> String {
    let suffix = pick(
        rng,
        &[
            "",
            "",
            "",
            "-NEXT",
            "-NEXT",
            "-SAME",
            "-NOT",
            "-NOT",
            "-DAG",
            "-DAG",
            "-DAG",
            "-DAG",
            "-LABEL",
            "-COUNT-2",
            "-EMPTY",
            "{LITERAL}",
        ],
    );
    let pattern = match suffix {
        "-EMPTY" => String::new(),
        "-LABEL" => soup(rng, 1, "L L: {{L.}}"),
        _ => soup(
            rng,
            2,
            "a a a b b c ab ␣a {{.}} {{a*}} {{[ab]+}} {{^}} {{$}} [[V:.]] [[V:b*]] [[V]] [[$G:.]] [[$G]] [[#N:]] [[#N+1]] [[@LINE]]",
        ),
    };
    format!(
        "{}{suffix}: {pattern}\n",
        pick(
            rng,
            &[
                "CHECK",
                "CHECK",
                "CHECK",
                "; CHECK",
                "; CHECK",
                "COM: CHECK",
                "B"
            ]
        )
    )
}

/// Flags that change what is printed, and not the verdict.
fn display_flags(rng: &mut Rng) -> Vec<String> {
    let flags = [
        "-v",
        "-vv",
        "--color",
        "--dump-input=always",
        "--dump-input=never",
        "--dump-input-context=0",
        "--dump-input-context=1",
        "--dump-input-filter=all",
        "--dump-input-filter=annotation-full",
        "--dump-input-filter=annotation",
        "--dump-input-filter=error",
    ];
    some_of(rng, 5, &flags)
}

/// Directives of all kinds, with flags of all kinds.
pub(crate) fn directives_case(rng: &mut Rng) -> Case {
    let check = pick(rng, &["", "CHECK: {{^}}\n", "CHECK: {{^}}\n"]).to_owned()
        + &several(rng, 1, 7, directive);
    let input = soup(
        rng,
        70,
        "a a a a b b b c ab ab 1 2 ␣ ␣ \t \n \n \n \n \n \r\n \r L: A \" é",
    );
    let flags = [
        "--ignore-case",
        "--match-full-lines",
        "--strict-whitespace",
        "--enable-var-scope",
        "--enable-var-scope",
        "--allow-deprecated-dag-overlap",
        "--implicit-check-not=c",
        "--implicit-check-not=A[[V]]",
        "--implicit-check-not=[[@LINE]]",
        "--check-prefixes=B,CHECK",
        "--allow-unused-prefixes",
    ];
    let mut args = some_of(rng, 9, &flags);
    args.extend(some_of(rng, 2, &["-DV=a", "-D$G=b", "-D#N=0"]));
    args.extend(display_flags(rng));
    Case {
        args,
        ..case(check, input, &[])
    }
}

/// Prefixes, suffixes and the marks of blocks, in any order.
pub(crate) fn directive_syntax_case(rng: &mut Rng) -> Case {
    let alphabet = "CHECK CHECK \nCHECK \nCHECK \nCHECK: \nCHECK: CHECK-A COM RUN : : :␣a :␣a - _ -NEXT -NOT -DAG -LABEL -EMPTY _SAME \
                    -COUNT- 2 0 {LITERAL} { LITERAL , } {{ }} [[ ]] [ ] \\ V V: a ␣ \t \n \r";
    let args = some_of(
        rng,
        5,
        &[
            "--check-prefixes=CHECK,CHECK-A",
            "--strict-whitespace",
            "--match-full-lines",
            "-vv",
        ],
    );
    Case {
        args,
        ..case(soup(rng, 10, alphabet), "a a\na: [a]\n\n", &[])
    }
}

/// Command lines, most of them wrong.
pub(crate) fn command_line_case(rng: &mut Rng) -> Case {
    let names = "v vv vvv D DV DV DV=a DV=b D#N D#%x,N DN ignore-case color check-prefix check-prefixes comment-prefixes \
                 dump-input dump-input-context dump-input-filter allow-empty implicit-check-not";
    let argument = |rng: &mut Rng| match rng.u8(..8) {
        0 => soup(rng, 1, "-- CHECK 1 always"),
        _ => {
            soup(rng, 1, "- --")
                + &soup(rng, 1, names)
                + pick(
                    rng,
                    &[
                        "", "", "=", "=0", "=true", "=CHECK", "=A,CHECK", "=all", "=never", "=N+1",
                        "=0x2",
                    ],
                )
        }
    };
    let mut case = case("CHECK: [[V]]\n", "a\n", &[]);
    case.args = (0..rng.usize(1..4)).map(|_| argument(rng)).collect();
    if rng.u8(..3) == 0 {
        case.filecheck_opts = format!("-DV={} -v", soup(rng, 4, "a 'a' \"a␣b\" \\␣ \\\" '\\'' ''"));
    }
    case
}
