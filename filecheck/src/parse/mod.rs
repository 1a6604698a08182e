//! Check text to [`Tables`] of directives.

mod error;
mod expression;
mod flags;
mod numeric;
pub(crate) mod pattern;
pub(crate) mod scan;
mod symbols;
pub(crate) mod tables;

pub(crate) use error::{ParseError, Style};
pub(crate) use expression::read_radix;
pub(crate) use flags::validate;

use crate::options::Options;
use crate::parse::tables::{Directive, IMPLICIT_PREFIX, Kind, NumericMatch, Part, Tables};
use crate::text::cursor::Cursor;
use crate::text::sources::Sources;
use crate::text::{Span, is_utf16};
use error::{Parsed, fail, fail_general, quoting};
use pattern::LineCounter;
use scan::{Found, Scanner, Suffix};
use symbols::Symbols;

/// The prefix of an implicit pattern, which is none of the file's.
const IMPLICIT: usize = u32::MAX as usize;

/// Parses everything, given options that are [valid](validate).
///
/// The error of an implicit pattern goes to `implicit_errors`, and the part of the pattern before
/// it stays in force. Any other error ends the parse, and is returned after those.
pub(crate) fn parse(
    sources: &Sources,
    options: &Options,
    implicit_errors: &mut Vec<ParseError>,
) -> Result<Tables, Vec<ParseError>> {
    parse_all(sources, options, implicit_errors)
        .map_err(|errors| implicit_errors.drain(..).chain(errors).collect())
}

fn parse_all(
    sources: &Sources,
    options: &Options,
    implicit_errors: &mut Vec<ParseError>,
) -> Parsed<Tables> {
    let text = sources.bytes();
    if is_utf16(&text[sources.file_start..]) {
        let name = &sources.file_name;
        return fail_general(format!(
            "check file '{name}' is in UTF-16; save it as UTF-8"
        ));
    }
    let prefixes = options.effective_check_prefixes();
    let mut parser = Parser {
        symbols: Symbols::new(text, options.ignore_case),
        lines: LineCounter::new(sources.file_start),
        keeps_blanks: options.strict_whitespace && options.match_full_lines,
        prefixes: &prefixes,
        has_ordered: false,
    };
    flags::define_all(&mut parser.symbols, &sources.defines)?;
    for range in &sources.implicit {
        if let Err(errors) = parser.implicit(Cursor::new(text, range.clone())) {
            implicit_errors.extend(errors);
        }
    }

    let mut used = vec![false; prefixes.len()];
    let comments = options.effective_comment_prefixes();
    let mut scanner = Scanner::new(text, sources.file_start, &prefixes, &comments);
    for found in &mut scanner {
        used[found.prefix] = true;
        parser.found(found)?;
    }
    require_prefixes(&prefixes, &used, options)?;

    let mut tables = parser.symbols.tables;
    let last = tables.directives.last();
    if !sources.implicit.is_empty() || last.is_some_and(|last| !last.kind.is_ordered()) {
        let end = Directive::new(Kind::End, 0, scanner.position());
        tables.directives.push(end);
    }
    tables.prefixes = prefixes.iter().map(|&prefix| prefix.to_owned()).collect();
    Ok(tables)
}

fn require_prefixes(prefixes: &[&str], used: &[bool], options: &Options) -> Parsed<()> {
    let unused = prefixes.iter().zip(used).filter(|(_, used)| !**used);
    let mut unused = Vec::from_iter(unused.map(|(prefix, _)| prefix));
    let enough =
        unused.is_empty() || (options.allow_unused_prefixes && unused.len() < prefixes.len());
    let only_implicit = !options.implicit_check_not.is_empty() && options.check_prefixes.is_empty();
    if enough || only_implicit {
        return Ok(());
    }
    unused.sort_unstable();
    let plural = if unused.len() > 1 { "es" } else { "" };
    let list = Vec::from_iter(unused.iter().map(|prefix| format!("'{prefix}:'"))).join(", ");
    fail_general(format!("no check strings found with prefix{plural} {list}"))
}

