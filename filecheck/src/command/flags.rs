//! Every flag, defined once for parsing and for the help.

use std::ffi::OsString;

use bstr::{BString, ByteSlice};

use super::invocation::{DumpWhen, Invocation, Query};
use crate::llvm_output::DumpFilter;
use crate::parse::read_radix;
use crate::text::cursor::Cursor;

/// What is wrong with a flag's value, in LLVM's words.
#[derive(Debug, thiserror::Error)]
pub(super) enum ValueError {
    #[error("requires a value!")]
    Missing,
    #[error("does not allow a value! '{0}' specified.")]
    Unwanted(BString),
    #[error("'{0}' is invalid value for boolean argument! Try 0 or 1")]
    NotBoolean(BString),
    #[error("'{0}' value invalid for uint argument!")]
    NotUnsigned(BString),
    #[error("Cannot find option named '{0}'!")]
    NoSuchChoice(BString),
}

type Setter = fn(&mut Invocation, &[u8]) -> Result<(), ValueError>;

pub(super) enum Action {
    /// `--name`, or `--name=true` and the like.
    Switch(fn(&mut Invocation, bool)),
    /// `--name=value` or `--name value`, with what the help calls the value.
    Value(&'static str, Setter),
    /// `-Nvalue`
    Joined(&'static str, Setter),
    Query(Query),
}

pub(super) struct Flag {
    pub(super) name: &'static str,
    pub(super) action: Action,
    /// A flag without one is not listed.
    pub(super) help: &'static str,
}

impl Flag {
    pub(super) fn named(name: &[u8]) -> Option<&'static Self> {
        FLAGS.iter().find(|flag| flag.name.as_bytes() == name)
    }

    pub(super) fn with_dashes(&self) -> String {
        format!(
            "{}{}",
            if self.name.len() == 1 { "-" } else { "--" },
            self.name
        )
    }
}

const fn switch(name: &'static str, help: &'static str, set: fn(&mut Invocation, bool)) -> Flag {
    Flag {
        name,
        action: Action::Switch(set),
        help,
    }
}

const fn value(name: &'static str, value: &'static str, help: &'static str, set: Setter) -> Flag {
    Flag {
        name,
        action: Action::Value(value, set),
        help,
    }
}

const fn query(name: &'static str, help: &'static str, query: Query) -> Flag {
    Flag {
        name,
        action: Action::Query(query),
        help,
    }
}

pub(super) static FLAGS: &[Flag] = &[
    value(
        "input-file",
        "FILE",
        "Check this file, not the standard input",
        |it, path| {
            it.input_file = (path != b"-").then(|| os_string(path).into());
            Ok(())
        },
    ),
    value(
        "check-prefix",
        "PREFIX",
        "Obey directives with this prefix, not CHECK",
        |it, prefix| {
            it.options
                .check_prefixes
                .push(prefix.to_str_lossy().into_owned());
            Ok(())
        },
    ),
    value(
        "check-prefixes",
        "A,B",
        "The same for several prefixes",
        |it, list| extend(&mut it.options.check_prefixes, list),
    ),
    value(
        "comment-prefixes",
        "A,B",
        "Skip lines with these prefixes, not COM and RUN",
        |it, list| extend(&mut it.options.comment_prefixes, list),
    ),
    Flag {
        name: "D",
        help: "Define a variable; -D#NAME=EXPR defines a number",
        action: Action::Joined("NAME=TEXT", |it, define| {
            it.options.defines.push(os_string(define));
            Ok(())
        }),
    },
    value(
        "implicit-check-not",
        "PATTERN",
        "Forbid a pattern between all positive matches",
        |it, pattern| {
            it.options.implicit_check_not.push(os_string(pattern));
            Ok(())
        },
    ),
    switch(
        "match-full-lines",
        "Make positive checks cover whole lines",
        |it, on| it.options.match_full_lines = on,
    ),
    switch(
        "strict-whitespace",
        "Tell spaces from tabs, and one from many",
        |it, on| it.options.strict_whitespace = on,
    ),
    switch(
        "ignore-case",
        "Take upper and lower case as equal",
        |it, on| it.options.ignore_case = on,
    ),
    switch(
        "enable-var-scope",
        "Forget variables at each label, except $NAME",
        |it, on| it.options.enable_var_scope = on,
    ),
    switch("allow-empty", "Accept an empty input", |it, on| {
        it.options.allow_empty = on
    }),
    switch(
        "allow-unused-prefixes",
        "Accept a prefix that no directive has",
        |it, on| it.options.allow_unused_prefixes = on,
    ),
    switch(
        "allow-deprecated-dag-overlap",
        "Let the matches of a CHECK-DAG group overlap",
        |it, on| {
            it.options.allow_deprecated_dag_overlap = on;
        },
    ),
    switch(
        "diff",
        "Show a failure as a diff, in place of the dump",
        |it, on| it.diff = on,
    ),
    value(
        "dump-input",
        "WHEN",
        "Dump the input: always, fail (default), never, help",
        |it, name| {
            use DumpWhen::{Always, Fail, Help, Never};
            raise(
                &mut it.dump_when,
                choice(
                    name,
                    &[
                        ("help", Help),
                        ("always", Always),
                        ("fail", Fail),
                        ("never", Never),
                    ],
                )?,
            )
        },
    ),
    value(
        "dump-input-filter",
        "LINES",
        "Dump: all, annotation-full, annotation, error",
        |it, name| {
            use DumpFilter::{All, Annotation, AnnotationFull, Error};
            let choices = [
                ("all", All),
                ("annotation-full", AnnotationFull),
                ("annotation", Annotation),
                ("error", Error),
            ];
            raise(&mut it.dump_filter, choice(name, &choices)?)
        },
    ),
    value(
        "dump-input-context",
        "N",
        "Dump this many lines around those (default 5)",
        |it, number| raise(&mut it.dump_context, unsigned(number)?),
    ),
    switch("v", "Report matches too", |it, on| it.verbose = on),
    switch(
        "vv",
        "Also report discarded matches and absent patterns",
        |it, on| it.very_verbose = on,
    ),
    switch(
        "color",
        "Use colour, even if not on a terminal",
        |it, on| it.color = Some(on),
    ),
    query("help", "Print this help; also -h", Query::Help),
    query("h", "", Query::Help),
    query("help-hidden", "", Query::Help),
    query("help-list", "", Query::Help),
    query("help-list-hidden", "", Query::Help),
    query("version", "Print the version", Query::Version),
];

pub(super) fn os_string(bytes: &[u8]) -> OsString {
    bytes.to_os_str_lossy().into_owned()
}

pub(super) fn boolean(value: &[u8]) -> Result<bool, ValueError> {
    match value {
        b"" | b"true" | b"TRUE" | b"True" | b"1" => Ok(true),
        b"false" | b"FALSE" | b"False" | b"0" => Ok(false),
        _ => Err(ValueError::NotBoolean(value.into())),
    }
}

fn extend(prefixes: &mut Vec<String>, list: &[u8]) -> Result<(), ValueError> {
    prefixes.extend(list.to_str_lossy().split(',').map(str::to_owned));
    Ok(())
}

/// Of several values, the greatest counts, so that `FILECHECK_OPTS` can ask for more than a test.
fn raise<T: Ord>(setting: &mut Option<T>, value: T) -> Result<(), ValueError> {
    *setting = setting.take().max(Some(value));
    Ok(())
}

fn choice<T: Copy>(name: &[u8], choices: &[(&str, T)]) -> Result<T, ValueError> {
    let found = choices.iter().find(|(known, _)| known.as_bytes() == name);
    found
        .map(|(_, value)| *value)
        .ok_or_else(|| ValueError::NoSuchChoice(name.into()))
}

fn unsigned(text: &[u8]) -> Result<usize, ValueError> {
    let mut cursor = Cursor::new(text, 0..text.len());
    let radix = read_radix(&mut cursor);
    let digits = cursor
        .rest()
        .to_str()
        .ok()
        .filter(|digits| !digits.starts_with('+'));
    let number = digits.and_then(|digits| u32::from_str_radix(digits, radix).ok());
    number
        .map(|number| number as usize)
        .ok_or_else(|| ValueError::NotUnsigned(text.into()))
}
