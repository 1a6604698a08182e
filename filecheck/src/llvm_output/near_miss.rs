//! The "possible intended match": the text near the start of a search that is most like the
//! pattern.

use rapidfuzz::distance::levenshtein;

use crate::check::event::{Event, Verdict};
use crate::check::report::Report;
use crate::parse::tables::{Checks, Directive, Kind, NumericMatch, Part};

/// How far into the range to look.
const REACH: usize = 4096;
/// An edit costs as much as this many lines of distance.
const EDIT: usize = 100;
const TOO_DIFFERENT: usize = 50 * EDIT;

/// For each event, where its near miss starts.
pub(crate) fn near_misses(report: &Report) -> Vec<Option<usize>> {
    let find = |event: &Event| {
        let directive = report.checks.directive(event.directive);
        let is_miss = matches!(event.verdict, Verdict::Missing | Verdict::Invalid(_));
        if !is_miss || directive.kind == Kind::Not {
            return None;
        }
        let searched = &report.input.bytes()[event.range.clone()];
        let offset = closest(&example(&report.checks, directive), searched, TOO_DIFFERENT)?;
        (offset > 0).then_some(event.range.start + offset)
    };
    report.record.events.iter().map(find).collect()
}

/// Where in `text` the directive's near miss starts, if at least half of it is right.
pub(crate) fn half_match(checks: &Checks, directive: &Directive, text: &[u8]) -> Option<usize> {
    let example = example(checks, directive);
    let too_different = (example.len() / 2 + 1) * EDIT;
    closest(&example, text, too_different.min(TOO_DIFFERENT))
}

fn closest(example: &[u8], text: &[u8], too_different: usize) -> Option<usize> {
    let comparator = levenshtein::BatchComparator::new(example.iter().copied());
    let (mut best, mut best_cost) = (None, too_different);
    let mut line_start = 0;
    let text = &text[..text.len().min(REACH + example.len())];
    for (lines, line) in text.split_inclusive(|&byte| byte == b'\n').enumerate() {
        let content = line.strip_suffix(b"\n").unwrap_or(line);
        for (column, &byte) in line
            .iter()
            .enumerate()
            .take(REACH.saturating_sub(line_start))
        {
            let lines = lines + usize::from(byte == b'\n');
            let Some(allowance) = best_cost.checked_sub(lines + 1) else {
                return best;
            };
            let candidate = &content[column..content.len().min(column + example.len())];
            if byte == b' ' || byte == b'\t' || example.len() - candidate.len() > allowance / EDIT {
                continue;
            }
            let args = levenshtein::Args::default().score_cutoff(allowance / EDIT);
            if let Some(edits) = comparator.distance_with_args(candidate.iter().copied(), &args) {
                (best, best_cost) = (Some(line_start + column), edits * EDIT + lines);
            }
        }
        line_start += line.len();
    }
    best
}

/// What LLVM compares the input with: a fixed string, or the source of the line's regex without
/// the values of its variables.
fn example(checks: &Checks, directive: &Directive) -> Vec<u8> {
    let full_line = checks.is_full_line(directive);
    if directive.kind == Kind::Empty {
        return b"(\n$)".to_vec();
    }
    if checks.parts(directive).is_empty() && !full_line {
        return checks.text(directive.pattern).to_vec();
    }
    let regex = checks
        .all_parts(directive)
        .flat_map(|part| regex_source(checks, part));
    let (open, close) = match (full_line, checks.options.strict_whitespace) {
        (false, _) => ("", ""),
        (true, true) => ("^", "$"),
        (true, false) => ("^ *", " *$"),
    };
    open.bytes().chain(regex).chain(close.bytes()).collect()
}

fn regex_source(checks: &Checks, part: Part) -> Vec<u8> {
    let (regex, grouped) = match part {
        Part::Text(span) => {
            let mut escaped = Vec::new();
            for &byte in checks.text(span) {
                escaped.extend(b"()^$|*+?.[]\\{}\0".contains(&byte).then_some(b'\\'));
                escaped.push(byte);
            }
            return escaped;
        }
        Part::Reuse { group, .. } => return format!("\\{group}").into_bytes(),
        Part::Use { .. } => (None, false),
        Part::Regex { regex, grouped } => (Some(regex), grouped),
        Part::Define { regex, .. } => (regex, true),
        Part::Numeric { block, .. } => {
            let block = checks.numeric(block);
            match block.matches {
                NumericMatch::Any(regex) => (Some(regex), block.defines.is_some()),
                NumericMatch::Expression(_) => (None, block.defines.is_some()),
            }
        }
    };
    let source = regex.map_or(&[][..], |regex| checks.regex(regex).source());
    if grouped {
        [b"(", source, b")"].concat()
    } else {
        source.to_vec()
    }
}
