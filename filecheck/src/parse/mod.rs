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
use error::{Parsed, fail, quoting};
use pattern::LineCounter;
use scan::{Found, Scanner, Suffix};
use symbols::Symbols;

/// The prefix of an implicit pattern, which is none of the file's.
const IMPLICIT: usize = u32::MAX as usize;

/// Parses everything, given options that are [valid](validate).
///
/// An implicit pattern that is wrong adds to `faults`, and stays in force up to its error. Any other
/// error ends the parse, and is returned after those.
pub(crate) fn parse(
    sources: &Sources,
    options: &Options,
    faults: &mut Vec<ParseError>,
) -> Result<Tables, Vec<ParseError>> {
    parse_all(sources, options, faults).map_err(|errors| faults.drain(..).chain(errors).collect())
}

fn parse_all(sources: &Sources, options: &Options, faults: &mut Vec<ParseError>) -> Parsed<Tables> {
    let text = sources.bytes();
    if is_utf16(&text[sources.file_start..]) {
        let message = format!(
            "check file '{}' is in UTF-16; save it as UTF-8",
            sources.file_name
        );
        return Err(vec![ParseError::general(Style::Plain, message)]);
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
        faults.extend(
            parser
                .implicit(Cursor::new(text, range.clone()))
                .err()
                .unwrap_or_default(),
        );
    }

    let mut used = vec![false; prefixes.len()];
    let mut scanner = Scanner::new(
        text,
        sources.file_start,
        &prefixes,
        &options.effective_comment_prefixes(),
    );
    for found in &mut scanner {
        used[found.prefix] = true;
        parser.found(found)?;
    }
    require_prefixes(&prefixes, &used, options)?;

    let mut tables = parser.symbols.tables;
    if !sources.implicit.is_empty()
        || tables
            .directives
            .last()
            .is_some_and(|last| !last.kind.is_ordered())
    {
        tables
            .directives
            .push(Parser::directive(Kind::End, 0, scanner.position()));
    }
    tables.prefixes = prefixes.iter().map(|&prefix| prefix.to_owned()).collect();
    Ok(tables)
}

fn require_prefixes(prefixes: &[&str], used: &[bool], options: &Options) -> Parsed<()> {
    let mut unused: Vec<_> = prefixes
        .iter()
        .zip(used)
        .filter(|(_, used)| !**used)
        .map(|(prefix, _)| prefix)
        .collect();
    let enough =
        unused.is_empty() || (options.allow_unused_prefixes && unused.len() < prefixes.len());
    let only_implicit = !options.implicit_check_not.is_empty() && options.check_prefixes.is_empty();
    if enough || only_implicit {
        return Ok(());
    }
    unused.sort_unstable();
    let plural = if unused.len() > 1 { "es" } else { "" };
    let list = Vec::from_iter(unused.iter().map(|prefix| format!("'{prefix}:'"))).join(", ");
    Err(vec![ParseError::general(
        Style::Plain,
        format!("no check strings found with prefix{plural} {list}"),
    )])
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
    /// A directive without a pattern yet.
    fn directive(kind: Kind, prefix: usize, start: usize) -> Directive {
        let (pattern, parts) = (Span::new(start..start), Span::default());
        Directive {
            kind,
            literal: false,
            start: start as u32,
            pattern,
            parts,
            count: 1,
            prefix: prefix as u32,
        }
    }

    fn implicit(&mut self, pattern: Cursor<'a>) -> Parsed<()> {
        let directive = Self::directive(Kind::Not, IMPLICIT, pattern.at());
        let first_part = self.symbols.tables.parts.len();
        self.add(directive.clone(), pattern).inspect_err(|_| {
            let tables = &mut self.symbols.tables;
            tables.directives.push(Directive {
                parts: Span::new(first_part..tables.parts.len()),
                ..directive
            });
        })
    }

    fn found(
        &mut self,
        Found {
            prefix,
            start,
            suffix,
            rest,
        }: Found,
    ) -> Parsed<()> {
        let name = self.prefixes[prefix];
        match suffix {
            Suffix::Valid {
                kind,
                count,
                literal,
            } => {
                let mut pattern = Cursor::new(self.symbols.text, rest);
                if !self.keeps_blanks {
                    pattern.skip_blanks();
                }
                self.add(
                    Directive {
                        count,
                        literal,
                        ..Self::directive(kind, prefix, start)
                    },
                    pattern,
                )
            }
            Suffix::Misspelled => fail(
                start,
                quoting(
                    "misspelled directive ",
                    &self.symbols.text[start..rest.start],
                    "",
                ),
            ),
            Suffix::NotCombination => fail(
                rest.start,
                format!("unsupported -NOT combo on prefix '{name}'"),
            ),
            Suffix::BadCount => fail(
                rest.start,
                format!("invalid count in -COUNT specification on prefix '{name}'"),
            ),
        }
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
            return fail(
                pattern.at(),
                format!("found {what} with prefix '{prefix}:'"),
            );
        }
        directive.pattern = Span::new(pattern.range());
        if !directive.literal {
            directive.parts = pattern::parse(&mut self.symbols, &mut self.lines, pattern)?;
        }
        match kind {
            Kind::Label if has_variable(&self.symbols.tables, &directive) => {
                return fail(
                    start,
                    format!("found '{prefix}-LABEL:' with variable definition or use"),
                );
            }
            Kind::Next | Kind::Same | Kind::Empty if !self.has_ordered => {
                return fail(
                    start,
                    format!(
                        "found '{prefix}-{}' without previous '{prefix}: line",
                        kind.suffix()
                    ),
                );
            }
            _ => self.has_ordered |= kind.is_ordered(),
        }
        self.symbols.tables.directives.push(directive);
        Ok(())
    }
}

/// Whether a label may not have this pattern. LLVM lets a numeric definition through.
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