struct Parser<'a> {
    symbols: Symbols<'a>,
    lines: LineCounter,
    prefixes: &'a [&'a str],
    /// Whether blanks around a pattern are part of it.
    keeps_blanks: bool,
    /// Whether there is a match for `CHECK-NEXT` to follow.
    has_ordered: bool,
}

impl<'a> Parser<'a> {
    fn implicit(&mut self, pattern: Cursor<'a>) -> Parsed<()> {
        let directive = Directive::new(Kind::Not, IMPLICIT, pattern.at());
        let first_part = self.symbols.tables.parts.len();
        self.add(directive.clone(), pattern).inspect_err(|_| {
            let tables = &mut self.symbols.tables;
            tables.directives.push(Directive {
                parts: Span::new(first_part..tables.parts.len()),
                ..directive
            });
        })
    }

    fn found(&mut self, found: Found) -> Parsed<()> {
        let (name, start) = (self.prefixes[found.prefix], found.start);
        let mut rest = Cursor::new(self.symbols.text, found.rest);
        let problem = match found.suffix {
            Suffix::Valid {
                kind,
                count,
                literal,
            } => {
                if !self.keeps_blanks {
                    rest.skip_blanks();
                }
                let directive = Directive {
                    count,
                    literal,
                    ..Directive::new(kind, found.prefix, start)
                };
                return self.add(directive, rest);
            }
            Suffix::Misspelled => {
                let spelling = &self.symbols.text[start..rest.at()];
                return fail(start, quoting("misspelled directive ", spelling, ""));
            }
            Suffix::NotCombination => "unsupported -NOT combo",
            Suffix::BadCount => "invalid count in -COUNT specification",
        };
        fail(rest.at(), format!("{problem} on prefix '{name}'"))
    }

    fn add(&mut self, mut directive: Directive, mut pattern: Cursor<'a>) -> Parsed<()> {
        let (kind, start) = (directive.kind, directive.start as usize);
        let prefix = self
            .prefixes
            .get(directive.prefix as usize)
            .unwrap_or(&IMPLICIT_PREFIX);
        if !self.keeps_blanks {
            pattern.trim_end();
        }
        if pattern.is_empty() != (kind == Kind::Empty) {
            let what = if pattern.is_empty() {
                "empty check string"
            } else {
                "non-empty check string for empty check"
            };
            let message = format!("found {what} with prefix '{prefix}:'");
            return fail(pattern.at(), message);
        }
        directive.pattern = Span::new(pattern.range());
        if !directive.literal {
            directive.parts = pattern::parse(&mut self.symbols, &mut self.lines, pattern)?;
        }
        match kind {
            Kind::Label if has_variable(&self.symbols.tables, &directive) => {
                let message = format!("found '{prefix}-LABEL:' with variable definition or use");
                return fail(start, message);
            }
            Kind::Next | Kind::Same | Kind::Empty if !self.has_ordered => {
                let suffix = kind.suffix();
                let message = format!("found '{prefix}-{suffix}' without previous '{prefix}: line");
                return fail(start, message);
            }
            _ => self.has_ordered |= kind.is_ordered(),
        }
        self.symbols.tables.directives.push(directive);
        Ok(())
    }
}

/// Whether the pattern has a variable, which a label may not. LLVM allows a numeric definition.
fn has_variable(tables: &Tables, directive: &Directive) -> bool {
    tables.parts[directive.parts.range()]
        .iter()
        .any(|part| match *part {
            Part::Text(_) | Part::Regex { .. } => false,
            Part::Define { .. } | Part::Use { .. } | Part::Reuse { .. } => true,
            Part::Numeric { block, .. } => matches!(
                tables.numerics[block as usize].matches,
                NumericMatch::Expression(_)
            ),
        })
}
