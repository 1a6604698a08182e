//! Cuts a huge input down to the lines that could matter, without ever holding the rest.
//!
//! If each of a few patterns stays within a line and has a fixed word, a line with none of those
//! words matches nothing. One empty line then does for any run of such lines, and the verdict is
//! the same. A failure needs the whole input for its messages, so that is read again.

use std::borrow::Cow;
use std::io::{self, Read};

use aho_corasick::packed::Searcher;
use bstr::ByteSlice;
use memchr::memmem;

use crate::parse::tables::{Checks, Directive, Kind, Part};
use crate::text::{fold_case, is_blank};

/// A smaller file is read whole in about a millisecond.
pub(crate) const WORTHWHILE_BYTES: usize = 4 << 20;
/// More words than this cannot be searched for at once with SIMD.
const DIRECTIVES: usize = 64;
const SHORTEST_WORD: usize = 3;
const CHUNK: usize = 128 << 10;
/// How much of the input tells which words are rare.
const SAMPLE: usize = 16 << 10;

/// The lines that could matter, or `None` if these checks or this input do not lend themselves.
pub(crate) fn skim(checks: &Checks, input: &mut dyn Read) -> io::Result<Option<Vec<u8>>> {
    let Some(choices) = words_by_directive(checks) else {
        return Ok(None);
    };
    let mut chunk = Vec::with_capacity(CHUNK);
    let mut refill =
        |chunk: &mut Vec<u8>| input.take((CHUNK - chunk.len()) as u64).read_to_end(chunk);
    let mut total = refill(&mut chunk)?;
    let ignore_case = checks.options.ignore_case;
    let sample = fold_case(&chunk[..total.min(SAMPLE)], ignore_case);
    let Some(searcher) = Searcher::new(choices.iter().filter_map(|words| rarest(words, &sample)))
    else {
        return Ok(None);
    };
    let mut kept = Vec::new();
    while chunk.len() == CHUNK {
        let Some(last_newline) = chunk.rfind_byte(b'\n') else {
            return Ok(None);
        };
        keep_lines(&searcher, &chunk[..=last_newline], ignore_case, &mut kept);
        if kept.len() > CHUNK + total / 8 {
            return Ok(None);
        }
        chunk.drain(..=last_newline);
        total += refill(&mut chunk)?;
    }
    keep_lines(&searcher, &chunk, ignore_case, &mut kept);
    Ok(Some(kept))
}

/// For each directive, the words that all its matches hold. They have no blanks, so they stand in
/// the input as it is before whitespace is made canonical.
fn words_by_directive(checks: &Checks) -> Option<Vec<Vec<Cow<'_, [u8]>>>> {
    let tables = &checks.tables;
    let mut flags = checks
        .options
        .defines
        .iter()
        .chain(&checks.options.implicit_check_not);
    let spans_lines = tables.regexes.iter().any(|regex| regex.is_multiline())
        || flags.any(|flag| flag.as_encoded_bytes().contains(&b'\n'));
    if tables.directives.len() > DIRECTIVES || spans_lines {
        return None;
    }
    let searched = tables
        .directives
        .iter()
        .filter(|directive| directive.kind != Kind::End);
    searched
        .map(|directive| Some(words(checks, directive)).filter(|words| !words.is_empty()))
        .collect()
}

fn words<'a>(checks: &'a Checks, directive: &Directive) -> Vec<Cow<'a, [u8]>> {
    let texts = checks.all_parts(directive).filter_map(|part| match part {
        Part::Text(span) => Some(checks.text(span)),
        _ => None,
    });
    texts
        .flat_map(|text| text.split(|&byte| is_blank(byte)))
        .filter(|word| word.len() >= SHORTEST_WORD)
        .map(|word| fold_case(word, checks.options.ignore_case))
        .collect()
}

fn rarest<'a>(words: &'a [Cow<'_, [u8]>], sample: &[u8]) -> Option<&'a [u8]> {
    words.iter().map(|word| &**word).min_by_key(|word| {
        (
            memmem::find_iter(sample, word).count(),
            std::cmp::Reverse(word.len()),
        )
    })
}

fn keep_lines(searcher: &Searcher, mut lines: &[u8], ignore_case: bool, kept: &mut Vec<u8>) {
    let folded = fold_case(lines, ignore_case);
    while let Some(found) = searcher.find(&folded[folded.len() - lines.len()..]) {
        let start = lines[..found.start()]
            .rfind_byte(b'\n')
            .map_or(0, |newline| newline + 1);
        let end = lines[found.end()..]
            .find_byte(b'\n')
            .map_or(lines.len(), |newline| found.end() + newline + 1);
        if start > 0 {
            kept.push(b'\n');
        }
        kept.extend_from_slice(&lines[start..end]);
        lines = &lines[end..];
    }
    if !lines.is_empty() {
        kept.push(b'\n');
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{CheckFile, Options, parse, text::sources::Sources};

    fn skimmed(text: &str, input: &str, options: Options) -> Option<Vec<u8>> {
        let sources = Sources::read("", text.as_bytes().into(), &options).unwrap();
        let tables = parse::parse(&sources, &options, &mut Vec::new()).unwrap();
        skim(
            &Checks {
                sources,
                tables,
                options,
            },
            &mut input.as_bytes(),
        )
        .unwrap()
    }

    #[test]
    fn what_is_kept_has_the_verdict_of_the_whole() {
        let directives = [
            ": aaa",
            ": bbb [[V:.]]",
            "-NEXT: bbb",
            "-SAME: aaa",
            ": Aaa",
            "-NOT: ccc",
            "-DAG: {{^}}aaa",
            "-LABEL: bbb{{$}}",
        ];
        let words = [
            "aaa", "aaa", "aAA", "bbb", "bbb", "BBB", "ccc", "x", " ", "\t", "\n", "\n", "\n",
            "\r\n", "\r",
        ];
        let mut rng = fastrand::Rng::with_seed(3);
        let mut verdicts = [0, 0];
        for round in 0..3000 {
            let lines =
                (0..rng.usize(1..4)).map(|_| format!("\nCHECK{}", rng.choice(directives).unwrap()));
            let checks = format!("CHECK: start{}", String::from_iter(lines));
            // Some rounds have the end of the first chunk among the lines that matter.
            let mut input = if round % 50 == 0 {
                "filler \n".repeat(CHUNK / 8 - 2)
            } else {
                String::new()
            };
            input.extend(
                ["start"]
                    .into_iter()
                    .chain((0..20).map(|_| rng.choice(words).unwrap())),
            );
            let options = Options {
                ignore_case: rng.bool(),
                ..Options::default()
            };
            let file = CheckFile::new(&checks, &options).unwrap();
            let kept = skimmed(&checks, &input, options).unwrap();
            let passes = file.check(&input).is_ok();
            assert_eq!(file.check(kept).is_ok(), passes, "round {round}");
            verdicts[usize::from(passes)] += 1;
        }
        assert!(verdicts.iter().all(|&count| count > 300), "{verdicts:?}");
    }

    #[test]
    fn patterns_that_could_match_elsewhere_are_not_skimmed() {
        for checks in [
            "CHECK: {{a|b}}",
            "CHECK: aaa{{[[:space:]]}}",
            "CHECK: aaa\nCHECK-EMPTY:\n",
        ] {
            assert_eq!(skimmed(checks, "aaa", Options::default()), None);
        }
    }
}
