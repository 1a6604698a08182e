//! Arguments to an [`Invocation`], by the rules of LLVM's tools.
//!
//! clap does not fit: any flag takes one dash or two, `-D` takes its value only joined, a switch
//! takes `=false`, and tests match the messages. A test run also parses thousands of these lines.

use std::ffi::OsStr;

use bstr::ByteSlice;
use rapidfuzz::distance::levenshtein;

use super::flags::{Action, FLAGS, Flag, ValueError, boolean, os_string};
use super::invocation::Invocation;

/// A command line that FileCheck refuses, with LLVM's message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.join("\n"))]
pub struct UsageError(pub(super) Vec<String>);

/// Parses the arguments after the program's name, and runs nothing.
///
/// It reads neither `FILECHECK_OPTS` nor `@file` arguments, and does not judge the prefixes.
///
/// ```
/// let invocation = lowerdeck_filecheck::command::parse(&["a.ll", "-check-prefixes=A,B"])?;
/// assert_eq!(invocation.check_file, Some("a.ll".into()));
/// assert_eq!(invocation.options.effective_check_prefixes(), ["A", "B"]);
/// assert_eq!(invocation.options.effective_comment_prefixes(), ["COM", "RUN"]);
/// # Ok::<(), lowerdeck_filecheck::command::UsageError>(())
/// ```
pub fn parse(args: &[impl AsRef<OsStr>]) -> Result<Invocation, UsageError> {
    parse_words(&mut args.iter().map(|arg| arg.as_ref().as_encoded_bytes()))
}

pub(super) fn parse_words(
    words: &mut dyn Iterator<Item = &[u8]>,
) -> Result<Invocation, UsageError> {
    let mut parser = Parser {
        invocation: Invocation::default(),
        errors: Vec::new(),
        words,
    };
    let mut positional = Vec::new();
    while let Some(word) = parser.words.next() {
        match word {
            b"--" => positional.extend(&mut parser.words),
            [b'-', b'-', name @ ..] | [b'-', name @ ..] if !name.is_empty() => {
                parser.flag(word, name)
            }
            _ => positional.push(word),
        }
        if parser.invocation.query.is_some() {
            return Ok(parser.invocation);
        }
    }
    match positional[..] {
        [] | [b""] => {}
        [check_file] => parser.invocation.check_file = Some(os_string(check_file).into()),
        _ => parser.errors.extend([
            "FileCheck: Too many positional arguments specified!".to_owned(),
            "Can specify at most 1 positional arguments: See: FileCheck --help".to_owned(),
        ]),
    }
    if parser.errors.is_empty() {
        Ok(parser.invocation)
    } else {
        Err(UsageError(parser.errors))
    }
}

fn set(invocation: &mut Invocation, flag: &Flag, value: Option<&[u8]>) -> Result<(), ValueError> {
    match (&flag.action, value) {
        (Action::Switch(set), value) => set(invocation, boolean(value.unwrap_or_default())?),
        (Action::Query(query), None) => invocation.query = Some(*query),
        (Action::Query(_), Some(value)) => return Err(ValueError::Unwanted(value.into())),
        (_, None) => return Err(ValueError::Missing),
        (Action::Text(_, set) | Action::Joined(_, set), Some(value)) => set(invocation, value),
        (Action::Checked(_, set), Some(value)) => set(invocation, value)?,
    }
    Ok(())
}

struct Parser<'p, 'w> {
    invocation: Invocation,
    errors: Vec<String>,
    words: &'p mut dyn Iterator<Item = &'w [u8]>,
}

impl<'w> Parser<'_, 'w> {
    /// Takes one flag, or a group of one-letter flags such as `-vDX=1`.
    fn flag(&mut self, word: &[u8], text: &'w [u8]) {
        let (name, value) = text
            .split_once_str("=")
            .map_or((text, None), |(name, value)| (name, Some(value)));
        if let Some(flag) =
            Flag::named(name).filter(|flag| !matches!(flag.action, Action::Joined(..)))
        {
            return self.apply(flag, value);
        }
        let mut rest = text;
        while let Some(flag) = Flag::named(&rest[..1]) {
            rest = &rest[1..];
            match (&flag.action, rest) {
                (_, []) => return self.apply(flag, None),
                (Action::Joined(..), value) | (_, [b'=', value @ ..]) => {
                    return self.apply(flag, Some(value));
                }
                _ => self.apply(flag, None),
            }
        }
        self.unknown(word, text);
    }

    fn apply(&mut self, flag: &Flag, mut value: Option<&'w [u8]>) {
        if matches!(flag.action, Action::Text(..) | Action::Checked(..)) {
            value = value.or_else(|| self.words.next());
        }
        if let Err(problem) = set(&mut self.invocation, flag, value) {
            let name = flag.with_dashes();
            self.errors
                .push(format!("FileCheck: for the {name} option: {problem}"));
        }
    }

    fn unknown(&mut self, word: &[u8], text: &[u8]) {
        let word = word.as_bstr();
        self.errors.push(format!(
            "FileCheck: Unknown command line argument '{word}'.  Try: 'FileCheck --help'"
        ));
        let (name, value) = text.split_at(text.find_byte(b'=').unwrap_or(text.len()));
        let distance =
            |flag: &&Flag| levenshtein::distance(flag.name.bytes(), name.iter().copied());
        if let Some(nearest) = FLAGS.iter().min_by_key(distance) {
            self.errors.push(format!(
                "FileCheck: Did you mean '{}{}'?",
                nearest.with_dashes(),
                value.as_bstr()
            ));
        }
    }
}
