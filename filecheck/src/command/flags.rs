//! Every flag, defined once for parsing and for the help.

use std::ffi::OsString;

use bstr::{BString, ByteSlice};

use self::Action::{Checked, Joined, Switch, Text};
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

pub(super) enum Action {
    /// `--name`, or `--name=true` and the like.
    Switch(fn(&mut Invocation, bool)),
    /// `--name=value` or `--name value`, with what the help calls the value.
    Text(&'static str, fn(&mut Invocation, &[u8])),
    /// The same, for a value that can be wrong.
    Checked(
        &'static str,
        fn(&mut Invocation, &[u8]) -> Result<(), ValueError>,
    ),
    /// `-Nvalue`
    Joined(&'static str, fn(&mut Invocation, &[u8])),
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
        let dashes = if self.name.len() == 1 { "-" } else { "--" };
        format!("{dashes}{}", self.name)
    }
}

const fn flag(name: &'static str, help: &'static str, action: Action) -> Flag {
    Flag { name, action, help }
}

#[rustfmt::skip]
pub(super) static FLAGS: &[Flag] = &[
    flag("input-file", "Check this file, not the standard input",
        Text("FILE", |it, path| it.input_file = (path != b"-").then(|| os_string(path).into()))),
    flag("check-prefix", "Obey directives with this prefix, not CHECK",
        Text("PREFIX", |it, prefix| it.options.check_prefixes.push(prefix.to_str_lossy().into()))),
    flag("check-prefixes", "The same for several prefixes",
        Text("A,B", |it, list| extend(&mut it.options.check_prefixes, list))),
    flag("comment-prefixes", "Skip lines with these prefixes, not COM and RUN",
        Text("A,B", |it, list| extend(&mut it.options.comment_prefixes, list))),
    flag("D", "Define a variable; -D#NAME=EXPR defines a number",
        Joined("NAME=TEXT", |it, define| it.options.defines.push(os_string(define)))),
    flag("implicit-check-not", "Forbid a pattern between all positive matches",
        Text("PATTERN", |it, pattern| it.options.implicit_check_not.push(os_string(pattern)))),
    flag("match-full-lines", "Make positive checks cover whole lines",
        Switch(|it, on| it.options.match_full_lines = on)),
    flag("strict-whitespace", "Tell spaces from tabs, and one from many",
        Switch(|it, on| it.options.strict_whitespace = on)),
    flag("ignore-case", "Take upper and lower case as equal",
        Switch(|it, on| it.options.ignore_case = on)),
    flag("enable-var-scope", "Forget variables at each label, except $NAME",
        Switch(|it, on| it.options.enable_var_scope = on)),
    flag("allow-empty", "Accept an empty input",
        Switch(|it, on| it.options.allow_empty = on)),
    flag("allow-unused-prefixes", "Accept a prefix that no directive has",
        Switch(|it, on| it.options.allow_unused_prefixes = on)),
    flag("allow-deprecated-dag-overlap", "Let the matches of a CHECK-DAG group overlap",
        Switch(|it, on| it.options.allow_deprecated_dag_overlap = on)),
    flag("diff", "Show a failure as a diff, in place of the dump",
        Switch(|it, on| it.diff = on)),
    flag("dump-input", "Dump the input: always, fail (default), never, help",
        Checked("WHEN", |it, name| keep_greatest(&mut it.dump_when, dump_when(name)))),
    flag("dump-input-filter", "Dump: all, annotation-full, annotation, error",
        Checked("LINES", |it, name| keep_greatest(&mut it.dump_filter, dump_filter(name)))),
    flag("dump-input-context", "Dump this many lines around those (default 5)",
        Checked("N", |it, number| keep_greatest(&mut it.dump_context, unsigned(number)))),
    flag("v", "Report matches too",
        Switch(|it, on| it.verbose = on)),
    flag("vv", "Also report discarded matches and absent patterns",
        Switch(|it, on| it.very_verbose = on)),
    flag("color", "Use colour, even if not on a terminal",
        Switch(|it, on| it.color = Some(on))),
    flag("help", "Print this help; also -h", Action::Query(Query::Help)),
    flag("h", "", Action::Query(Query::Help)),
    flag("help-hidden", "", Action::Query(Query::Help)),
    flag("help-list", "", Action::Query(Query::Help)),
    flag("help-list-hidden", "", Action::Query(Query::Help)),
    flag("version", "Print the version", Action::Query(Query::Version)),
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

fn extend(prefixes: &mut Vec<String>, list: &[u8]) {
    prefixes.extend(list.to_str_lossy().split(',').map(str::to_owned));
}

/// Of several values, the greatest counts, so that `FILECHECK_OPTS` can ask for more than a test.
fn keep_greatest<T: Ord>(
    setting: &mut Option<T>,
    value: Result<T, ValueError>,
) -> Result<(), ValueError> {
    value.map(|value| *setting = setting.take().max(Some(value)))
}

fn dump_when(name: &[u8]) -> Result<DumpWhen, ValueError> {
    match name {
        b"help" => Ok(DumpWhen::Help),
        b"always" => Ok(DumpWhen::Always),
        b"fail" => Ok(DumpWhen::Fail),
        b"never" => Ok(DumpWhen::Never),
        _ => Err(ValueError::NoSuchChoice(name.into())),
    }
}

fn dump_filter(name: &[u8]) -> Result<DumpFilter, ValueError> {
    match name {
        b"all" => Ok(DumpFilter::All),
        b"annotation-full" => Ok(DumpFilter::AnnotationFull),
        b"annotation" => Ok(DumpFilter::Annotation),
        b"error" => Ok(DumpFilter::Error),
        _ => Err(ValueError::NoSuchChoice(name.into())),
    }
}

fn unsigned(text: &[u8]) -> Result<usize, ValueError> {
    let mut cursor = Cursor::new(text, 0..text.len());
    let radix = read_radix(&mut cursor);
    let digits = cursor.rest().to_str_lossy();
    match u32::from_str_radix(&digits, radix) {
        Ok(number) if !digits.starts_with('+') => Ok(number as usize),
        _ => Err(ValueError::NotUnsigned(text.into())),
    }
}
