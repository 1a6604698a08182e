//! From arguments to an exit code.

use std::ffi::OsStr;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::host::Host;
use super::invocation::{DumpWhen, Invocation, Query};
use super::{arguments, help, words};
use crate::check::report::Report;
use crate::check_file::CheckFile;
use crate::explain::diff;
use crate::failure::{Cause, Failure};
use crate::llvm_output::{
    Printer, near_misses, write_dump, write_events, write_hints, write_parse_errors,
};
use crate::parse::{self, ParseError, Style};
use crate::text::Source;
use crate::text::sources::Sources;

const MISMATCH: u8 = 1;
const USAGE: u8 = 1;
const ERROR: u8 = 2;

/// How a command line ended.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// 0 for a match, 1 for a mismatch or a bad option, and 2 for any other error.
    pub exit_code: u8,
    /// Why, unless the exit code is 0.
    pub failure: Option<Failure>,
}

impl Outcome {
    const SUCCESS: Self = Self {
        exit_code: 0,
        failure: None,
    };

    fn failed(exit_code: u8, failure: Failure) -> Self {
        Self {
            exit_code,
            failure: Some(failure),
        }
    }
}

/// Does what the `FileCheck` program does with these arguments, which follow the program's name.
pub fn run(args: &[impl AsRef<OsStr>], host: &mut dyn Host) -> Outcome {
    run_line(&Vec::from_iter(args.iter().map(AsRef::as_ref)), host)
}

fn run_line(args: &[&OsStr], host: &mut dyn Host) -> Outcome {
    let parsed = words::expand(args, host)
        .and_then(|words| arguments::parse_words(&mut words.iter().map(AsRef::as_ref)));
    let invocation = match parsed {
        Ok(invocation) => invocation,
        Err(error) => {
            let failure = Failure::general(Style::Bare, error.to_string());
            return refuse(host, None, USAGE, failure);
        }
    };
    match (invocation.query, invocation.dump_when()) {
        (Some(Query::Help), _) => return answer(host, &help::help()),
        (Some(Query::Version), _) => return answer(host, help::VERSION),
        (None, DumpWhen::Help) => return answer(host, help::DUMP_HELP),
        (None, _) => {}
    }
    let mut implicit_errors = Vec::new();
    let report = match check(&invocation, args, host, &mut implicit_errors) {
        Ok(report) => report,
        Err(failure) => return refuse(host, invocation.color, ERROR, failure),
    };
    let passed = report.record.passed();
    if !passed || !invocation.is_quiet() {
        print(host, invocation.color, |printer| {
            write_report(printer, &invocation, &report, passed)
        });
    }
    if !passed {
        let exit_code = if report.record.passed_a_limit() {
            ERROR
        } else {
            MISMATCH
        };
        return Outcome::failed(exit_code, Failure::mismatch(report));
    }
    // LLVM prints the error of a malformed implicit pattern, and passes all the same. We fail.
    let Some(error) = implicit_errors.first() else {
        return Outcome::SUCCESS;
    };
    let message = format!("--implicit-check-not: {}", error.message);
    Outcome::failed(ERROR, Failure::general(Style::Plain, message))
}

/// Reads both files and checks.
///
/// `implicit_errors` gets the errors of implicit patterns, which have been printed.
fn check(
    invocation: &Invocation,
    args: &[&OsStr],
    host: &mut dyn Host,
    implicit_errors: &mut Vec<ParseError>,
) -> Result<Report, Failure> {
    let options = &invocation.options;
    let check_file = invocation.check_file.as_deref();
    let check_file =
        check_file.ok_or_else(|| Failure::general(Style::Bare, "<check-file> not specified"))?;
    parse::validate(options).map_err(|errors| Failure::unusable(Sources::default(), errors))?;
    let check_file = Some(check_file).filter(|path| path.as_os_str() != "-");
    let sources = read(host, "check", check_file, |name, file| {
        Sources::read(name, file, options)
    })?;
    let tables = match parse::parse(&sources, options, implicit_errors) {
        Ok(tables) => tables,
        Err(errors) => return Err(Failure::unusable(sources, errors)),
    };
    if !implicit_errors.is_empty() {
        print(host, invocation.color, |printer| {
            write_parse_errors(printer, &sources, implicit_errors)
        });
    }
    let checks = CheckFile::from_parts(sources, tables, options);

    let input_file = invocation.input_file.as_deref();
    let (name, input) = read(host, "input", input_file, |name, file| {
        Ok((name.to_owned(), checks.read_input(file)?))
    })?;
    if checks.refuses(&input) {
        let line: String = args
            .iter()
            .map(|arg| format!(" {}", arg.display()))
            .collect();
        let message = format!(
            "FileCheck error: '{name}' is empty.\nFileCheck command line:  FileCheck{line}"
        );
        return Err(Failure::general(Style::Bare, message));
    }
    Ok(checks.report(name, input, invocation.verbosity()))
}

/// Hands a file, or else the standard input, and its name to `take`.
fn read<T>(
    host: &mut dyn Host,
    role: &str,
    path: Option<&Path>,
    take: impl FnOnce(&str, Source<'_>) -> io::Result<T>,
) -> Result<T, Failure> {
    let (name, source) = match path {
        Some(path) => (path.to_string_lossy(), host.open(path)),
        None => ("<stdin>".into(), host.stdin()),
    };
    let result = source.and_then(|source| take(&name, source));
    result.map_err(|error| {
        let cause = error.to_string();
        let cause = cause.split(" (os error").next().unwrap_or_default();
        let message = format!("Could not open {role} file '{name}': {cause}");
        Failure::general(Style::Bare, message)
    })
}

fn write_report(
    printer: &mut Printer<'_>,
    invocation: &Invocation,
    report: &Report,
    passed: bool,
) -> io::Result<()> {
    let near_misses = near_misses(report);
    let when = invocation.dump_when();
    write_events(printer, report, &near_misses, when == DumpWhen::Never)?;
    if when == DumpWhen::Always || (when == DumpWhen::Fail && !passed) {
        write_dump(printer, report, &near_misses, &invocation.dump_options())?;
    }
    if invocation.diff
        && !passed
        && let Some(diff) = diff::diff(report)
    {
        write!(printer.out, "\n{}", diff.render(printer.color))?;
    }
    write_hints(printer, &report.checks.sources, &report.record.hints)
}

/// Reports a check that could not start.
fn refuse(
    host: &mut dyn Host,
    color: Option<bool>,
    mut exit_code: u8,
    failure: Failure,
) -> Outcome {
    if let Cause::Unusable {
        sources,
        errors,
        hints,
    } = failure.cause()
    {
        print(host, color, |printer| {
            write_parse_errors(printer, sources, errors)?;
            write_hints(printer, sources, hints)
        });
        if errors.iter().any(|error| error.style == Style::Abort) {
            exit_code = MISMATCH;
        }
    }
    Outcome::failed(exit_code, failure)
}

fn print(
    host: &mut dyn Host,
    color: Option<bool>,
    write: impl FnOnce(&mut Printer<'_>) -> io::Result<()>,
) {
    let color = color.unwrap_or_else(|| host.color());
    let out = &mut BufWriter::new(host.stderr());
    // If stderr cannot be written, the exit code still gives the verdict.
    _ = write(&mut Printer { out, color }).and_then(|()| out.flush());
}

fn answer(host: &mut dyn Host, text: &str) -> Outcome {
    let out = host.stdout();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            let message = format!("cannot write to the standard output: {error}");
            refuse(host, None, ERROR, Failure::general(Style::Plain, message))
        }
        _ => Outcome::SUCCESS,
    }
}
